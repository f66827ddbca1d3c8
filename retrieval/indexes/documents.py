"""The documents that are searched, which are either poems or pages, and their names in TREC files."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any
from urllib.parse import unquote

import numpy as np
from django.db.models import Case, Count, F, Max, QuerySet, Value, When
from django.db.models.functions import Concat
from more_itertools import chunked

from corpus.models import Page, TextVersion
from formats.trec import document_name
from poems.models import AuthorSource, FormerPoem, Poem, PoemPart
from retrieval.models import Unit
from retrieval.ranking.segments import Document, Segment

BookState = tuple[int, ...]

IDS_AT_ONCE = 5000


def rows_of(unit: str) -> QuerySet[Any]:
    """All poems or all pages, each annotated with `words`: the text that is searched."""
    if unit == Unit.POEMS:
        # The book's creator is left out, or every poem of a collected edition would match the poet's name.
        signed = Case(
            When(author_source__in=["", AuthorSource.BOOK], then=Value("")),
            default=Concat(Value("\n"), "author", output_field=Poem.text.field),
            output_field=Poem.text.field,
        )
        return Poem.objects.annotate(words=Concat("title", Value("\n"), "text", signed, output_field=Poem.text.field))
    return Page.objects.annotate(words=F("text"))


def book_states(unit: str, collection_id: int) -> dict[int, BookState]:
    """For each book, a value that changes when its documents do. A changed poem gets a new id.

    A corrected page keeps its id, and is told by `text_versions`.
    """
    if unit == Unit.POEMS:
        poems = Poem.objects.filter(book__collection=collection_id)
        return {book: (count, last) for book, count, last in poems.values_list("book").annotate(Count("pk"), Max("pk"))}
    pages = Page.objects.filter(index=0, book__collection=collection_id)
    return {book: (first,) for book, first in pages.values_list("book", "pk")}


def text_versions(unit: str, collection_id: int) -> dict[str, int]:
    """The present version of each page whose text has changed, as `StoredIndex` holds them."""
    if unit == Unit.POEMS:
        return {}
    versions = TextVersion.objects.filter(page__book__collection=collection_id)
    return {str(page): number for page, number in versions.values_list("page").annotate(Max("number"))}


def indexed_states(unit: str, segment: Segment) -> dict[int, BookState]:
    """The states that the books had when they were indexed. A book's documents lie together, in the order of ids."""
    books, starts, counts = np.unique(segment.books, return_index=True, return_counts=True)
    states: dict[int, BookState] = {}
    for book, start, count in zip(books.tolist(), starts.tolist(), counts.tolist(), strict=True):
        ids = segment.ids[start : start + count]
        states[book] = (count, int(ids[-1])) if unit == Unit.POEMS else (int(ids[0]),)
    return states


def current_ids(unit: str, ids: Collection[int]) -> dict[int, int]:
    """Map an index's ids to today's. A replaced poem maps to its successor, and a deleted document is left out."""
    current: dict[int, int] = {}
    for some in chunked(ids, IDS_AT_ONCE):
        remaining = set(rows_of(unit).filter(pk__in=some).values_list("pk", flat=True))
        current |= {each: each for each in remaining}
        if unit == Unit.POEMS and len(remaining) < len(some):
            replaced = FormerPoem.objects.filter(pk__in=some, successor__isnull=False)
            current.update(replaced.values_list("pk", "successor"))
    return current


def documents_of(unit: str, book_id: int) -> list[Document]:
    rows = rows_of(unit).filter(book=book_id).order_by("pk").values_list("pk", "book", "words")
    return [Document(*row) for row in rows]


def names_of(unit: str, ids: Iterable[int]) -> dict[int, str]:
    """The documents' names in TREC files. A poem keeps its name while it has the same lines."""
    names: dict[int, str] = {}
    for some in chunked(ids, IDS_AT_ONCE):
        names |= _page_names(some) if unit == Unit.PAGES else _poem_names(some)
    return names


def _page_names(ids: list[int]) -> dict[int, str]:
    pages = Page.objects.filter(pk__in=ids).values_list("pk", "book__identifier", "leaf")
    return {page: document_name(book, leaf) for page, book, leaf in pages}


def _poem_names(ids: list[int]) -> dict[int, str]:
    parts = PoemPart.objects.filter(poem__in=ids).order_by("poem", "pk")
    beginnings: dict[int, tuple[str, int, int]] = {}
    line_counts: Counter[int] = Counter()
    for poem, book, leaf, lines in parts.values_list("poem", "page__book__identifier", "page__leaf", "lines"):
        if poem not in beginnings:
            beginnings[poem] = (book, leaf, lines[0])
        line_counts[poem] += len(lines)
    return {poem: document_name(*beginning, line_counts[poem]) for poem, beginning in beginnings.items()}


def _books_named(names: Collection[str]) -> set[str]:
    return {unquote(name.partition("/")[0]) for name in names}


def ids_named(unit: str, collection_id: int, names: Collection[str]) -> dict[str, int]:
    """The id for each of the names that the collection has."""
    in_collection = rows_of(unit).filter(book__collection=collection_id).values_list("pk", flat=True)
    ids: dict[str, int] = {}
    for book in _books_named(names):
        of_book = names_of(unit, in_collection.filter(book__identifier=book))
        ids |= {name: document for document, name in of_book.items() if name in names}
    return ids


def former_poems_named(collection_id: int, names: Collection[str]) -> dict[str, FormerPoem]:
    poems: dict[str, FormerPoem] = {}
    for book in _books_named(names):
        former = FormerPoem.objects.filter(page__book__collection=collection_id, page__book__identifier=book)
        for poem in former.annotate(leaf=F("page__leaf")):
            name = document_name(book, poem.leaf, poem.lines[0], poem.line_count)
            if name in names:
                poems[name] = poem
    return poems
