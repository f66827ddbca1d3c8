"""Recognising the typos that people make in tags, and suggesting the fix."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from rapidfuzz.distance import OSA

from formats.annotated.documents import OUTSIDE
from formats.annotated.reading import Reading
from formats.annotated.tags import CONTINUING, ENDING, TAG, chunks
from formats.errors import FormatError

_NEARLY_A_TAG = re.compile(r"([BIESLU]|(?-i:M))(?:\s*[-_\u2010-\u2015]+\s*|\s+)(\w.*)", re.IGNORECASE)
# Letters of other alphabets that look like, or stand for, the Latin ones in tags.
_LATIN = str.maketrans("АВЕКМНОРСТХИБаеорсхΑΒΕΙΚΜΝΟΡΤΧ", "ABEKMHOPCTXIBaeopcxABEIKMNOPTX")
_DIGITS_FOR_LETTERS = str.maketrans("01", "oi")
_TYPOS_LISTED = 6


class MalformedTags(FormatError):
    """`fixes` is the mapping that would likely repair them."""

    def __init__(self, cause: str, line: int | None, fixes: dict[str, str]) -> None:
        super().__init__(cause, line=line)
        self.fixes = fixes


def likely_tag(typed: str, labels: Collection[str] = ()) -> str | None:
    """The tag that was probably meant, if the cell looks like one at all, or like one of `labels`."""
    if TAG.fullmatch(typed):
        return typed
    latin = typed.translate(_LATIN)
    if latin in ("O", "o", "0"):
        return OUTSIDE
    if labels and typed in ("_", "-"):
        return OUTSIDE
    if typed in labels or (typed[:1] in "BI" and typed[1:] in labels):
        return f"B-{typed}" if typed in labels else f"{typed[0]}-{typed[1:]}"
    found = _NEARLY_A_TAG.fullmatch(latin)
    return f"{found[1].upper()}-{typed[found.start(2) :]}" if found else None


def resembles_a_tag(cell: str, labels: Collection[str]) -> bool:
    """Whether the cell could be a mistyped O, or a mistyped tag of one of the labels."""
    typed = cell.translate(_LATIN).casefold()
    if len(typed) == 1 or typed in ("oo", "b-", "i-") or re.match(r"\w-", typed):
        return True
    return any(
        OSA.distance(typed, f"{prefix}{label.casefold()}") <= 1 for label in labels for prefix in ("", "b", "b-", "i-")
    )


def check_tags(cells: Sequence[tuple[int, str]], reading: Reading) -> None:
    """Refuse malformed and mistyped tags, with one error that lists them and their likely fixes.

    `cells` are pairs of a line number and a mapped tag, one column after another.
    """
    counts = Counter(tag for _, tag in cells)
    well_formed = [tag if TAG.fullmatch(tag) else OUTSIDE for _, tag in cells]
    found = list(chunks(well_formed))
    labels = Counter(label for _, _, label in found)
    trusted_labels = {*reading.known_labels, *(re.sub("^[BIMESLU]-", "", new) for new in reading.mapping.values())}
    typos = {
        label: meant
        for label in labels.keys() - trusted_labels
        if (meant := intended_label(label, labels, trusted_labels))
    }
    for label, meant in _typos_within_names(cells, found, labels).items():
        if label not in trusted_labels and meant not in typos:
            typos.setdefault(label, meant)
    is_bmes = any(tag.startswith("E-") for tag in counts)

    first_lines = {tag: line for line, tag in sorted(cells, reverse=True)}
    problems = []
    fixes: dict[str, str] = {}
    for tag in counts:
        if not TAG.fullmatch(tag):
            old = tag
            new = likely_tag(tag, labels)
            fault = f"{_quoted(tag)} is not a tag" if tag else "a tag is missing"
        elif tag[2:] in typos:
            meant = tag[:2] + typos[tag[2:]]
            has_two_prefixes = TAG.fullmatch(tag[2:])  # as in B-I-PER; otherwise the label alone is mapped
            old = tag if has_two_prefixes else tag[2:]
            new = meant if has_two_prefixes else meant[2:]
            fault = f"{_quoted(tag)} looks like a slip for {meant}"
        elif tag.startswith("M-") and not is_bmes and tag not in reading.mapping.values():
            old = tag
            new = f"I{tag[1:]}"
            fault = f"{_quoted(tag)} is a BMES tag, but no span ends with E-"
        else:
            continue
        if counts[tag] > 1:
            fault += f" ({counts[tag]} times)"
        if new:
            fault += f"; the likely fix is --map {old}={new}"
            fixes[old] = new
        problems.append((first_lines[tag], fault))
    if problems:
        (line, first), *others = sorted(problems)[:_TYPOS_LISTED]
        raise MalformedTags(". ".join([first, *(f"Line {at}: {fault}" for at, fault in others)]), line, fixes)


def _quoted(tag: str) -> str:
    foreign = next((letter for letter in tag if ord(letter) in _LATIN), None)
    return f"{tag[:40]!r}" + (f" (with the non-Latin letter U+{ord(foreign):04X})" if foreign else "")


def _typos_within_names(
    cells: Sequence[tuple[int, str]], found: list[tuple[int, int, str]], counts: Counter[str]
) -> dict[str, str]:
    """Labels that occur only where they cut a name in two, as PET does in B-PER I-PET, with the label meant."""
    if not any(tag.startswith("B-") for _, tag in cells):  # in IO, any two names may touch
        return {}
    cuts: Counter[tuple[str, str]] = Counter()
    for (_, last, before), (first, _, after) in pairwise(found):
        line, tag = cells[first]
        line_before, tag_before = cells[last]
        goes_on = line == line_before + 1 and tag[0] in CONTINUING and tag_before[0] not in ENDING
        if goes_on and before != after and OSA.distance(before.casefold(), after.casefold()) <= 1:
            rare, common = (before, after) if counts[before] < counts[after] else (after, before)
            cuts[rare, common] += 1
    return {rare: common for (rare, common), times in cuts.items() if times >= counts[rare]}


def intended_label(label: str, counts: Counter[str], trusted_labels: set[str]) -> str | None:
    """The commoner label of which this one is probably a typo. W1 and W2, or PER and PERX, are not typos."""
    for other in [*sorted(trusted_labels), *(name for name, _ in counts.most_common(50))]:
        trusted = other in trusted_labels
        if other == label or not (trusted or counts[other] >= counts[label]):
            continue
        if (
            other.isalpha()
            and not label.isalpha()
            and label.casefold().translate(_DIGITS_FOR_LETTERS) == other.casefold()
        ):
            return other
        if not trusted and counts[other] == counts[label]:
            continue
        if label.translate(_LATIN).casefold() == other.casefold() and not (trusted and label.isascii()):
            return other
        if re.fullmatch(f"[BI]-{re.escape(other)}", label):
            return other
        if (label + other).isalpha() and OSA.distance(label, other) == 1 and _is_rare(label, other, counts, trusted):
            return other
    return None


def _is_rare(label: str, other: str, counts: Counter[str], trusted: bool) -> bool:
    """Whether `label` is rare enough to be a typo of `other`, from which it differs by one letter.

    Short labels are often that near by chance, so they must be rarer.
    """
    few = counts[label] <= 3
    if set(label) == set(other) or min(len(label), len(other)) >= 5:
        return (trusted and few) or counts[other] >= (3 if few else 10) * counts[label]
    extended = f"{other}X" == label or f"{label}X" == other
    return few and len(other) >= 3 and not extended and counts[other] >= 10 * counts[label]
