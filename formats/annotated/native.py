"""Scansion's own JSON Lines and Parquet, which hold all of a document; and plain text, which holds no answer."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import partial
from pathlib import Path

from more_itertools import chunked

from formats.annotated.documents import LABELLED, STATUSES, UNLABELLED, Document, Span
from formats.annotated.metadata import prefix_reserved
from formats.annotated.native_details import (
    ENTITIES,
    attributes_of,
    entities_of,
    entity_records,
    link_of,
    read_relations,
    relation_records,
)
from formats.annotated.offsets import whole_number
from formats.annotated.page_labels import page_label
from formats.annotated.reading import Reading
from formats.annotated.records import (
    Record,
    checked_tokens,
    json_line,
    leave_out_span_keys,
    optional_text,
    parse_each,
    read_records,
    text_of,
)
from formats.annotated.scores import TOKEN_SCORES, score_of, token_scores_of, token_scores_record
from formats.annotated.spans_by_id import SpansById
from formats.annotated.writing import Writing
from formats.errors import FormatError
from formats.text import read_text

_TEXT_FIELDS = ("name", "annotator", "comment", "time")
_FIELDS = {
    *("text", "spans", "status", "page_label", "seconds", "tokens", "token_columns", "relations"),
    ENTITIES,
    TOKEN_SCORES,
    *_TEXT_FIELDS,
}
_KEYS_OF_SPANS = {field.name for field in fields(Span)} - {"relations"}
_PAGE_COLUMNS = {"collection": str, "book": str, "leaf": int, "width": int, "height": int}  # from `meta`
_ROWS_AT_ONCE = 1000


def read_plain_text(path: Path, reading: Reading) -> Iterator[Document]:
    text = read_text(path)
    if text.strip():
        yield Document(text, name=path.stem, status=UNLABELLED)


def read_jsonl(path: Path, reading: Reading) -> Iterator[Document]:
    return read_records(path, partial(_document, reading))


def _document(reading: Reading, record: Record) -> Iterator[Document]:
    text = text_of(record["text"])
    default_status = LABELLED if "spans" in record else UNLABELLED
    document = Document(text, status=record.get("status") or default_status)
    if document.status not in STATUSES:
        raise FormatError(f"the status must be one of {', '.join(STATUSES)}")
    document.spans = _spans(record, text, reading)
    document.entities = entities_of(record, reading)
    if "spans" not in record and not reading.text_only:
        _refuse_misnamed_spans(record)
    for field in _TEXT_FIELDS:
        setattr(document, field, optional_text(record.get(field)))
    document.page_label = reading.label(optional_text(record.get("page_label")))
    document.seconds = float(record.get("seconds") or 0)
    document.meta = {key: value for key, value in record.items() if key not in _FIELDS}
    if tokens := record.get("tokens"):
        if all(isinstance(token, list) for token in tokens):
            document.tokens = checked_tokens(text, tokens)
        else:
            reading.leave_out("Lists of tokens that are not starts and ends")
    document.columns = _columns(record.get("token_columns") or {}, len(document.tokens or []))
    document.token_scores = token_scores_of(record, text, reading)
    yield document


def _spans(record: Record, text: str, reading: Reading) -> list[Span]:
    spans = SpansById(reading)
    for place, span in enumerate(record.get("spans") or []):
        found = reading.spans(
            text,
            span["start"],
            span["end"],
            span["label"],
            note=optional_text(span.get("note")),
            unsure=span.get("unsure") is True,
            text_changed=span.get("text_changed") is True,
            region=span.get("region") is True,
            boxes=tuple(tuple(map(whole_number, box)) for box in span.get("boxes") or []),
            link=link_of(span),
            attributes=attributes_of(span),
            score=score_of(span.get("score"), reading),
        )
        spans.add(place, found)
        leave_out_span_keys(span, text, _KEYS_OF_SPANS, reading)
    read_relations(record, spans, reading)
    return spans.spans()


def _refuse_misnamed_spans(record: Record) -> None:
    """Spans under another key would be taken for metadata, and the text would seem unlabelled."""
    for key, value in record.items():
        first = value[0] if isinstance(value, list) and value else None
        if (
            key != "tokens"
            and isinstance(first, dict)
            and first.keys() >= {"start", "end"}
            and first.keys() & {"label", "type"}
        ):
            raise FormatError(
                f"its spans seem to be under {key[:40]!r}; name that key spans, with start, end and label"
            )


def _columns(given: Record, tokens: int) -> dict[str, list[str]]:
    for name, cells in given.items():
        if not isinstance(cells, list) or len(cells) != tokens:
            raise FormatError(f"the column {name[:40]!r} of token_columns must have a cell for each token")
    return {name: [text_of(cell) for cell in cells] for name, cells in given.items()}


def jsonl_line(document: Document) -> str:
    """A document as one line of JSON. Empty fields are omitted, except for text and spans."""
    spans = [_span_record(span) for span in document.spans]
    details: Record = {"relations": relation_records(document.spans), ENTITIES: entity_records(document.entities)}
    details |= {field: getattr(document, field) for field in (*_TEXT_FIELDS, "page_label", "seconds", "tokens")}
    details["token_columns"] = document.columns
    details[TOKEN_SCORES] = token_scores_record(document.token_scores)
    status = {} if document.status == LABELLED else {"status": document.status}
    given = {field: value for field, value in details.items() if value}
    return json_line({"text": document.text, "spans": spans} | status | given | prefix_reserved(_FIELDS, document.meta))


def _span_record(span: Span) -> Record:
    record = {key: value for key, value in vars(span).items() if value or key in ("start", "end")}
    record.pop("relations", None)  # the row lists them
    if span.attributes:
        record["attributes"] = span.attributes.as_dict()
    if span.score is not None:  # even if it is 0
        record["score"] = span.score
    return record


def write_jsonl(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(map(jsonl_line, documents))


def read_parquet(path: Path, reading: Reading) -> Iterator[Document]:
    from formats.parquet import parquet_rows  # noqa: PLC0415 - pyarrow is large, and only Parquet needs it

    def document(row: Record) -> Iterator[Document]:
        extra = json.loads(row.pop("extra", None) or "{}")
        if "text" not in row and "book" in row:
            return page_label(reading, row)
        return _document(reading, {key: value for key, value in row.items() if value is not None} | extra)

    return parse_each(enumerate(parquet_rows(path), start=1), document)


def write_parquet(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    import pyarrow as pa  # noqa: PLC0415
    import pyarrow.parquet as pq  # noqa: PLC0415

    documents = list(documents)  # the columns depend on them all
    number_lists = pa.list_(pa.list_(pa.int64()))
    span = {
        "start": pa.int64(),
        "end": pa.int64(),
        "label": pa.string(),
        "note": pa.string(),
        "unsure": pa.bool_(),
        "region": pa.bool_(),
        "boxes": number_lists,
        "text_changed": pa.bool_(),
    }
    has_details = any(each.has_details for document in documents for each in document.spans)
    if has_details:
        span |= {"link": pa.string(), "attributes": pa.string()}
    if any(each.score is not None for document in documents for each in document.spans):
        span["score"] = pa.float64()
    columns = {
        "text": pa.string(),
        "spans": pa.list_(pa.struct(span)),
        "tokens": number_lists,
        **dict.fromkeys((*_TEXT_FIELDS, "status", "page_label"), pa.string()),
        "seconds": pa.float64(),
        **{key: pa.string() if kind is str else pa.int64() for key, kind in _PAGE_COLUMNS.items()},
        "extra": pa.string(),
    }
    if has_details:
        columns["relations"] = pa.list_(pa.struct({"from": pa.int64(), "to": pa.int64(), "label": pa.string()}))
    schema = pa.schema(columns, metadata={"scansion_format": "1"})
    with pq.ParquetWriter(path, schema) as writer:
        for batch in chunked(map(_parquet_row, documents), _ROWS_AT_ONCE):
            writer.write_table(pa.Table.from_pylist(batch, schema))


def _parquet_row(document: Document) -> Record:
    """Metadata that has no column of its own goes into `extra`, as JSON."""
    page = {key: value for key, value in document.meta.items() if type(value) is _PAGE_COLUMNS.get(key)}
    extra = {key: value for key, value in prefix_reserved(_FIELDS, document.meta).items() if key not in page}
    if document.columns:
        extra["token_columns"] = document.columns
    if document.entities:
        extra[ENTITIES] = entity_records(document.entities)
    if document.token_scores:
        extra[TOKEN_SCORES] = token_scores_record(document.token_scores)
    spans = [vars(span) | {"link": span.link or None, "attributes": _attributes_cell(span)} for span in document.spans]
    row = vars(document) | {"spans": spans, "relations": relation_records(document.spans)}
    return row | page | {"extra": json.dumps(extra, default=str)}


def _attributes_cell(span: Span) -> str | None:
    """JSON, since each project has attributes of its own."""
    return json.dumps(span.attributes.as_dict()) if span.attributes else None
