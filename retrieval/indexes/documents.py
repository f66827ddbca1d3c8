"""What is searched, a collection's poems or its pages, as the database has them."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any
from urllib.parse import unquote

import numpy as np
from django.db.models import Count, F, Max, QuerySet, Value
from django.db.models.functions import Concat
from more_itertools import chunked
from scipy import sparse

from corpus.models import Page
from formats.trec import document_name
from poems.models import FormerPoem, Poem, PoemPart
from retrieval.models import Unit
from retrieval.ranking.index import Index, ReprintKeys
from retrieval.ranking.segments import Document, Segment

Version = tuple[int, ...]

IDS_AT_ONCE = 5000
_ALIKE_FROM = 0.75  # of two pages' terms
_FEWEST_TERMS = 12
_PAGES_AT_ONCE = 256


def rows_of(unit: str) -> QuerySet[Any]:
    """Each with `words`, which is what is searched."""
    if unit == Unit.POEMS:
        return Poem.objects.annotate(words=Concat("title", Value("\n"), "text", output_field=Poem.text.field))
    return Page.objects.annotate(words=F("text"))


def book_versions(unit: str, collection_id: int) -> dict[int, Version]:
    """By book. A poem that changes gets a new id, and pages never change, so the ids tell whether a book has."""
    if unit == Unit.POEMS:
        poems = Poem.objects.filter(book__collection=collection_id)
        return {book: (count, last) for book, count, last in poems.values_list("book").annotate(Count("pk"), Max("pk"))}
    pages = Page.objects.filter(index=0, book__collection=collection_id)
    return {book: (first,) for book, first in pages.values_list("book", "pk")}


def indexed_versions(unit: str, segment: Segment) -> dict[int, Version]:
    """The same, of the books as they were read. Each one's documents lie together, in the order of their ids."""
    books, starts, counts = np.unique(segment.books, return_index=True, return_counts=True)
    parts = (counts, segment.ids[starts + counts - 1]) if unit == Unit.POEMS else (segment.ids[starts],)
    return dict(zip(books.tolist(), zip(*(part.tolist() for part in parts), strict=True), strict=True))


def present_ids(unit: str, ids: Collection[int]) -> dict[int, int]:
    """What each of an index's ids stands for today: itself, or the poem that took over its lines. Some have neither."""
    present: dict[int, int] = {}
    for some in chunked(ids, IDS_AT_ONCE):
        remaining = set(rows_of(unit).filter(pk__in=some).values_list("pk", flat=True))
        present |= {each: each for each in remaining}
        if unit == Unit.POEMS and len(remaining) < len(some):
            replaced = FormerPoem.objects.filter(pk__in=some, successor__isnull=False)
            present.update(replaced.values_list("pk", "successor"))
    return present


def documents_of(unit: str, book_id: int) -> list[Document]:
    return list(
        map(Document._make, rows_of(unit).filter(book=book_id).order_by("pk").values_list("pk", "book", "words"))
    )


def reprint_keys_of(unit: str, index: Index) -> ReprintKeys:
    return lambda rows: _reprints(index.ids[rows].tolist()) if unit == Unit.POEMS else _near_copies(index, rows)


def _reprints(ids: list[int]) -> Sequence[Hashable]:
    reprinted = Poem.objects.filter(reprint__isnull=False).values_list("pk", "reprint")
    clusters = {poem: reprint for some in chunked(ids, IDS_AT_ONCE) for poem, reprint in reprinted.filter(pk__in=some)}
    return [clusters.get(poem) or -poem for poem in ids]


def _near_copies(index: Index, rows: np.ndarray) -> Sequence[Hashable]:
    """A long poem's pages share a reprint id, so pages are told apart by their terms."""
    if not len(rows):
        return []
    terms = [index.terms_in(row)[0] for row in rows]
    sizes, columns = np.array(list(map(len, terms))), np.unique(np.concatenate(terms), return_inverse=True)[1]
    has = sparse.csr_array(
        (np.ones(len(columns), np.int32), columns, np.append(0, sizes.cumsum())), (len(rows), sizes.sum() + 1)
    )
    firsts: list[int] = []
    for start in range(0, len(rows), _PAGES_AT_ONCE):
        end = min(len(rows), start + _PAGES_AT_ONCE)
        shared = (has[start:end] @ has[:end].T).toarray()
        alike = (shared >= _ALIKE_FROM * np.maximum.outer(sizes[start:end], sizes[:end])) & (shared >= _FEWEST_TERMS)
        firsts += (alike | np.eye(end - start, end, start, dtype=bool)).argmax(axis=1).tolist()
    return firsts


def names_of(unit: str, ids: Iterable[int]) -> dict[int, str]:
    """Their ids in TREC files, which stay while a poem has the same lines. One that has gone has none."""
    names: dict[int, str] = {}
    for some in chunked(ids, IDS_AT_ONCE):
        if unit == Unit.PAGES:
            pages = Page.objects.filter(pk__in=some).values_list("pk", "book__identifier", "leaf")
            names |= {page: document_name(book, leaf) for page, book, leaf in pages}
        else:
            parts = PoemPart.objects.filter(poem__in=some).order_by("poem", "pk")
            rows = parts.values_list("poem", "page__book__identifier", "page__leaf", "lines")
            for poem, (first, *others) in ((poem, list(own)) for poem, own in groupby(rows, itemgetter(0))):
                names[poem] = document_name(*first[1:3], first[3][0], sum(len(part[3]) for part in (first, *others)))
    return names


def ids_named(unit: str, collection_id: int, names: Collection[str]) -> dict[str, int]:
    """Those that the collection has."""
    ids, rows = dict[str, int](), rows_of(unit).filter(book__collection=collection_id).values_list("pk", flat=True)
    for book in {unquote(name.partition("/")[0]) for name in names}:
        ids |= {
            name: each for each, name in names_of(unit, rows.filter(book__identifier=book)).items() if name in names
        }
    return ids


def former_poems_named(collection_id: int, names: Collection[str]) -> dict[str, FormerPoem]:
    poems: dict[str, FormerPoem] = {}
    for book in {unquote(name.partition("/")[0]) for name in names}:
        former = FormerPoem.objects.filter(page__book__collection=collection_id, page__book__identifier=book)
        for poem in former.annotate(leaf=F("page__leaf")):
            name = document_name(book, poem.leaf, poem.lines[0], poem.line_count)
            if name in names:
                poems[name] = poem
    return poems
