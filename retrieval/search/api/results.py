"""Searching a collection."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q
from django.urls import path
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.blindness.hidden_results import queries_judged_by
from annotations.core.access import MANAGERS, project_for
from annotations.core.items import asks_about_pages
from api_base.refusals import Refusal
from api_base.views import checked, endpoint, id_field, reply, signed_in
from corpus.access import page_for
from corpus.highlighting import Highlighter, highlight_boxes
from corpus.matching import matching
from corpus.models import Collection, Page
from formats.search_terms import has_only_stop_words, terms_of, unsearched_words
from poems.access import searchable_collection
from poems.api import HighlightQuery
from poems.models import Poem, PoemPart
from retrieval.indexes.documents import names_of, present_ids, rows_of
from retrieval.indexes.job_kinds import request_encoder, wanted_index
from retrieval.models import Unit
from retrieval.ranking import RANKERS
from retrieval.ranking.expansion import DOCUMENTS, TERMS
from retrieval.ranking.index import best_rows
from retrieval.search.excerpts import HighlightedExcerpt, best_excerpt, highlighter_with_expansion
from retrieval.search.searching import Method, Results, Searcher, want_source

MOST_RESULTS = 1000


class MethodFields(serializers.Serializer):
    ranker = serializers.ChoiceField(
        list(RANKERS), allow_blank=True, default="", help_text="By default, the best ready."
    )
    documents = serializers.ChoiceField(DOCUMENTS, default=Method.documents, help_text="For feedback.")
    terms = serializers.ChoiceField(TERMS, default=Method.terms, help_text="That expansion adds.")
    source = id_field(allow_null=True, default=None, help_text="A collection whose pages to expand from.")  # type: ignore[assignment]


class SearchQuery(MethodFields):
    q = serializers.CharField(max_length=500, allow_blank=True, default="")
    like = id_field(required=False, help_text="A result's id, in place of words.")
    unit = serializers.ChoiceField(Unit.choices, default=Unit.POEMS)
    book = serializers.CharField(max_length=200, allow_blank=True, default="", help_text="In its title or identifier.")
    author = serializers.CharField(max_length=200, allow_blank=True, default="")
    from_year = serializers.IntegerField(min_value=0, max_value=9999, required=False)
    to_year = serializers.IntegerField(min_value=0, max_value=9999, required=False)


class ResultsQuery(SearchQuery):
    offset = serializers.IntegerField(min_value=0, max_value=MOST_RESULTS, default=0)
    limit = serializers.IntegerField(min_value=1, max_value=100, default=10)


class PagesQuery(SearchQuery):
    project = id_field()
    results = serializers.IntegerField(min_value=1, max_value=MOST_RESULTS, default=100)


@dataclass
class Hit:
    id: int
    name: str  # in TREC files
    score: float
    poem: int | None  # its number in its book
    title: str
    printings: int
    excerpt: HighlightedExcerpt


@dataclass
class Hits:
    ranker: str
    hits: list[Hit]
    more: bool
    words_found: bool  # the collection has a word of the query
    unsearched: list[str]  # its stop words
    phrase: bool  # it has only stop words, so it was looked for word for word, and the hits are not ranked
    like: str  # the opening of the result that it began from


@dataclass
class FoundPages:
    page_ids: list[int]


@dataclass
class HighlightBoxes:
    boxes: list[list[int]]


def method_from(request: Request, fields: dict[str, Any], searcher: Searcher) -> Method:
    method = searcher.settled(Method(*(fields[name] for name in ("ranker", "documents", "terms", "source"))))
    if method.source:
        searchable_collection(request, method.source)
    want_source(searcher, method)
    return method


def _books(collection: Collection, query: dict[str, Any]) -> list[int] | None:
    wanted = matching(query["book"], "title", "identifier") & matching(query["author"].replace(",", " "), "creator")
    if "from_year" in query:
        wanted &= Q(year__gte=query["from_year"])
    if "to_year" in query:
        wanted &= Q(year__lte=query["to_year"])
    return list(collection.books.filter(wanted).values_list("pk", flat=True)) if wanted else None


def _is_phrase(query: dict[str, Any]) -> bool:
    """No ranker can use a query such as “to be or not to be”."""
    return "like" not in query and has_only_stop_words(query["q"])


def _refuse_a_judged_query(request: Request, collection: Collection, text: str) -> None:
    judged = queries_judged_by(signed_in(request), collection.pk).values_list("text", flat=True)
    asked = terms_of(text).keys()
    if any(asked & terms_of(each).keys() for each in judged):
        raise PermissionDenied(
            "You are judging a query that has one of these words. Its ranking is hidden from you, so that it cannot "
            "sway your grades. Search for other words."
        )


def _search(
    request: Request, collection: Collection, query: dict[str, Any], most: int
) -> tuple[Searcher, Method, Results]:
    if not (query["q"] or "like" in query):
        raise Refusal("Give some words to search for.")
    _refuse_a_judged_query(request, collection, query["q"])
    if query.get("from_year", 0) > query.get("to_year", 9999):
        raise Refusal("The first year is after the last.")
    request_encoder()
    searcher = Searcher(wanted_index(collection.pk, query["unit"]))
    method, books = method_from(request, query, searcher), _books(collection, query)
    if "like" in query:
        return searcher, method, searcher.like(query["like"], method, most, books)
    if _is_phrase(query):
        return searcher, method, searcher.phrase(query["q"], most, books)
    return searcher, method, searcher.search(query["q"], method, most, books)


def _highlighter(query: dict[str, Any], found: Results) -> Highlighter:
    if "like" in query:
        return highlighter_with_expansion({}, found.asked)
    return (
        Highlighter.for_query(query["q"])
        if _is_phrase(query)
        else highlighter_with_expansion(found.asked, found.expanded)
    )


def _opening(query: dict[str, Any]) -> str:
    if "like" not in query:
        return ""
    present = present_ids(query["unit"], [query["like"]]).values()
    words = rows_of(query["unit"]).filter(pk__in=present).values_list("words", flat=True).first() or ""
    return textwrap.shorten(words[:200], 60, placeholder="…")


def _poem_hits(collection_id: int, scores: dict[int, float], highlighter: Highlighter) -> Iterator[Hit]:
    poems = Poem.objects.prefetch_related("parts__page__book").defer("text").in_bulk(scores)
    reprints = Poem.objects.filter(
        book__collection=collection_id, reprint__in={each.reprint for each in poems.values()}
    )
    printings, names = dict(reprints.values_list("reprint").annotate(Count("pk"))), names_of(Unit.POEMS, poems)
    for poem in (poems[each] for each in scores if each in names):
        excerpt = best_excerpt(
            highlighter, [(part.page, [*part.title_lines, *part.lines]) for part in poem.parts.all()]
        )
        yield Hit(
            poem.pk, names[poem.pk], scores[poem.pk], poem.number, poem.title, printings.get(poem.reprint, 1), excerpt
        )


def _page_hits(copies: dict[int, int], scores: dict[int, float], highlighter: Highlighter) -> Iterator[Hit]:
    pages = Page.objects.select_related("book").in_bulk(scores)
    names = names_of(Unit.PAGES, pages)
    for page in (pages[each] for each in scores if each in names):
        lines = [number for number, line in enumerate(page.text.split("\n")) if line.strip()]
        yield Hit(
            page.pk,
            names[page.pk],
            scores[page.pk],
            None,
            "",
            copies.get(page.pk, 1),
            best_excerpt(highlighter, [(page, lines)]),
        )


def _copies(searcher: Searcher, results: Results) -> dict[int, int]:
    """By page: how many near copies of it came as far up."""
    rows, index = best_rows(results.scores, 2 * len(results.rows) + 20), searcher.space.index
    keys = searcher.space.fold(rows) if searcher.space.fold else []
    sizes = Counter(keys)
    return {page: sizes[key] for page, key in zip(index.ids[rows].tolist(), keys, strict=False)}


class SearchView(APIView):
    @endpoint(Hits, query=ResultsQuery)
    def get(self, request: Request, collection_id: int) -> Response:
        """The best results, with reprints folded. The reply is 409 while the index is first being made."""
        collection, query = searchable_collection(request, collection_id), checked(ResultsQuery, request.query_params)
        end = min(MOST_RESULTS, query["offset"] + query["limit"])
        searcher, method, found = _search(request, collection, query, end + 1)
        shown = slice(query["offset"], end)
        scores = dict(zip(found.ids[shown], found.scores[found.rows[shown]].tolist(), strict=True))
        highlighter = _highlighter(query, found)
        if query["unit"] == Unit.POEMS:
            hits = _poem_hits(collection_id, scores, highlighter)
        else:
            hits = _page_hits(_copies(searcher, found), scores, highlighter)
        phrase = _is_phrase(query)
        words_found = found.ids if phrase else searcher.space.index.frequencies(list(found.asked))[0].any()
        return reply(
            Hits(
                ranker=method.ranker,
                hits=list(hits),
                more=end < min(len(found.ids), MOST_RESULTS),
                words_found=bool(words_found),
                unsearched=[] if phrase else unsearched_words(query["q"]),
                phrase=phrase,
                like=_opening(query),
            )
        )


class FoundPagesView(APIView):
    @endpoint(FoundPages, query=PagesQuery)
    def get(self, request: Request, collection_id: int) -> Response:
        """The pages of the best results that are in a project, as `page_ids` for a batch of it."""
        collection, query = searchable_collection(request, collection_id), checked(PagesQuery, request.query_params)
        project = project_for(request, query["project"], MANAGERS)
        if not asks_about_pages(project):
            raise Refusal("A judging project gets its documents by pooling. Add the search as one of its queries.")
        pages = ids = _search(request, collection, query, query["results"])[2].ids
        if query["unit"] == Unit.POEMS:
            places = {poem: place for place, poem in enumerate(ids)}
            parts = PoemPart.objects.filter(poem__in=ids).values_list("poem", "page")
            pages = [page for _, page in sorted(parts, key=lambda part: places[part[0]])]
        pooled = set(project.pool.filter(page__in=pages).values_list("page", flat=True))
        return reply(FoundPages([page for page in dict.fromkeys(pages) if page in pooled]))


class HighlightsView(APIView):
    @endpoint(HighlightBoxes, query=HighlightQuery)
    def get(self, request: Request, page_id: int) -> Response:
        """Where a search's words are on a page."""
        page = page_for(signed_in(request), page_id)
        words = Highlighter.for_query(checked(HighlightQuery, request.query_params)["q"]).highlights(page.text)
        layout = page.with_layout()
        return reply(HighlightBoxes(highlight_boxes(layout, words)))


routes = [
    path("collections/<int:collection_id>/search/", SearchView.as_view()),
    path("collections/<int:collection_id>/search/pages/", FoundPagesView.as_view()),
    path("pages/<int:page_id>/lit/", HighlightsView.as_view()),
]
