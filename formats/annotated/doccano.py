"""doccano's JSON Lines, old and new. Its offsets count UTF-16 units, as its browser code does."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from formats.annotated.documents import LABELLED, UNLABELLED, Document, Span
from formats.annotated.metadata import ANSWER_KEYS, is_named_by_id, name_and_metadata, prefix_reserved
from formats.annotated.offsets import from_utf16, utf16_length, whole_number
from formats.annotated.reading import Reading
from formats.annotated.records import Record, check_quote, optional_text, read_records, text_of
from formats.annotated.relations import numbered_relations
from formats.annotated.spans_by_id import SpansById
from formats.annotated.writing import Writing
from formats.errors import FormatError
from formats.notes import has_value

_ANSWERS = ("annotations", "entities", "label", "labels", "cats")
_KEYS = {"id", "text", "relations", "Comments", "comments", "comment_count", "user", "done", *_ANSWERS}
_KEYS_OF_LABELS = {
    "label",
    "text",
    "start",
    "end",
    "start_offset",
    "end_offset",
    "user",
    "id",
    "created_at",
    "updated_at",
}
_KEYS_OF_RELATIONS = {"id", "from_id", "to_id", "type", "label", "user", "created_at", "updated_at"}
# doccano's import reserves these keys, and loses or refuses a row that has one.
_RESERVED = (_KEYS - {"id"}) | {"name", "data", "filename", "upload_name", "example_uuid", "categories", "cls"}
_BLANKS: Record = {"cats": [], "Comments": [], "done": False}


def read(path: Path, reading: Reading) -> Iterator[Document]:
    return read_records(path, partial(_documents, reading))


def _documents(reading: Reading, record: Record) -> Iterable[Document]:
    if _was_exported_by_doccano(record):
        record = _without_earlier_answer(record, reading)
    text_key = "text" if "text" in record else "data"
    text = text_of(record.get(text_key))
    given = {key: value for key, value in record.items() if key not in _KEYS and key != text_key}
    given = {key: value for key, value in given.items() if has_value(value)}
    name, meta = name_and_metadata(None if record.get("id") == "" else record.get("id"), given)
    comment = _comment(record)
    by_user: dict[str, Document] = {}
    spans: dict[str, SpansById] = defaultdict(lambda: SpansById(reading))  # by user

    def document_of(user: object) -> Document:
        blank = Document(text, name=name, annotator=optional_text(user), comment=comment, meta=dict(meta))
        return by_user.setdefault(blank.annotator, blank)

    for key in _ANSWERS:
        items = record.get(key) or []
        for item in [items] if isinstance(items, str) else items:
            user = item.get("user", record.get("user")) if isinstance(item, dict) else record.get("user")
            document = document_of(user)
            if key == "entities" and isinstance(item, list) and "id" not in record:
                # doccano always writes an id. This is training data for spaCy, which counts code points.
                start, end, label = item
                found = reading.spans(text, start, end, label)
            else:
                found = _read_label(item, document, reading)
            span_id = optional_text(item.get("id")) if isinstance(item, dict) else ""
            spans[document.annotator].add(span_id, found)
    _read_relations(record.get("relations") or [], list(spans.values()), reading)
    for user, document in by_user.items():
        document.spans = spans[user].spans()
    if not by_user:  # doccano writes a text that nobody opened just like one in which nothing was found
        document_of(record.get("user")).status = LABELLED if record.get("done") is True else UNLABELLED
    return by_user.values()


def _read_relations(relations: list[object], by_user: list[SpansById], reading: Reading) -> None:
    """A relation is its first span's annotator's."""
    for relation in relations:
        if not isinstance(relation, dict):
            reading.leave_out("Relations")
            continue
        source, target = (optional_text(relation.get(end)) for end in ("from_id", "to_id"))
        label = relation.get("type", relation.get("label"))
        spans = next((each for each in by_user if each.first(source)), None)
        if spans and source and target:
            spans.relate(source, target, label)
            reading.leave_out_keys("Keys of relations", relation, _KEYS_OF_RELATIONS)
        else:
            reading.leave_out("Relations", name=optional_text(label))


def _comment(record: Record) -> str:
    comments = record.get("Comments") or record.get("comments") or []
    if isinstance(comments, str):
        comments = [comments]
    return "\n".join(optional_text(each["comment"] if isinstance(each, dict) else each) for each in comments)


def _was_exported_by_doccano(record: Record) -> bool:
    """doccano's rows have an id, and either Comments or the old key for the text.

    The rows that we write for it begin with the text and its spans.
    """
    is_ours = list(record)[:2] in (["text", "label"], ["text", "entities"])
    return "id" in record and ("Comments" in record or "text" not in record) and not is_ours


def _without_earlier_answer(record: Record, reading: Reading) -> Record:
    """Drop the keys that describe an answer made before the text went into doccano.

    doccano exports every key that it was given, so `user` would name the earlier annotator.
    """
    earlier = {"user", "done", *ANSWER_KEYS}
    if "label" in record:  # only a project that writes `entities` has classes of its own
        earlier.add("cats")
    for key in record:
        if key in earlier and record[key]:
            reading.leave_out("Keys about an answer made before the text went into doccano", name=key)
    return {key: value for key, value in record.items() if key not in earlier}


def _read_label(item: object, document: Document, reading: Reading) -> list[Span]:
    """Returns the item's span. A class label is set on the document instead."""
    spans = []
    if isinstance(item, list):
        start, end, label = item
        spans = _spans(document.text, start, end, label, reading)
    elif isinstance(item, dict) and any(key.startswith(("start", "end", "begin", "offset")) for key in item):
        start, end = ("start", "end") if "start" in item else ("start_offset", "end_offset")
        spans = _spans(document.text, item[start], item[end], item["label"], reading)
        for span in spans:
            check_quote(item, document.text[span.start : span.end], reading)
        document.time = max(document.time, optional_text(item.get("updated_at")))
    elif isinstance(item, str) and re.fullmatch("O|[BI]-.+", item):
        raise FormatError("its labels are token tags, a shape that is not read; give spans with offsets")
    else:
        label = reading.label(item["label"] if isinstance(item, dict) else text_of(item))
        if document.page_label not in ("", label):
            reading.leave_out("Further class labels", name=label)
        document.page_label = document.page_label or label
    if isinstance(item, dict):
        reading.leave_out_keys("Keys of spans", item, _KEYS_OF_LABELS)
    return spans


def _spans(text: str, start: object, end: object, label: object, reading: Reading) -> list[Span]:
    if isinstance(label, int) and str(label) not in reading.mapping:
        reading.note(f"Spans whose label is only the number {label}, until it is renamed")
    return reading.spans(text, from_utf16(text, whole_number(start)), from_utf16(text, whole_number(end)), label)


def write(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    """doccano reads the rows as one table, and imports nothing if a cell is missing. So each row has every key."""
    kept = list(writing.answered(documents))
    rows = [_row(document) for document in kept]
    if any(span.relations for document in kept for span in document.spans):
        ids = count(1)
        rows = [_with_relations(row, document, ids) for row, document in zip(rows, kept, strict=True)]
    elif not any(row["label"] for row in rows):  # a classification project looks for its classes under "label"
        rows = [row | {"label": row.get("cats", [])} for row in rows]
    blanks = {key: _BLANKS.get(key, "") for row in rows for key in row}
    with path.open("w", encoding="utf-8", newline="\n") as file:
        # Escaped to ASCII, since doccano guesses the encoding, and often takes UTF-8 for another.
        file.writelines(json.dumps(blanks | row, default=str) + "\n" for row in rows)


def _with_relations(row: Record, document: Document, ids: Iterator[int]) -> Record:
    """The row as a project with relations takes it. Older versions need ids that are unique in the whole file."""
    entities = [
        {"id": next(ids), "label": label, "start_offset": start, "end_offset": end}
        for start, end, label in row["label"]
    ]
    relations = [
        {"id": next(ids), "from_id": entities[source]["id"], "to_id": entities[target]["id"], "type": label}
        for source, target, label in numbered_relations(document.spans)
    ]
    others = {key: value for key, value in row.items() if key != "label"}
    return {"text": row["text"], "entities": entities, "relations": relations} | others


def _row(document: Document) -> Record:
    """doccano keeps the keys that it does not know, such as user and done, as metadata."""
    text = document.text
    labels = [[utf16_length(text[: span.start]), utf16_length(text[: span.end]), span.label] for span in document.spans]
    details = {
        "cats": [document.page_label] if document.page_label else None,
        "Comments": [document.comment] if document.comment else None,
        "user": document.annotator,
        "done": True if not labels and document.status == LABELLED else None,
        "name": None if is_named_by_id(document) else document.name,
    }
    details |= prefix_reserved(_RESERVED, document.meta)
    return {"text": text, "label": labels} | {key: value for key, value in details.items() if has_value(value)}
