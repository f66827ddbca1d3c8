"""Labels of whole pages, by book and leaf, as CSV or JSON Lines: what a page project exports."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from formats.annotated.documents import SKIPPED, UNLABELLED, Document
from formats.annotated.offsets import whole_number
from formats.annotated.reading import Reading
from formats.annotated.records import Record, optional_text, parse_each, read_records
from formats.errors import FormatError
from formats.tables import read_table
from formats.text import read_text

_FLAGS = ("after_feedback", "suggestions_shown", "positive", "random_sample", "held_out")
_COLUMNS = {
    "book": ("book", "identifier", "bookid"),
    "label": ("label", "genre", "class"),
    "annotator": ("annotator", "user"),
    **{name: (name.replace("_", ""),) for name in _FLAGS},
    "page_index": ("pageindex",),
    "made_by": ("madeby",),
    **{name: (name,) for name in ("leaf", "page", "collection", "status", "time", "seconds", "comment")},
}
# The rest of our own export describes the book and how the page was drawn, and is no part of an answer.
_EXPORTED = {"page_name", "title", "creator", "year", "revision", "surplus", "batch", "guidelines"}
_EXPORTED |= {"strategy", "fallback", "query", "model_version", "score", "probability", "printed_number"}
_KNOWN = {*_COLUMNS, *_EXPORTED}
_NUMBER_FORMATTING = re.compile(r"[.,]0{1,2}$|[., ](?=[0-9]{3}\b)")  # as spreadsheets write 12.00 and 1,300
_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+@-])")  # how our own CSV keeps text from being a formula


def read(path: Path, reading: Reading) -> Iterator[Document]:
    if read_text(path).lstrip().startswith(("{", "[")):
        return read_records(path, partial(page_label, reading))
    rows = read_table(path, _COLUMNS, key="book", on_unread=partial(_leave_out_column, reading))
    plain = ((line, {name: _FORMULA_GUARD.sub("", cell) for name, cell in row.items()}) for line, row in rows)
    return parse_each(plain, partial(page_label, reading))


def _leave_out_column(reading: Reading, heading: str) -> None:
    if heading not in _EXPORTED:
        reading.leave_out("Columns", name=heading)


def page_label(reading: Reading, row: Record) -> Iterator[Document]:
    if "label" not in row:
        raise FormatError("page labels need the columns book, leaf and label, and there is no label")
    place = next((key for key in ("leaf", "page_index") if row.get(key) not in (None, "")), None)
    if not place and "page" not in row:
        raise FormatError("the row has no leaf")
    if not place:
        raise FormatError("it must say which page by leaf or page_index (from 0); `page` alone could mean either")
    reading.leave_out_keys("Columns", row, _KNOWN)
    label = reading.label(optional_text(row["label"]))
    number = whole_number(_NUMBER_FORMATTING.sub("", str(row[place])))
    document = Document(
        "",
        page_label=label,
        annotator=optional_text(row.get("annotator")),
        comment=optional_text(row.get("comment")),
        time=optional_text(row.get("time")),
        seconds=float(str(row.get("seconds") or 0).replace(",", ".")),
        meta={"book": optional_text(row["book"]), place: number, "collection": optional_text(row.get("collection"))},
    )
    document.meta |= {name: row[name] for name in (*_FLAGS, "made_by") if row.get(name) not in (None, "")}
    if str(row.get("status")).lower() == SKIPPED or label.upper() in ("SKIP", "SKIPPED"):
        document.status = SKIPPED
        document.page_label = ""
    elif not label:
        document.status = UNLABELLED
    yield document
