"""A page's text and its spans, as Web Annotations on its canvas."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from formats.annotated.documents import Entity, Span
from formats.annotated.web_annotation.writer import WEB_ADDRESS, text_resource, text_target, textual_body
from formats.annotated.wikidata import wikidata_id, wikidata_uri
from formats.iiif.writing.resources import Canvas, Resource, annotation_page
from formats.lines import lines_of
from formats.page import Box, PageText, dehyphenate, enclosing

_IN_ADDRESSES = "%/:?#[]@!$&'()*+,;="
_LONGEST_CAPTION = 200


@dataclass(frozen=True)
class SpanScheme:
    """What a project knows about its spans."""

    colours: Mapping[str, str]  # by label
    entities: Mapping[str, Entity]  # by link
    authority_list: str  # its address, which stands for an entity that has no address of its own


def text_page(page_id: str, canvas: Canvas, page: PageText, language: str = "") -> Resource:
    """An annotation for each line."""
    lines = lines_of(page.scaled_to(canvas.width, canvas.height))
    annotations = [
        {
            "motivation": "supplementing",
            "body": text_resource(text) | ({"language": language} if language else {}),
            "target": _line_target(canvas, box),
        }
        for text, box in zip(lines.texts, lines.boxes.tolist(), strict=True)
        if text
    ]
    return annotation_page(page_id, annotations)


def span_page(page_id: str, canvas: Canvas, page: PageText, spans: Sequence[Span], scheme: SpanScheme) -> Resource:
    """An annotation for each span. Its first target is on the canvas, and its second is in the page's text."""
    page = page.scaled_to(canvas.width, canvas.height)
    text_id = f"{page_id}#text"
    annotations = []
    for number, span in enumerate(sorted(spans, key=lambda span: (span.start, -span.end, span.label))):
        source = text_id if number else {"id": text_id} | text_resource(page.text)
        targets = [text_target(span, page.text, source)]
        if boxes := page.boxes_of(span.start, span.end):
            targets.insert(0, _span_target(canvas, boxes, scheme.colours[span.label]))
        # Given only `tagging`, Mirador takes every body for a tag.
        motivation = ["tagging", "identifying" if span.link else "describing"]
        annotations.append({"motivation": motivation, "body": _bodies(span, page.text, scheme), "target": targets})
    return annotation_page(page_id, annotations)


def _line_target(canvas: Canvas, box: Box) -> Resource:
    """Mirador would draw a frame round every line, and hide the spans. Given a `rect`, it draws nothing."""
    x, y, width, height = canvas.rectangle(box)
    return _canvas_target(canvas, box, f'<rect x="{x}" y="{y}" width="{width}" height="{height}"/>')


def _span_target(canvas: Canvas, boxes: Sequence[Box], colour: str) -> Resource:
    """The outline has a box on each line. A viewer that cannot draw it has one box round them all."""
    rectangles = map(canvas.rectangle, boxes)
    outline = " ".join(f"M{x},{y} h{width} v{height} h-{width} z" for x, y, width, height in rectangles)
    colour = html.escape(colour)
    path = f'<path d="{outline}" stroke="{colour}" stroke-width="0.5" fill="{colour}" fill-opacity="0.2"/>'
    return _canvas_target(canvas, enclosing(boxes), path)


def _canvas_target(canvas: Canvas, box: Box, shape: str) -> Resource:
    selectors = [
        {"type": "FragmentSelector", "conformsTo": "http://www.w3.org/TR/media-frags/", "value": canvas.fragment(box)},
        {"type": "SvgSelector", "value": f'<svg xmlns="http://www.w3.org/2000/svg">{shape}</svg>'},
    ]
    return {"type": "SpecificResource", "source": canvas.id, "selector": selectors}


def _bodies(span: Span, text: str, scheme: SpanScheme) -> list[Resource]:
    """The caption is what viewers list. They read it as HTML, whatever its format."""
    words = " ".join(dehyphenate(text[span.start : span.end]).split())
    caption = html.escape(words if len(words) <= _LONGEST_CAPTION else words[:_LONGEST_CAPTION] + "…")
    entity = scheme.entities.get(span.link, Entity())
    addresses = _web_addresses([span.link, *entity.outside_ids])
    if addresses:
        caption += f' → <a href="{html.escape(addresses[0])}">{html.escape(entity.name or span.link)}</a>'
    elif span.link:
        caption += f" → {html.escape(entity.name or span.link)}"
        addresses = [f"{scheme.authority_list}#{quote(span.link)}"]
    return [
        textual_body(f"<span>{caption}</span>", "describing") | {"format": "text/html"},
        textual_body(span.label, "tagging"),
        *({"type": "SpecificResource", "purpose": "identifying", "source": address} for address in addresses),
    ]


def _web_addresses(ids: Sequence[str]) -> list[str]:
    found = (wikidata_uri(wikidata_id(each)) if wikidata_id(each) else each for each in ids)
    return list(dict.fromkeys(quote(each, _IN_ADDRESSES) for each in found if WEB_ADDRESS.fullmatch(each)))
