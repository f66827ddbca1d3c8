"""IO, IOB1, IOB2, BIOES, BILOU and BMES tags: reading them as spans, and writing spans as tags."""

import re
from collections.abc import Iterator, Sequence

from formats.annotated.documents import OUTSIDE
from formats.annotated.reading import Reading

SCHEMES = ("iob2", "iob1", "io", "bioes", "bmes")
TAG = re.compile(r"O|[BIMESLU]-\S(.*\S)?")
CONTINUING = "IMEL"  # the prefixes of tags that can continue a span
ENDING = "ELSU"  # the prefixes of tags that end one


def mapped(tag: str, reading: Reading) -> str:
    """The tag after --map, which may rename the whole tag or only its label."""
    if tag in reading.mapping or tag == OUTSIDE or not TAG.fullmatch(tag):
        return reading.mapping.get(tag, tag)
    label = reading.label(tag[2:])
    return OUTSIDE if label == OUTSIDE else tag[:2] + label


def chunks(tags: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Each span's first token, last token and label, as conlleval reads any of the schemes."""
    first = None
    for index, tag in enumerate([*tags, OUTSIDE]):
        if first is not None and (
            tag[0] not in CONTINUING or tag[2:] != tags[first][2:] or tags[index - 1][0] in ENDING
        ):
            yield first, index - 1, tags[first][2:]
            first = None
        if first is None and tag != OUTSIDE:
            first = index


def note_stray_openings(openings: Sequence[str], reading: Reading) -> None:
    """Note the spans that do not begin with B-. `openings` are the first tags of all of a file's spans."""
    stray = sum(tag[0] in "IME" for tag in openings)
    if 2 * stray < len(openings):  # so the file is not IO or IOB1, where that is the rule
        reading.note("Spans that begin with I- or E-, read as if with B-", stray)


def tags_for(length: int, label: str, scheme: str, follows_same_label: bool) -> list[str]:
    if scheme in ("bioes", "bmes"):
        middle = "M" if scheme == "bmes" else "I"
        prefixes = "S" if length == 1 else "B" + middle * (length - 2) + "E"
    else:
        needs_b = scheme == "iob2" or (scheme == "iob1" and follows_same_label)
        prefixes = ("B" if needs_b else "I") + "I" * (length - 1)
    return [f"{prefix}-{label}" for prefix in prefixes]
