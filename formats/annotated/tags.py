"""IO, IOB1, IOB2, BIOES, BILOU and BMES tags, and the slips that people make in typing them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import OSA

from formats.annotated.documents import OUTSIDE
from formats.annotated.reading import Reading
from formats.errors import FormatError

SCHEMES = ("iob2", "iob1", "io", "bioes", "bmes")
TAG = re.compile(r"O|[BIMESLU]-\S(.*\S)?")
_NEARLY_A_TAG = re.compile(r"([BIESLU]|(?-i:M))(?:\s*[-_\u2010-\u2015]+\s*|\s+)(\w.*)", re.IGNORECASE)
# Letters of other alphabets that look like, or stand for, the Latin ones in tags.
_LATIN = str.maketrans("АВЕКМНОРСТХИБаеорсхΑΒΕΙΚΜΝΟΡΤΧ", "ABEKMHOPCTXIBaeopcxABEIKMNOPTX")
_DIGITS_FOR_LETTERS = str.maketrans("01", "oi")
_CONTINUING = "IMEL"
_ENDING = "ELSU"
_SLIPS_LISTED = 6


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
    """Whether it is a slip or two from O, or from a tag of one of the labels."""
    typed = cell.translate(_LATIN).casefold()
    if len(typed) == 1 or typed in ("oo", "b-", "i-") or re.match(r"\w-", typed):
        return True
    return any(
        OSA.distance(typed, f"{prefix}{label.casefold()}") <= 1 for label in labels for prefix in ("", "b", "b-", "i-")
    )


def mapped(tag: str, reading: Reading) -> str:
    if tag in reading.mapping or tag == OUTSIDE or not TAG.fullmatch(tag):
        return reading.mapping.get(tag, tag)
    label = reading.label(tag[2:])
    return OUTSIDE if label == OUTSIDE else tag[:2] + label


def check_tags(cells: Sequence[tuple[int, str]], reading: Reading) -> None:
    """`cells` are lines and their mapped tags, column by column. One error lists each kind of slip."""
    counts = Counter(tag for _, tag in cells)
    sound = [tag if TAG.fullmatch(tag) else OUTSIDE for _, tag in cells]
    found = list(chunks(sound))
    labels = Counter(label for _, _, label in found)
    vouched = {*reading.known_labels, *(re.sub("^[BIMESLU]-", "", new) for new in reading.mapping.values())}
    slips = {label: meant for label in labels.keys() - vouched if (meant := intended_label(label, labels, vouched))}
    for label, meant in _slips_within_names(cells, found, labels).items():
        if label not in vouched and meant not in slips:
            slips.setdefault(label, meant)
    is_bmes = any(tag.startswith("E-") for tag in counts)

    first_lines = {tag: line for line, tag in sorted(cells, reverse=True)}
    problems = []
    fixes: dict[str, str] = {}
    for tag in counts:
        if not TAG.fullmatch(tag):
            old, new = tag, likely_tag(tag, labels)
            fault = f"{_spelt_out(tag)} is not a tag" if tag else "a tag is missing"
        elif tag[2:] in slips:
            meant = tag[:2] + slips[tag[2:]]
            old, new = (tag, meant) if TAG.fullmatch(tag[2:]) else (tag[2:], meant[2:])
            fault = f"{_spelt_out(tag)} looks like a slip for {meant}"
        elif tag.startswith("M-") and not is_bmes and tag not in reading.mapping.values():
            old, new = tag, f"I{tag[1:]}"
            fault = f"{_spelt_out(tag)} is a BMES tag, but no span ends with E-"
        else:
            continue
        times = f" ({counts[tag]} times)" if counts[tag] > 1 else ""
        problems.append((first_lines[tag], fault + times + (f"; the likely fix is --map {old}={new}" if new else "")))
        fixes |= {old: new} if new else {}
    if problems:
        (line, first), *others = sorted(problems)[:_SLIPS_LISTED]
        raise MalformedTags(". ".join([first, *(f"Line {at}: {fault}" for at, fault in others)]), line, fixes)


def _spelt_out(tag: str) -> str:
    foreign = next((letter for letter in tag if ord(letter) in _LATIN), None)
    return f"{tag[:40]!r}" + (f" (with the non-Latin letter U+{ord(foreign):04X})" if foreign else "")


def _slips_within_names(
    cells: Sequence[tuple[int, str]], found: list[tuple[int, int, str]], counts: Counter[str]
) -> dict[str, str]:
    """Labels met only where they cut a name in two, as in B-PER I-PET, each with the label that is one slip from it."""
    if not any(tag.startswith("B-") for _, tag in cells):  # in IO, any two names may touch
        return {}
    cuts: Counter[tuple[str, str]] = Counter()
    for (_, last, before), (first, _, after) in pairwise(found):
        line, tag = cells[first]
        line_before, tag_before = cells[last]
        goes_on = line == line_before + 1 and tag[0] in _CONTINUING and tag_before[0] not in _ENDING
        if goes_on and before != after and OSA.distance(before.casefold(), after.casefold()) <= 1:
            rare, common = (before, after) if counts[before] < counts[after] else (after, before)
            cuts[rare, common] += 1
    return {rare: common for (rare, common), times in cuts.items() if times >= counts[rare]}


def intended_label(label: str, counts: Counter[str], vouched: set[str]) -> str | None:
    """A label that this one is a rare near miss of. W1 and W2, or PER and PERX, are not misses."""
    for other in [*sorted(vouched), *(name for name, _ in counts.most_common(50))]:
        trusted = other in vouched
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
    """Beside one that is a letter from it. Short labels are often that near by chance, so they must be rarer."""
    few = counts[label] <= 3
    if set(label) == set(other) or min(len(label), len(other)) >= 5:
        return (trusted and few) or counts[other] >= (3 if few else 10) * counts[label]
    extended = f"{other}X" == label or f"{label}X" == other
    return few and len(other) >= 3 and not extended and counts[other] >= 10 * counts[label]


def chunks(tags: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """First token, last token and label, as conlleval reads any of the schemes."""
    first = None
    for index, tag in enumerate([*tags, OUTSIDE]):
        if first is not None and (
            tag[0] not in _CONTINUING or tag[2:] != tags[first][2:] or tags[index - 1][0] in _ENDING
        ):
            yield first, index - 1, tags[first][2:]
            first = None
        if first is None and tag != OUTSIDE:
            first = index


def note_stray_openings(openings: Sequence[str], reading: Reading) -> None:
    """`openings` are the first tags of a file's spans."""
    stray = sum(tag[0] in "IME" for tag in openings)
    if 2 * stray < len(openings):  # so the file is not IO or IOB1, where that is the rule
        reading.note("Spans that begin with I- or E-, read as if with B-", stray)


def tags_for(length: int, label: str, scheme: str, touches_its_like: bool) -> list[str]:
    if scheme in ("bioes", "bmes"):
        middle = "M" if scheme == "bmes" else "I"
        prefixes = "S" if length == 1 else "B" + middle * (length - 2) + "E"
    else:
        prefixes = "IB"[scheme == "iob2" or (scheme == "iob1" and touches_its_like)] + "I" * (length - 1)
    return [f"{prefix}-{label}" for prefix in prefixes]
