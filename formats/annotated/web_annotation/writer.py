"""Writing documents as a list of Web Annotations. The first annotation of each document holds its text."""

import json
import re
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from formats.annotated.documents import Document, Span
from formats.annotated.records import Record, json_line
from formats.annotated.relations import numbered_relations
from formats.annotated.web_annotation.shapes import POSITION, QUOTE
from formats.annotated.writing import Writing

_CONTEXT = "http://www.w3.org/ns/anno.jsonld"
_CONTEXT_LENGTH = 32  # of a quote's prefix and suffix
WEB_ADDRESS = re.compile(r"https?://\S+")


def write(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    written = Counter[tuple[uuid.UUID, str]]()
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write("[")
        separator = "\n"
        for document in writing.answered(documents):
            text_id = _made_id(uuid.NAMESPACE_URL, document.name, document.text)
            # A person's second answer to one text needs a source of its own, or the two would be read as one.
            earlier = written[text_id, document.annotator]
            written[text_id, document.annotator] += 1
            for annotation in _annotations(document, _made_id(text_id, earlier) if earlier else text_id):
                file.write(separator + json_line(annotation).rstrip("\n"))
                separator = ",\n"
        file.write("\n]\n")


def _made_id(within: uuid.UUID, *parts: object) -> uuid.UUID:
    """The same documents get the same ids each time."""
    return uuid.uuid5(within, json.dumps(parts))


def _annotations(document: Document, text_id: uuid.UUID) -> Iterator[Record]:
    text = {"id": text_id.urn} | text_resource(document.text) | ({"label": document.name} if document.name else {})
    contents = [
        _of_span(span, document.text, text_id.urn if number else text) for number, span in enumerate(document.spans)
    ]
    if document.comment or document.page_label or not document.spans:
        contents.append(_of_whole_text(document, text_id.urn if document.spans else text))

    def annotation_id(number: int) -> str:
        return _made_id(text_id, document.annotator, number).urn

    for source, target, label in numbered_relations(document.spans):
        ends = [{"id": annotation_id(source)}, {"id": annotation_id(target)}]
        contents.append({"motivation": "linking", "body": [textual_body(label, "tagging")], "target": ends})
    for number, content in enumerate(contents):
        yield {"@context": _CONTEXT, "id": annotation_id(number), "type": "Annotation"} | _origin(document) | content


def _origin(document: Document) -> Record:
    origin: Record = {}
    if document.annotator:
        origin["creator"] = {"type": "Person", "nickname": document.annotator}
    if document.answered_at:
        origin["created"] = document.answered_at.isoformat().replace("+00:00", "Z")
    return origin


def _of_span(span: Span, text: str, source: Record | str) -> Record:
    bodies = [textual_body(span.label, "tagging")]
    if WEB_ADDRESS.fullmatch(span.link):
        bodies.append({"type": "SpecificResource", "purpose": "identifying", "source": span.link})
    elif span.link:
        bodies.append(textual_body(span.link, "identifying"))
    if span.note:
        bodies.append(textual_body(span.note, "commenting"))
    return {"motivation": "tagging", "body": bodies, "target": text_target(span, text, source)}


def _of_whole_text(document: Document, source: Record | str) -> Record:
    values = {"classifying": document.page_label, "commenting": document.comment}
    bodies = [textual_body(value, purpose) for purpose, value in values.items() if value]
    return {"motivation": "describing", **({"body": bodies} if bodies else {}), "target": source}


def text_resource(text: str) -> Record:
    return {"type": "TextualBody", "format": "text/plain", "value": text}


def textual_body(value: str, purpose: str) -> Record:
    return {"type": "TextualBody", "purpose": purpose, "value": value}


def text_target(span: Span, text: str, source: Record | str) -> Record:
    quote = {
        "type": QUOTE,
        "exact": text[span.start : span.end],
        "prefix": text[max(0, span.start - _CONTEXT_LENGTH) : span.start],
        "suffix": text[span.end : span.end + _CONTEXT_LENGTH],
    }
    position = {"type": POSITION, "start": span.start, "end": span.end}
    return {"type": "SpecificResource", "source": source, "selector": [quote, position]}
