"""Which of a TEI text's elements become spans, and with what labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from formats.annotated.chains import MENTION
from formats.annotated.reading import Reading
from formats.annotated.tei.names import ORGANISATION, PERSON, PLACE, REGION, kind_of
from formats.annotated.tei.pointers import Pointers, label_of
from formats.ocr.tei.text import LINES, PARAGRAPHS, Extents
from formats.xml import Element, local_name

POETRY = "POETRY"
STANZA = "STANZA"
LINE = "LINE"

_LABELS = {PERSON: "PER", PLACE: "LOC", ORGANISATION: "ORG"}
_NAMES = {"persName": "PER", "placeName": "LOC", "geogName": "LOC", "orgName": "ORG"}
_BREAKS = frozenset({"pb", "lb", "cb", "milestone", "anchor", "gap", "space"})
# These say how the text is laid out or is to be read, so nothing is lost when they make no span.
_OF_THE_TEXT = PARAGRAPHS | LINES | _BREAKS | {"choice", "sic", "orig", "abbr", "app", "lem", "subst", "add", "cell"}


@dataclass(frozen=True)
class Mark:
    """A span, before its details are read from its element."""

    element: Element
    start: int
    end: int
    label: str
    region: bool = False


def exported_marks(extents: Extents, pointers: Pointers) -> list[Mark]:
    """Every element of an export that has a type is a span. One that was added by hand may have none."""
    marks = _stand_off_marks(extents, pointers)
    for element, (start, end) in extents.items():
        if label := label_of(element) or _name_label(element):
            is_region = local_name(element) == "seg" or element.get("subtype") == REGION
            marks.append(Mark(element, start, end, label, is_region))
    return marks


def marks_in(extents: Extents, pointers: Pointers, reading: Reading) -> list[Mark]:
    marks = [*_stand_off_marks(extents, pointers), *_verse_marks(extents)]
    for element, (start, end) in extents.items():
        if label := _name_label(element):
            marks.append(Mark(element, start, end, label))
        elif local_name(element) not in _OF_THE_TEXT:
            reading.leave_out("Other markup", name=local_name(element))
    return marks


def _name_label(element: Element) -> str:
    name = local_name(element)
    if name not in ("name", "rs"):
        return _NAMES.get(name, "")
    stated = element.get("type", "")
    return _LABELS.get(kind_of(stated)) or stated.upper() or ("MISC" if name == "name" else MENTION)


def _stand_off_marks(extents: Extents, pointers: Pointers) -> list[Mark]:
    return [
        Mark(span, extents[first][0], extents[last][1], label_of(span), span.get("subtype") == REGION)
        for first in extents
        for span, last in pointers.spans_from(first)
        if last in extents and extents[first][0] <= extents[last][1]
    ]


def _verse_marks(extents: Extents) -> Iterator[Mark]:
    """A stanza is a group that holds lines directly. Verse runs on until other text, such as a heading, breaks it."""
    lines = [element for element in extents if local_name(element) == "l"]
    for line in lines:
        yield Mark(line, *extents[line], LINE, region=True)
    for group, together in groupby(lines, Element.getparent):
        if group is not None and local_name(group) == "lg":
            its_lines = list(together)
            yield Mark(group, extents[its_lines[0]][0], extents[its_lines[-1]][1], STANZA, region=True)
    runs: list[list[Element]] = []
    for line in lines:
        if runs and extents[runs[-1][-1]][1] == extents[line][0] and _poem_of(runs[-1][-1]) is _poem_of(line):
            runs[-1].append(line)
        else:
            runs.append([line])
    for run in runs:
        yield Mark(_poem_of(run[0]), extents[run[0]][0], extents[run[-1]][1], POETRY, region=True)


def _poem_of(line: Element) -> Element:
    """The nearest element round the line that is not a part of a poem."""
    return next(each for each in line.iterancestors() if local_name(each) != "lg" or each.get("type") == "poem")
