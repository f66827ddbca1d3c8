"""A corpus as JSON Lines or CSV, with a row for each poem."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from formats.printed_numbers import numbers_cell
from formats.tables import csv_lines
from formats.tei.markup import poem_id
from poems.export.corpus import PoetryCorpus
from poems.export.reading import ExportedPoem, read_poems
from poems.lines import boxes_on
from poems.models import PoemPart

CSV_COLUMNS = (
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
    "author",
    "author_source",
    "work",
    "excerpt",
    "ocr_quality",
    "checked_by",
    "checked_on",
    "corrected_by",
    "tei_id",
    "printed_numbers",
)


def json_lines(corpus: PoetryCorpus) -> Iterator[bytes]:
    for exported in read_poems(corpus):
        row = poem_row(corpus, exported) | {"pages": [_place(part) for part in exported.parts]}
        yield json.dumps(row).encode() + b"\n"


def csv_table(corpus: PoetryCorpus) -> Iterator[bytes]:
    rows = (poem_row(corpus, exported) for exported in read_poems(corpus))
    return csv_lines(CSV_COLUMNS, (cells(row, CSV_COLUMNS) for row in rows))


def poem_row(corpus: PoetryCorpus, exported: ExportedPoem) -> dict[str, Any]:
    poem = exported.poem
    book = poem.book
    first = exported.parts[0]
    check = exported.check
    return {
        "collection": corpus.collection.name,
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
        "leaves": [part.page.leaf for part in exported.parts],
        "author": poem.author,
        "author_source": poem.author_source,
        "work": poem.work_id,
        "excerpt": poem.excerpt,
        "ocr_quality": None if poem.ocr_quality is None else round(poem.ocr_quality, 4),
        "checked_by": check.person if check else None,
        "checked_on": str(check.day) if check else None,
        "corrected_by": exported.corrected_by,
        "tei_id": poem_id(book.identifier, first.page.leaf, first.lines[0]),
        "printed_numbers": [part.page.printed_number for part in exported.parts],
    }


def cells(row: dict[str, Any], columns: Sequence[str]) -> list[Any]:
    flat = row | {"leaves": " ".join(map(str, row["leaves"])), "corrected_by": "; ".join(row["corrected_by"])}
    flat["printed_numbers"] = numbers_cell(row["printed_numbers"])
    return [flat[column] for column in columns]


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
        "author_lines": part.author_lines,
        "printed_number": page.printed_number,
    }
