"""One document as a division of a TEI text. Without its tags, it is the document's text, character for character."""

import re
from collections import defaultdict

from formats.annotated.documents import Document, Span
from formats.annotated.tei.names import REGION, element_for, one_word, unless_one_word
from formats.annotated.tei.stand_off import StandOff
from formats.annotated.writing import Writing
from formats.tei.markup import add, element, person_id, xml_text
from formats.xml import Element

_DEEPEST = 100  # XML parsers refuse elements that are nested much deeper


def text_division(document: Document, number: int, stand_off: StandOff, writing: Writing) -> Element:
    spans = sorted(document.spans, key=lambda span: (span.start, -span.end, not span.region, span.label))
    span_ids = [f"span-{number}-{place}" for place in range(1, len(spans) + 1)]
    is_inline = _which_nest(spans)
    writing.note("Spans that cross others, written in standOff", is_inline.count(False))
    opening: dict[int, list[tuple[Element, int]]] = defaultdict(list)  # by offset: each element, and where it ends
    anchors: set[int] = set()
    for span, span_id, inline in zip(spans, span_ids, is_inline, strict=True):
        attributes = {"id": span_id, "type": one_word(span.label), "cert": "low" if span.unsure else ""}
        attributes |= {"n": unless_one_word(span.label), "subtype": REGION if span.region else ""}
        attributes |= stand_off.pointers(span, span_id, document)
        if inline:
            opening[span.start].append((element(element_for(span), **attributes), span.end))
        else:
            attributes["corresp"] = attributes.pop("ref", "")  # a span has no ref
            attributes |= {"from": f"#anchor-{number}-{span.start}", "to": f"#anchor-{number}-{span.end}"}
            add(stand_off.crossing, "span", **attributes)
            anchors.update((span.start, span.end))
    for offset in anchors:
        opening[offset].insert(0, (element("anchor", id=f"anchor-{number}-{offset}"), offset))
    for line_end in re.finditer("\n", document.text):
        opening[line_end.end()].insert(0, (element("lb"), line_end.end()))
    stand_off.add_relations(spans, span_ids)
    stand_off.add_entities(document)
    annotator = f"#{person_id(document.annotator)}" if document.annotator else ""
    division = element("div", id=f"text-{number}", n=document.name, resp=annotator)
    _fill(add(division, "ab", space="preserve"), _checked_text(document.text, writing), opening)
    return division


def _which_nest(spans: list[Span]) -> list[bool]:
    """Whether each span can be an element. Of two that cross, the first is."""
    nesting = []
    ends: list[int] = []
    for span in spans:
        while ends and ends[-1] <= span.start:
            ends.pop()
        nests = not ends or (span.end <= ends[-1] and len(ends) < _DEEPEST)
        if nests:
            ends.append(span.end)
        nesting.append(nests)
    return nesting


def _checked_text(text: str, writing: Writing) -> str:
    allowed = xml_text(re.sub("[\v\f]", " ", text))
    if allowed != text:
        writing.note("Characters that XML cannot hold, replaced", sum(map(str.__ne__, allowed, text)))
    return allowed


def _fill(block: Element, text: str, opening: dict[int, list[tuple[Element, int]]]) -> None:
    ends = {end for elements in opening.values() for _, end in elements}
    open_elements = [(block, len(text) + 1)]
    latest = block
    has_closed = False  # whether the next characters follow `latest`, or are the first inside it
    written = 0
    for offset in sorted({*opening, *ends, len(text)}):
        setattr(latest, "tail" if has_closed else "text", text[written:offset] or None)
        written = offset
        while open_elements[-1][1] == offset:
            latest, _ = open_elements.pop()
            has_closed = True
        for latest, end in opening.get(offset, []):
            open_elements[-1][0].append(latest)
            has_closed = end == offset
            if not has_closed:
                open_elements.append((latest, end))
