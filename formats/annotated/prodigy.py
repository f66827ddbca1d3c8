"""Prodigy's JSON Lines."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from formats.annotated.documents import LABELLED, SKIPPED, UNLABELLED, Document, Span
from formats.annotated.reading import Reading
from formats.annotated.records import (
    Record,
    checked_tokens,
    leave_out_span_keys,
    optional_text,
    parse_each,
    records,
    text_of,
)
from formats.annotated.spans_by_id import SpansById
from formats.errors import FormatError
from formats.notes import has_value
from formats.text import read_text

_KEYS = {"text", "spans", "tokens", "relations", "answer", "accept", "label", "_annotator_id", "_session_id"}
_BOOKKEEPING = {"_input_hash", "_task_hash", "_view_id", "_timestamp", "_is_binary", "config"}
_KEYS_OF_SPANS = {"start", "end", "label", "answer", "token_start", "token_end", "type", "input_hash"}
_STATUSES = {"accept": LABELLED, "reject": SKIPPED, "ignore": SKIPPED, None: UNLABELLED}
_YES_OR_NO_VIEWS = ("ner", "spans")


def read(path: Path, reading: Reading) -> Iterator[Document]:
    """In Prodigy's yes-or-no views, each suggested span has a record of its own; a text gets all its accepted ones."""
    by_text: dict[tuple[str, str], Document] = {}
    documents = []
    for view, document in parse_each(records(read_text(path)), partial(_view_and_document, reading)):
        key = (document.text, document.annotator)
        first = by_text.setdefault(key, document) if view in _YES_OR_NO_VIEWS else document
        if first is document:
            documents.append(document)
        else:
            _merge_into(document, first, reading)
    return iter(documents)


def _merge_into(document: Document, first: Document, reading: Reading) -> None:
    if document.status == LABELLED:
        first.status = LABELLED
        first.spans += document.spans
    same = [key for key, value in document.meta.items() if first.meta.get(key) == value]
    reading.leave_out_keys("Metadata of a text's later questions", document.meta, same)


def _view_and_document(reading: Reading, record: Record) -> Iterator[tuple[object, Document]]:
    text = text_of(record["text"])
    answer = record.get("answer")
    if answer not in _STATUSES:
        raise FormatError(f"the answer is {str(answer)[:40]!r}, but must be accept, reject or ignore")
    who = optional_text(record.get("_annotator_id") or record.get("_session_id"))
    document = Document(text, annotator=who, status=_STATUSES[answer])
    others = (key for key in record if key not in _KEYS and key not in _BOOKKEEPING)
    document.meta = {key: record[key] for key in others if has_value(record[key])}
    if answer == "reject":
        reading.note("Rejected examples, read as skipped")
    document.spans = _spans(record, text, reading)
    _read_class_label(record, document, reading)
    if record.get("tokens"):
        document.tokens = checked_tokens(text, ((token["start"], token["end"]) for token in record["tokens"]))
    stamp = record.get("_timestamp")
    if isinstance(stamp, int) and 0 < stamp < 2**33:
        document.time = datetime.fromtimestamp(stamp, UTC).isoformat()
    yield record.get("_view_id"), document


def _spans(record: Record, text: str, reading: Reading) -> list[Span]:
    spans = SpansById(reading)
    for span in record.get("spans") or []:
        if "reject" in (record.get("answer"), span.get("answer")):
            reading.leave_out("Rejected spans")
        else:
            spans.add(_place(span), reading.spans(text, span["start"], span["end"], span["label"]))
            leave_out_span_keys(span, text, _KEYS_OF_SPANS, reading)
    for relation in record.get("relations") or []:
        # An end may be a bare token, and so no span.
        spans.relate(_place(relation.get("head_span")), _place(relation.get("child_span")), relation.get("label"))
    return spans.spans()


def _place(span: Record | None) -> str:
    return str([(span or {}).get(key) for key in ("start", "end", "label")])


def _read_class_label(record: Record, document: Document, reading: Reading) -> None:
    chosen = list(record.get("accept") or [])
    asked = [record["label"]] if has_value(record.get("label")) else []
    if len(chosen) == 1:
        document.page_label = reading.label(chosen.pop())
    elif asked and record.get("answer") == "accept" and isinstance(asked[0], str):
        document.page_label = reading.label(asked.pop())
    for label in chosen + asked:
        reading.leave_out("Class labels", name=str(label))
