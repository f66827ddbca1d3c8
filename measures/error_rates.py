"""Character and word error rates between transcriptions of the same pages, and against their OCR."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, zip_longest
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from measures.coefficients import ratio
from measures.intervals import Estimate, Units, estimate, unit_numbers, with_resamples

GAP = ""  # in an alignment, where one transcription has no character
_FEWEST_BOOKS = 10  # for an interval


class TranscribedPage(NamedTuple):
    book: Hashable
    ocr: str
    texts: Mapping[str, str]  # by person


class Errors(NamedTuple):
    character_edits: int
    characters: float
    word_edits: int
    words: float


@dataclass(frozen=True)
class ErrorRates:
    people: list[str]  # a pair, or the one whose text the OCR is measured by; empty for everyone together
    against_ocr: bool
    pages: int
    characters: int
    character_rate: Estimate
    word_rate: Estimate


def tidy(text: str) -> str:
    """The form in which texts are compared: composed characters, and one space wherever there is white space."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def count_errors(reference: str, other: str, *, symmetric: bool = False) -> Errors:
    """The edits between two texts, and the length that they are a share of: the reference's, or else the mean."""
    reference = tidy(reference)
    other = tidy(other)
    measured = [reference, other] if symmetric else [reference]
    return Errors(
        character_edits=Levenshtein.distance(reference, other),
        characters=sum(map(len, measured)) / len(measured),
        word_edits=Levenshtein.distance(reference.split(), other.split()),
        words=sum(len(text.split()) for text in measured) / len(measured),
    )


def error_rates(pages: Iterable[TranscribedPage]) -> list[ErrorRates]:
    """Between people, and then against the OCR. Each has a row for everyone together, and then one for each."""
    counted: dict[tuple[bool, tuple[str, ...]], list[tuple[int, Hashable, Errors]]] = defaultdict(list)
    for number, (book, ocr, texts) in enumerate(pages):
        for pair in combinations(sorted(texts), 2):
            errors = count_errors(texts[pair[0]], texts[pair[1]], symmetric=True)
            counted[False, ()].append((number, book, errors))
            counted[False, pair].append((number, book, errors))
        for person, text in texts.items():
            errors = count_errors(text, ocr)
            counted[True, ()].append((number, book, errors))
            counted[True, (person,)].append((number, book, errors))
    return [_rates(list(people), against_ocr, counted[against_ocr, people]) for against_ocr, people in sorted(counted)]


def _rates(people: list[str], against_ocr: bool, counted: list[tuple[int, Hashable, Errors]]) -> ErrorRates:
    pages, books, errors = zip(*counted, strict=True)
    rows = unit_numbers(books)
    by_book = np.zeros((max(rows) + 1, len(Errors._fields)))
    np.add.at(by_book, rows, errors)
    units = Units("book", len(set(books)), _FEWEST_BOOKS)
    character_edits, characters, word_edits, words = with_resamples(by_book, units).T
    why = "the transcriptions are empty"
    return ErrorRates(
        people=people,
        against_ocr=against_ocr,
        pages=len(set(pages)),
        characters=round(characters[0]),
        character_rate=estimate(ratio(character_edits, characters), units, why, least=0),
        word_rate=estimate(ratio(word_edits, words), units, why, least=0),
    )


def aligned_characters(lines: Sequence[str]) -> Counter[tuple[str, ...]]:
    """Count what several readings of one line have at each place. The others are aligned with the first."""
    first, *others = lines
    if all(other == first for other in others):
        return Counter({(character,) * len(lines): count for character, count in Counter(first).items()})
    at_characters = [list(first) for _ in lines]
    inserted = [[""] * (len(first) + 1) for _ in lines]
    for reading, line in enumerate(lines):
        for edit in Levenshtein.editops(first, line):
            if edit.tag == "insert":
                inserted[reading][edit.src_pos] += line[edit.dest_pos]
            else:
                at_characters[reading][edit.src_pos] = line[edit.dest_pos] if edit.tag == "replace" else GAP
    counts = Counter(zip(*at_characters, strict=True))
    for at_gap in zip(*inserted, strict=True):
        counts.update(zip_longest(*at_gap, fillvalue=GAP))
    return counts
