"""Every poem found, as a stream."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import QuerySet

from formats.tables import csv_lines
from poems.lines import boxes_on
from poems.models import Poem, PoemPart

_FLAT = ("collection", "book", "book_title", "creator", "year", "number", "title", "text", "score", "embedded")


def _place(part: PoemPart) -> dict[str, Any]:
    page = part.page
    boxes, title_boxes = boxes_on(page, part.lines, part.title_lines) if page.text_offset is None else ([], [])
    place = {"leaf": page.leaf, "width": page.width, "height": page.height, "lines": part.lines, "boxes": boxes}
    return place | {"title_lines": part.title_lines, "title_boxes": title_boxes}


def _rows(poems: QuerySet[Poem]) -> Iterator[dict[str, Any]]:
    whole = poems.select_related("book__collection", "book__finding").prefetch_related("parts__page")
    for book_id in list(poems.order_by("book").values_list("book", flat=True).distinct()):
        for poem in whole.filter(book=book_id).order_by("number"):
            book, pages = poem.book, list(map(_place, poem.parts.all()))
            about = (book.collection.name, book.identifier, book.title, book.creator, book.year, poem.number)
            row = dict(zip(_FLAT, (*about, poem.title, poem.text, round(poem.score, 4), poem.embedded), strict=True))
            row |= {"reprint": poem.reprint, "model": book.finding.model}
            yield row | {"leaves": [page["leaf"] for page in pages], "pages": pages}


def json_lines(poems: QuerySet[Poem]) -> Iterator[bytes]:
    return (json.dumps(row).encode() + b"\n" for row in _rows(poems))


def csv_table(poems: QuerySet[Poem]) -> Iterator[bytes]:
    columns = (*_FLAT, "reprint", "model")
    rows = ([*(row[column] for column in columns), " ".join(map(str, row["leaves"]))] for row in _rows(poems))
    return csv_lines([*columns, "leaves"], rows)


EXPORTS: dict[str, Callable[[QuerySet[Poem]], Iterator[bytes]]] = {"poems.jsonl": json_lines, "poems.csv": csv_table}
