"""Writing a corpus with one row for each work."""

import json
from collections.abc import Iterator
from typing import Any, Protocol

from django.db.models import QuerySet
from more_itertools import chunked

from formats.printed_numbers import numbers_cell
from formats.tables import csv_lines
from poems.models import Poem, PoemPart
from poems.poem_pages import PoemPages, pages_of_poems
from poems.works.listing import WorkInPrint, ranked_works, works_in

_WORKS_AT_ONCE = 500
_CSV_COLUMNS = (
    "work",
    "title",
    "author",
    "author_source",
    "books",
    "whole_books",
    "first_year",
    "last_year",
    "text",
    "checked",
    "excerpt",
    "collection",
    "book",
    "book_title",
    "year",
    "number",
    "leaves",
    "printed_in",
    "printed_numbers",
)


class WorkExport(Protocol):
    def __call__(self, printings: QuerySet[Poem], order: str = ...) -> Iterator[bytes]: ...


def _printing(poem: Poem, pages: PoemPages) -> dict[str, Any]:
    return {
        "checked": bool(poem.checked_at),
        "excerpt": poem.excerpt,
        "collection": poem.book.collection.name,
        "book": poem.book.identifier,
        "book_title": poem.book.title,
        "year": poem.book.year,
        "number": poem.number,
        "leaves": pages.leaves,
        "printed_numbers": pages.printed_numbers,
    }


def _row(work: WorkInPrint, pages: dict[int, PoemPages]) -> dict[str, Any]:
    return {
        "work": work.id,
        "title": work.title,
        "author": work.attributed.author,
        "author_source": work.attributed.author_source,
        "books": work.books,
        "whole_books": work.whole_books,
        "first_year": min(work.years, default=None),
        "last_year": max(work.years, default=None),
        "text": work.best.text,
        **_printing(work.best, pages[work.best.pk]),
        "printings": [{"title": poem.title, **_printing(poem, pages[poem.pk])} for poem in work.by_date],
    }


def _rows(printings: QuerySet[Poem], order: str) -> Iterator[dict[str, Any]]:
    ranked = list(ranked_works(printings, order))
    # The filters may be slow, so they are run once and not for every few works.
    counted = set(printings.values_list("pk", flat=True))
    for some in chunked(ranked, _WORKS_AT_ONCE):
        pages = pages_of_poems(PoemPart.objects.filter(poem__work__in=some))
        for work in works_in(Poem.objects.all(), some):
            work.printings = [poem for poem in work.printings if poem.pk in counted]
            if work.printings:
                yield _row(work, pages)


def _cells(row: dict[str, Any]) -> list[Any]:
    books = dict.fromkeys((printing["collection"], printing["book"]) for printing in row["printings"])
    flat = row | {"leaves": " ".join(map(str, row["leaves"])), "printed_in": "; ".join(book for _, book in books)}
    flat["printed_numbers"] = numbers_cell(row["printed_numbers"])
    return [flat[column] for column in _CSV_COLUMNS]


def json_lines(printings: QuerySet[Poem], order: str = "books") -> Iterator[bytes]:
    return (json.dumps(row).encode() + b"\n" for row in _rows(printings, order))


def csv_table(printings: QuerySet[Poem], order: str = "books") -> Iterator[bytes]:
    return csv_lines(_CSV_COLUMNS, map(_cells, _rows(printings, order)))


WORK_EXPORTS: dict[str, WorkExport] = {"works.jsonl": json_lines, "works.csv": csv_table}
