"""Finding people's corrected lines again in another OCR of their page."""

from dataclasses import dataclass

from rapidfuzz.distance import Indel

from corpus.models import Page
from corpus.text_versions.reading import ocr_text
from corpus.text_versions.storing import Wording, with_lines

_LEAST_LIKENESS = 0.7
_LEAST_LENGTH_RATIO = 0.75  # outside it, the other OCR has split the line or joined it to another


@dataclass
class Merged:
    wording: Wording
    kept: int
    lost: list[int]  # the corrected lines that were not found, by their old numbers; an emptied one has nothing to lose


def with_corrections(page: Page, new: Wording, corrected: Wording, lines: list[int]) -> Merged:
    """Put those lines of the page's present wording, `corrected`, into `new`."""
    uncorrected = ocr_text(page).split("\n") if lines else []
    old_lines = corrected.lines
    new_lines = new.lines
    found: dict[int, int] = {}  # by new line, the old one
    for line in lines:
        free = [number for number in range(len(new_lines)) if number not in found]
        place = line * len(new_lines) / len(old_lines)
        readings = (old_lines[line], uncorrected[line])
        likeness = {number: max(_likeness(each, new_lines[number]) for each in readings) for number in free}
        candidates = [number for number in free if likeness[number] >= _LEAST_LIKENESS]
        if candidates:  # a refrain stands on several lines, so its place on the page counts too
            found[max(candidates, key=lambda number: likeness[number] - 0.05 * abs(number - place))] = line
    texts = {number: old_lines[line] for number, line in found.items()}
    correctors = {number: corrected.corrected_lines.get(line, []) for number, line in found.items()}
    return Merged(
        wording=with_lines(new, texts, new.corrected_lines | correctors),
        kept=len(found),
        lost=[line for line in lines if line not in found.values() and old_lines[line].strip()],
    )


def _likeness(one: str, other: str) -> float:
    shorter, longer = sorted((len(one.strip()), len(other.strip())))
    if not shorter or (shorter < longer * _LEAST_LENGTH_RATIO and longer - shorter > 3):
        return 0
    return float(Indel.normalized_similarity(one.strip(), other.strip()))
