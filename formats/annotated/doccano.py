"""doccano's JSON Lines, old and new. Its offsets count UTF-16 units, as its browser code does."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from formats.annotated.documents import LABELLED, UNLABELLED, Document, Span
from formats.annotated.metadata import ANSWER_KEYS, is_named_by_id, name_and_metadata, prefix_reserved
from formats.annotated.offsets import from_utf16, utf16_length, whole_number
from formats.annotated.reading import Reading
from formats.annotated.records import Record, check_quote, leave_out_relations, optional_text, read_records, text_of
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

    def document_of(user: object) -> Document:
        blank = Document(text, name=name, annotator=optional_text(user), comment=comment, meta=dict(meta))
        return by_user.setdefault(blank.annotator, blank)

    for key in _ANSWERS:
        items = record.get(key) or []
        for item in [items] if isinstance(items, str) else items:
            user = item.get("user", record.get("user")) if isinstance(item, dict) else record.get("user")
            if key == "entities" and isinstance(item, list) and "id" not in record:
                # doccano always writes an id. This is training data for spaCy, which counts code points.
                start, end, label = item
                document_of(user).spans += reading.spans(text, start, end, label)
            else:
                _read_label(item, document_of(user), reading)
    leave_out_relations(record, reading)
    if not by_user:  # doccano writes a text that nobody opened just like one in which nothing was found
        document_of(record.get("user")).status = LABELLED if record.get("done") is True else UNLABELLED
    return by_user.values()


def _comment(record: Record) -> str:
    comments = record.get("Comments") or record.get("comments") or []
    if isinstance(comments, str):
        comments = [comments]
    return "\n".join(optional_text(each["comment"] if isinstance(each, dict) else each) for each in comments)


def _was_exported_by_doccano(record: Record) -> bool:
    """doccano's rows have an id, and either Comments or the old key for the text.

    The rows that we write for it begin with text and label.
    """
    return "id" in record and ("Comments" in record or "text" not in record) and list(record)[:2] != ["text", "label"]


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


def _read_label(item: object, document: Document, reading: Reading) -> None:
    if isinstance(item, list):
        start, end, label = item
        document.spans += _spans(document.text, start, end, label, reading)
    elif isinstance(item, dict) and any(key.startswith(("start", "end", "begin", "offset")) for key in item):
        start, end = ("start", "end") if "start" in item else ("start_offset", "end_offset")
        for span in _spans(document.text, item[start], item[end], item["label"], reading):
            check_quote(item, document.text[span.start : span.end], reading)
            document.spans.append(span)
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


def _spans(text: str, start: object, end: object, label: object, reading: Reading) -> list[Span]:
    if isinstance(label, int) and str(label) not in reading.mapping:
        reading.note(f"Spans whose label is only the number {label}, until it is renamed")
    return reading.spans(text, from_utf16(text, whole_number(start)), from_utf16(text, whole_number(end)), label)


def write(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    """doccano reads the rows as one table, and imports nothing if a cell is missing. So each row has every key."""
    rows = [_row(document) for document in writing.answered(documents)]
    if not any(row["label"] for row in rows):  # a classification project looks for its classes under "label"
        rows = [row | {"label": row.get("cats", [])} for row in rows]
    blanks = {key: _BLANKS.get(key, "") for row in rows for key in row}
    with path.open("w", encoding="utf-8", newline="\n") as file:
        # Escaped to ASCII, since doccano guesses the encoding, and often takes UTF-8 for another.
        file.writelines(json.dumps(blanks | row, default=str) + "\n" for row in rows)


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
