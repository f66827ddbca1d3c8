"""Writing poems as JSON Lines or CSV."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import QuerySet

from formats.tables import csv_lines
from poems.lines import boxes_on
from poems.models import Poem, PoemPart

_CSV_COLUMNS = (
    "collection",
    "book",
    "book_title",
    "creator",
    "year",
    "number",
    "title",
    "text",
    "score",
    "embedded",
    "reprint",
    "model",
    "leaves",
)


def _place(part: PoemPart) -> dict[str, Any]:
    page = part.page
    has_real_boxes = page.text_offset is None  # a plain-text page's boxes are made up
    boxes, title_boxes = boxes_on(page, part.lines, part.title_lines) if has_real_boxes else ([], [])
    return {
        "leaf": page.leaf,
        "width": page.width,
        "height": page.height,
        "lines": part.lines,
        "boxes": boxes,
        "title_lines": part.title_lines,
        "title_boxes": title_boxes,
    }


def _row(poem: Poem) -> dict[str, Any]:
    book = poem.book
    pages = [_place(part) for part in poem.parts.all()]
    return {
        "collection": book.collection.name,
        "book": book.identifier,
        "book_title": book.title,
        "creator": book.creator,
        "year": book.year,
        "number": poem.number,
        "title": poem.title,
        "text": poem.text,
        "score": round(poem.score, 4),
        "embedded": poem.embedded,
        "reprint": poem.reprint,
        "model": book.finding.model,
        "leaves": [page["leaf"] for page in pages],
        "pages": pages,
    }


def _rows(poems: QuerySet[Poem]) -> Iterator[dict[str, Any]]:
    """One book is loaded at a time, so that memory does not grow with the collection."""
    with_pages = poems.select_related("book__collection", "book__finding").prefetch_related("parts__page")
    for book_id in list(poems.order_by("book").values_list("book", flat=True).distinct()):
        yield from map(_row, with_pages.filter(book=book_id).order_by("number"))


def _cells(row: dict[str, Any]) -> list[Any]:
    flat = row | {"leaves": " ".join(map(str, row["leaves"]))}
    return [flat[column] for column in _CSV_COLUMNS]


def json_lines(poems: QuerySet[Poem]) -> Iterator[bytes]:
    return (json.dumps(row).encode() + b"\n" for row in _rows(poems))


def csv_table(poems: QuerySet[Poem]) -> Iterator[bytes]:
    return csv_lines(_CSV_COLUMNS, map(_cells, _rows(poems)))


EXPORTS: dict[str, Callable[[QuerySet[Poem]], Iterator[bytes]]] = {"poems.jsonl": json_lines, "poems.csv": csv_table}
