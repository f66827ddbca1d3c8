"""Search results as people are shown them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count, QuerySet

from corpus.highlighting import Highlighter
from corpus.models import Page
from poems.models import Poem
from poems.works.listing import books_by_work
from retrieval.indexes.documents import names_of
from retrieval.models import Unit
from retrieval.ranking.base import SearchSpace
from retrieval.ranking.index import best_rows
from retrieval.search.excerpts import HighlightedExcerpt, best_excerpt
from retrieval.search.searching import Results


@dataclass
class Hit:
    id: int
    name: str  # in TREC files
    score: float
    poem: int | None  # its number in its book
    title: str
    printings: int  # the poems in its cluster of reprints, fragments included; or a page's near copies
    books: int | None  # that print the poem's work, among those that you may see
    excerpt: HighlightedExcerpt


def poem_hits(
    collection_id: int, visible: QuerySet[Poem], scores: dict[int, float], highlighter: Highlighter
) -> Iterator[Hit]:
    poems = Poem.objects.prefetch_related("parts__page__book").defer("text").in_bulk(scores)
    clusters = {poem.reprint for poem in poems.values()}
    reprints = Poem.objects.filter(book__collection=collection_id, reprint__in=clusters)
    printings = dict(reprints.values_list("reprint").annotate(Count("pk")))
    books = books_by_work(visible, {poem.work_id for poem in poems.values()})
    names = names_of(Unit.POEMS, poems)
    for poem in (poems[each] for each in scores if each in names):
        parts = [(part.page, [*part.title_lines, *part.lines]) for part in poem.parts.all()]
        yield Hit(
            id=poem.pk,
            name=names[poem.pk],
            score=scores[poem.pk],
            poem=poem.number,
            title=poem.title,
            printings=printings.get(poem.reprint, 1),
            books=books.get(poem.work_id, 1),
            excerpt=best_excerpt(highlighter, parts),
        )


def page_hits(copies: dict[int, int], scores: dict[int, float], highlighter: Highlighter) -> Iterator[Hit]:
    pages = Page.objects.select_related("book").in_bulk(scores)
    names = names_of(Unit.PAGES, pages)
    for page in (pages[each] for each in scores if each in names):
        lines = [number for number, line in enumerate(page.text.split("\n")) if line.strip()]
        yield Hit(
            id=page.pk,
            name=names[page.pk],
            score=scores[page.pk],
            poem=None,
            title="",
            printings=copies.get(page.pk, 1),
            books=None,
            excerpt=best_excerpt(highlighter, [(page, lines)]),
        )


def count_copies(space: SearchSpace, results: Results) -> dict[int, int]:
    """For each page, how many near copies of it are among the best rows, counting itself."""
    if not space.reprint_keys:
        return {}
    rows = best_rows(results.scores, 2 * len(results.rows) + 20)
    keys = space.reprint_keys(rows)
    sizes = Counter(keys)
    return {page: sizes[key] for page, key in zip(space.index.ids[rows].tolist(), keys, strict=True)}
