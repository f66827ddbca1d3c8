"""spaCy's JSON, as `Doc.to_json` writes it and `Doc.from_json` reads it. Its offsets count code points."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from formats.annotated.documents import UNLABELLED, Document, Place, Span
from formats.annotated.layers import into_layers
from formats.annotated.metadata import BOOKKEEPING, is_named_by_id, name_and_metadata, prefix_reserved
from formats.annotated.offsets import whole_number
from formats.annotated.reading import Reading
from formats.annotated.records import (
    Record,
    check_quote,
    checked_tokens,
    json_line,
    optional_text,
    read_records,
    text_of,
)
from formats.annotated.writing import Writing
from formats.tokens import Token, covering, split_at, tokenize, trimmed

_OWN_GROUP = "sc"  # the group of spans that spaCy's span categorizer uses
_DETAILS = ("annotator", "comment", "time")  # fields of a document, kept under the same keys
_LEFT_OUT = {
    "sents": "Sentences",
    "underscore_span": "Extensions of spans",
    "underscore_token": "Extensions of tokens",
}
SPACYS_KEYS = {"text", "ents", "spans", "tokens", "cats", *_LEFT_OUT}
_COLUMNS = ("tag", "pos", "morph", "lemma")
_LINKS = ("kb_id", "kb_url")
_NO_ENTITY = "NIL"  # what an entity linker gives a name that it cannot link
_LIKELY = 0.5


def read(path: Path, reading: Reading) -> Iterator[Document]:
    return read_records(path, partial(document_of, reading))


def document_of(reading: Reading, record: Record) -> Iterator[Document]:
    document = Document(text_of(record["text"]))
    document.spans = _spans(record, reading)
    document.page_label = _class_label(record.get("cats") or {}, reading)
    if "ents" not in record and not record.get("spans") and not document.page_label:
        document.status = UNLABELLED
    if record.get("tokens"):
        _read_tokens(record["tokens"], document, reading)
    for field in _DETAILS:
        setattr(document, field, optional_text(record.get(field)))
    for key, kind in _LEFT_OUT.items():
        reading.leave_out(kind, len(record.get(key) or []))
    others = {key: value for key, value in record.items() if key not in SPACYS_KEYS and key not in _DETAILS}
    document.name, document.meta = name_and_metadata(record.get("id"), others)
    yield document


def _spans(record: Record, reading: Reading) -> list[Span]:
    """The entities and every group of spans. A span that is in several is read once."""
    given = record.get("spans") or {}
    groups = given if isinstance(given, dict) else {"spans": given}
    spans: dict[Place, Span] = {}
    for name, group in [("ents", record.get("ents") or []), *groups.items()]:
        for span in group:
            if name != "ents" and not span.get("label"):  # such as the mentions of a coreference cluster
                reading.leave_out("Spans with no label", name=name)
                continue
            reading.leave_out_keys("Keys of spans", span, used={"start", "end", "label", "text", *_LINKS})
            for found in reading.spans(record["text"], *_offsets(span), span["label"], link=_link(span)):
                check_quote(span, record["text"][found.start : found.end], reading)
                first = spans.setdefault(found.place, found)
                if not first.link:
                    spans[found.place] = found
                elif found.link not in ("", first.link):
                    reading.leave_out("Further links of one span", name=found.link)
    filled = [name for name, group in groups.items() if group]
    if len(filled) > 1:
        for name in filled:
            reading.note("Groups of spans read as one", name=name)
    return list(spans.values())


def _link(span: Record) -> str:
    link = optional_text(span.get("kb_id") or span.get("kb_url")).strip()
    return "" if link == _NO_ENTITY else link


def _offsets(span: Record) -> tuple[object, object]:
    """Where both are given, `start` and `end` count tokens, as in spaCy's own objects."""
    return (span["start_char"], span["end_char"]) if "start_char" in span else (span["start"], span["end"])


def _class_label(cats: Record, reading: Reading) -> str:
    scores = {label: float(score or 0) for label, score in cats.items()}
    likely = sorted((label for label, score in scores.items() if score >= _LIKELY), key=lambda label: -scores[label])
    for label in likely[1:]:
        reading.leave_out("Second class labels of one text", name=label)
    return reading.label(likely[0]) if likely else ""


def _read_tokens(tokens: list[Record], document: Document, reading: Reading) -> None:
    extents = [(whole_number(token["start"]), whole_number(token["end"])) for token in tokens]
    document.tokens = checked_tokens(document.text, extents)
    words = [token for token, (start, end) in zip(tokens, extents, strict=True) if document.text[start:end].strip()]
    for name in _COLUMNS:
        if any(word.get(name) for word in words):
            document.columns[name] = [optional_text(word.get(name)) for word in words]
    for word in words:
        reading.leave_out_keys("Keys of tokens", word, used={"id", "start", "end", "text", *_COLUMNS})


def write(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json_line(record_of(document, writing)) for document in writing.answered(documents))


def record_of(document: Document, writing: Writing) -> Record:
    """Entities may not overlap. So where spans do, `ents` has the outermost, and a group has them all.

    spaCy reads links only from a group, so a text with links has one too.
    """
    spans = _without_edge_spaces(document, writing)
    layers = into_layers(spans)
    record: Record = {"text": document.text}
    if document.status != UNLABELLED:
        record["ents"] = [_span_record(span) for span in (layers[0] if layers else [])]
    if len(layers) > 1 or any(span.link for span in spans):
        writing.note(f"Overlapping spans, which are in the group {_OWN_GROUP} only", len(spans) - len(layers[0]))
        record["spans"] = {_OWN_GROUP: [_span_record(span) | {"kb_id": span.link} for span in spans]}
    if document.page_label:
        record["cats"] = {document.page_label: 1.0}
    tokens = _tokens(document, spans)
    record["tokens"] = [{"id": number, "start": start, "end": end} for number, (start, end) in enumerate(tokens)]
    record |= {field: getattr(document, field) for field in _DETAILS if getattr(document, field)}
    if document.name and not is_named_by_id(document):
        record["name"] = document.name
    meta = {key: value for key, value in document.meta.items() if key not in BOOKKEEPING}
    return record | prefix_reserved({*SPACYS_KEYS, *_DETAILS, *record}, meta)


def _span_record(span: Span) -> Record:
    record = {"start": span.start, "end": span.end, "label": span.label}
    return record | {"kb_id": span.link} if span.link else record


def _without_edge_spaces(document: Document, writing: Writing) -> list[Span]:
    """The space after a word is no token, so a span cannot start or end with it."""
    spans = []
    for span in document.spans:
        start, end = trimmed(document.text, span.start, span.end)
        if start == end:
            writing.leave_out("Spans of white space")
            continue
        if (start, end) != (span.start, span.end):
            writing.note("Spans written without the white space at their edges")
        spans.append(replace(span, start=start, end=end))
    return spans


def _tokens(document: Document, spans: list[Span]) -> Iterator[Token]:
    """Tokens as spaCy needs them: they cover the whole text, except for one space after each word."""
    text = document.text
    words = covering(text, document.tokens or tokenize(text))
    edges = {edge for span in spans for edge in (span.start, span.end)}
    covered = 0
    for start, end in split_at(text, words, edges):
        if covered < start:
            yield covered, start
        yield start, end
        covered = end + 1 if text.startswith(" ", end) else end
    if covered < len(text):
        yield covered, len(text)
