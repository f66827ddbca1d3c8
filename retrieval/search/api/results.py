"""Searching a collection."""

import textwrap
from dataclasses import dataclass
from typing import Any

from django.db.models import Q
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
from corpus.matching import matching, phrases_in
from corpus.models import Collection
from poems.access import searchable_collection, visible_poems
from poems.api import HighlightQuery
from poems.models import PoemPart
from retrieval.indexes.documents import current_ids, rows_of
from retrieval.indexes.job_kinds import ensure_index, request_encoder
from retrieval.models import Unit
from retrieval.ranking import RANKERS
from retrieval.ranking.expansion import DOCUMENTS, TERMS
from retrieval.search.excerpts import highlighter_with_expansion
from retrieval.search.hits import Hit, count_copies, page_hits, poem_hits
from retrieval.search.searching import Method, Results, Searcher, ensure_source_index

MOST_RESULTS = 1000


class MethodFields(serializers.Serializer):
    ranker = serializers.ChoiceField(
        list(RANKERS), allow_blank=True, default="", help_text="The default is the best ranker that can be used."
    )
    documents = serializers.ChoiceField(
        DOCUMENTS, default=Method.documents, help_text="How many of the best results are used to expand the query."
    )
    terms = serializers.ChoiceField(TERMS, default=Method.terms, help_text="How many words expansion adds.")
    source = id_field(  # type: ignore[assignment]
        allow_null=True,
        default=None,
        help_text="The id of another collection whose pages are used to expand the query.",
    )


class SearchQuery(MethodFields):
    q = serializers.CharField(max_length=500, allow_blank=True, default="", help_text="The words to search for.")
    like = id_field(required=False, help_text="The id of a result. The search then finds more like it, and needs no q.")
    unit = serializers.ChoiceField(
        Unit.choices, default=Unit.POEMS, help_text="Whether to search poems or whole pages."
    )
    book = serializers.CharField(
        max_length=200, allow_blank=True, default="", help_text="Words in the book's title or identifier."
    )
    author = serializers.CharField(
        max_length=200, allow_blank=True, default="", help_text="Words in the name of the book's author."
    )
    from_year = serializers.IntegerField(min_value=0, max_value=9999, required=False)
    to_year = serializers.IntegerField(min_value=0, max_value=9999, required=False)


class ResultsQuery(SearchQuery):
    offset = serializers.IntegerField(min_value=0, max_value=MOST_RESULTS, default=0)
    limit = serializers.IntegerField(min_value=1, max_value=100, default=10)


class BestResults(SearchQuery):
    results = serializers.IntegerField(
        min_value=1, max_value=MOST_RESULTS, default=100, help_text="How many of the best results to take."
    )


class PagesQuery(BestResults):
    project = id_field(help_text="Only pages of the project with this id are listed.")


@dataclass
class Hits:
    ranker: str
    hits: list[Hit]
    more: bool
    words_found: bool  # the collection has a word of the query
    unsearched: list[str]  # the query's stop words
    phrase: bool  # the query has only stop words, so it was matched word for word, and the hits are not ranked
    like: str  # the opening words of the result that `like` named


@dataclass
class FoundPages:
    page_ids: list[int]


@dataclass
class HighlightBoxes:
    boxes: list[list[int]]


def method_from(request: Request, fields: dict[str, Any], searcher: Searcher) -> Method:
    method = searcher.resolve(Method(fields["ranker"], fields["documents"], fields["terms"], fields["source"]))
    if method.source:
        searchable_collection(request, method.source)
    ensure_source_index(searcher, method)
    return method


def _books(collection: Collection, query: dict[str, Any]) -> list[int] | None:
    wanted = matching(query["book"], "title", "identifier") & matching(query["author"].replace(",", " "), "creator")
    if "from_year" in query:
        wanted &= Q(year__gte=query["from_year"])
    if "to_year" in query:
        wanted &= Q(year__lte=query["to_year"])
    return list(collection.books.filter(wanted).values_list("pk", flat=True)) if wanted else None


def _is_phrase(query: dict[str, Any], searcher: Searcher) -> bool:
    """A query of stop words alone, such as “to be or not to be”, gives a ranker nothing to rank by."""
    return "like" not in query and searcher.read(query["q"]).has_only_stop_words


def _refuse_a_judged_query(request: Request, searcher: Searcher, text: str) -> None:
    judged = queries_judged_by(signed_in(request), searcher.stored.collection_id).values_list("text", flat=True)
    terms = searcher.read(text).terms.keys()
    if any(terms & searcher.read(each).terms.keys() for each in judged):
        raise PermissionDenied(
            "You are judging a query that has one of these words. Its ranking is hidden from you, so that it cannot "
            "sway your grades. Search for other words."
        )


def run_search(
    request: Request, collection: Collection, query: dict[str, Any], most: int
) -> tuple[Searcher, Method, Results]:
    if not (query["q"] or "like" in query):
        raise Refusal("Give some words to search for.")
    if query.get("from_year", 0) > query.get("to_year", 9999):
        raise Refusal("The first year is after the last.")
    request_encoder()
    searcher = Searcher(ensure_index(collection.pk, query["unit"]))
    _refuse_a_judged_query(request, searcher, query["q"])
    method = method_from(request, query, searcher)
    books = _books(collection, query)
    if "like" in query:
        return searcher, method, searcher.like(query["like"], method, most, books)
    if _is_phrase(query, searcher):
        return searcher, method, searcher.phrase(query["q"], most, books)
    return searcher, method, searcher.search(query["q"], method, most, books)


def _highlighter(query: dict[str, Any], searcher: Searcher, found: Results) -> Highlighter:
    if "like" in query:
        return highlighter_with_expansion({}, found.terms)
    if _is_phrase(query, searcher):
        return Highlighter((), phrases=phrases_in(query["q"]) or [query["q"]])
    return highlighter_with_expansion(found.terms, found.expanded_terms)


def opening_words(query: dict[str, Any]) -> str:
    if "like" not in query:
        return ""
    current = current_ids(query["unit"], [query["like"]]).values()
    words = rows_of(query["unit"]).filter(pk__in=current).values_list("words", flat=True).first() or ""
    return textwrap.shorten(words[:200], 60, placeholder="…")


def _pages_of_poems(poem_ids: list[int]) -> list[int]:
    places = {poem: place for place, poem in enumerate(poem_ids)}
    parts = PoemPart.objects.filter(poem__in=poem_ids).values_list("poem", "page")
    return [page for _, page in sorted(parts, key=lambda part: places[part[0]])]


class SearchView(APIView):
    @endpoint(Hits, query=ResultsQuery)
    def get(self, request: Request, collection_id: int) -> Response:
        """Search a collection. A reprinted poem is listed once. The reply is 409 until the index has been built."""
        collection = searchable_collection(request, collection_id)
        query = checked(ResultsQuery, request.query_params)
        end = min(MOST_RESULTS, query["offset"] + query["limit"])
        searcher, method, found = run_search(request, collection, query, end + 1)
        shown = slice(query["offset"], end)
        scores = dict(zip(found.ids[shown], found.scores[found.rows[shown]].tolist(), strict=True))
        highlighter = _highlighter(query, searcher, found)
        if query["unit"] == Unit.POEMS:
            hits = poem_hits(collection_id, visible_poems(signed_in(request)), scores, highlighter)
        else:
            hits = page_hits(count_copies(searcher.space, found), scores, highlighter)
        phrase = _is_phrase(query, searcher)
        documents_by_term, _ = searcher.space.index.frequencies(list(found.terms))
        return reply(
            Hits(
                ranker=method.ranker,
                hits=list(hits),
                more=end < min(len(found.ids), MOST_RESULTS),
                words_found=bool(found.ids if phrase else documents_by_term.any()),
                unsearched=[] if phrase else searcher.read(query["q"]).unsearched,
                phrase=phrase,
                like=opening_words(query),
            )
        )


class FoundPagesView(APIView):
    @endpoint(FoundPages, query=PagesQuery)
    def get(self, request: Request, collection_id: int) -> Response:
        """List the pages of the best results, ready to be used as the `page_ids` of a new batch."""
        collection = searchable_collection(request, collection_id)
        query = checked(PagesQuery, request.query_params)
        project = project_for(request, query["project"], MANAGERS)
        if not asks_about_pages(project):
            raise Refusal("A judging project gets its documents by pooling. Add the search as one of its queries.")
        _, _, found = run_search(request, collection, query, query["results"])
        pages = _pages_of_poems(found.ids) if query["unit"] == Unit.POEMS else found.ids
        pooled = set(project.pool.filter(page__in=pages).values_list("page", flat=True))
        return reply(FoundPages([page for page in dict.fromkeys(pages) if page in pooled]))


class HighlightsView(APIView):
    @endpoint(HighlightBoxes, query=HighlightQuery)
    def get(self, request: Request, page_id: int) -> Response:
        """Get the boxes around a query's words on a page."""
        page = page_for(signed_in(request), page_id)
        highlighter = Highlighter.for_query(checked(HighlightQuery, request.query_params)["q"], page.book.read_as)
        words = highlighter.highlights(page.text, page.book.read_as)
        layout = page.with_layout()
        return reply(HighlightBoxes(highlight_boxes(layout, words)))


routes = [
    path("collections/<int:collection_id>/search/", SearchView.as_view()),
    path("collections/<int:collection_id>/search/pages/", FoundPagesView.as_view()),
    path("pages/<int:page_id>/lit/", HighlightsView.as_view()),
]
