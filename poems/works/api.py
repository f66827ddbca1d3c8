"""Browsing, comparing, joining, splitting and exporting works."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.blindness.hidden_results import collections_with_results
from api_base.refusals import Refusal
from api_base.views import FileView, checked, download, endpoint, id_field, reply, signed_in
from corpus.api.library import PagingQuery
from corpus.models import Book
from poems.access import searchable_collection, visible_poems
from poems.filters import PoemFilter
from poems.models import Poem
from poems.works.deciding import join_works, split_work, undo_decision, visible_work
from poems.works.differences import MOST_PAIRS_OF_LINES, Ignoring, LinePair, compare_texts
from poems.works.export import WORK_EXPORTS
from poems.works.listing import ORDERS, printings_of_works, ranked_works, works_in
from poems.works.replies import WorkInfo, WorkSummary, work_info, work_summary


class WorkFilter(PoemFilter):
    collection = id_field(required=False, help_text="Only works that are printed in the collection with this id.")
    everywhere = serializers.BooleanField(
        default=False, help_text="Count their printings in every collection that you may see, not only in that one."
    )
    min_books = serializers.IntegerField(
        default=1, min_value=1, max_value=10**6, help_text="Only works that are printed in at least so many books."
    )
    order = serializers.ChoiceField(
        list(ORDERS),
        default="books",
        help_text="Put first those in the most books, those printed earliest or latest, or those longest in print.",
    )


class WorkQuery(WorkFilter, PagingQuery):
    pass


class ComparisonQuery(serializers.Serializer):
    ignore_case = serializers.BooleanField(default=False, help_text="Capital letters make no difference.")
    ignore_punctuation = serializers.BooleanField(default=False, help_text="Punctuation makes no difference.")


class JoinWorks(serializers.Serializer):
    work = id_field(help_text="The id of the work whose printings are to join this one.")


class SplitWork(serializers.Serializer):
    poems = serializers.ListField(
        child=id_field(), min_length=1, max_length=10_000, help_text="The ids of the poems that make the new work."
    )


@dataclass
class Works:
    total: int
    works: list[WorkSummary]
    uncompared: int  # books whose poems have yet to be found, or compared with the others


@dataclass
class ComparedPrintings:
    lines: list[LinePair]


def _printings(request: Request, query: dict[str, Any]) -> QuerySet[Poem]:
    visible = visible_poems(signed_in(request))
    if "collection" not in query:
        return printings_of_works(visible, visible, query, visible)
    own = Poem.objects.filter(book__collection=searchable_collection(request, query["collection"]))
    return printings_of_works(own, visible if query["everywhere"] else own, query, visible)


def _work_reply(request: Request, work_id: int) -> Response:
    user = signed_in(request)
    return reply(work_info(visible_work(user, work_id), user))


class WorksView(APIView):
    @endpoint(Works, query=WorkQuery)
    def get(self, request: Request) -> Response:
        """List the works that have a printing which passes the filters. The years also limit what is counted."""
        query = checked(WorkQuery, request.query_params)
        printings = _printings(request, query)
        ranked = ranked_works(printings, query["order"])
        shown = works_in(printings, ranked[query["offset"] : query["offset"] + query["limit"]])
        books = Book.objects.filter(collection__in=collections_with_results(signed_in(request)))
        if "collection" in query:
            books = books.filter(collection=query["collection"])
        return reply(
            Works(
                total=printings.values("work").distinct().count(),
                works=[work_summary(work) for work in shown],
                uncompared=books.exclude(finding__clustered=True).count(),
            )
        )


class WorkView(APIView):
    @endpoint(WorkInfo)
    def get(self, request: Request, work_id: int) -> Response:
        """Get a work, with the printings that you may see. The id of a work that has joined another gives that one."""
        return _work_reply(request, work_id)


class JoinWorksView(APIView):
    @endpoint(WorkInfo, body=JoinWorks)
    def post(self, request: Request, work_id: int) -> Response:
        """Move another work's printings into this one."""
        work = visible_work(signed_in(request), work_id)
        other = checked(JoinWorks, request.data)["work"]
        return _work_reply(request, join_works(work.id, other, signed_in(request)))


class SplitWorkView(APIView):
    @endpoint(WorkInfo, body=SplitWork)
    def post(self, request: Request, work_id: int) -> Response:
        """Make a new work of some of this one's printings. The reply is what remains of this one."""
        work = visible_work(signed_in(request), work_id)
        poems = set(checked(SplitWork, request.data)["poems"])
        return _work_reply(request, split_work(work.id, poems, signed_in(request)))


class UndoWorkDecisionView(APIView):
    @endpoint()
    def post(self, request: Request, decision_id: int) -> Response:
        """Undo a join or a split. Later ones stay in force."""
        undo_decision(decision_id, signed_in(request))
        return reply()


class PrintingComparisonView(APIView):
    @endpoint(ComparedPrintings, query=ComparisonQuery)
    def get(self, request: Request, poem_id: int, other_poem_id: int) -> Response:
        """Pair the lines of two poems, and mark the words in which they differ. The first is on the left."""
        query = checked(ComparisonQuery, request.query_params)
        visible = visible_poems(signed_in(request))
        left = get_object_or_404(visible, pk=poem_id).text
        right = get_object_or_404(visible, pk=other_poem_id).text
        if left.count("\n") * right.count("\n") > MOST_PAIRS_OF_LINES:
            raise Refusal("These printings are too long to be set side by side.")
        ignoring = Ignoring(case=query["ignore_case"], punctuation=query["ignore_punctuation"])
        return reply(ComparedPrintings(compare_texts(left, right, ignoring)))


class WorkExportView(FileView):
    @extend_schema(
        parameters=[WorkFilter, OpenApiParameter("name", location=OpenApiParameter.PATH, enum=list(WORK_EXPORTS))],
        responses={(200, "application/octet-stream"): bytes},
    )
    def get(self, request: Request, name: str) -> StreamingHttpResponse:
        """Download one row for each work, as `works.jsonl` or `works.csv`. It takes the filters of the list."""
        query = checked(WorkFilter, request.query_params)
        printings = _printings(request, query)
        if name not in WORK_EXPORTS:
            raise Http404
        return download(WORK_EXPORTS[name](printings, query["order"]), name)


routes = [
    path("works/", WorksView.as_view()),
    path("works/comparison/<int:poem_id>/<int:other_poem_id>/", PrintingComparisonView.as_view()),
    path("works/export/<str:name>", WorkExportView.as_view()),
    path("works/decisions/<int:decision_id>/undo/", UndoWorkDecisionView.as_view()),
    path("works/<int:work_id>/", WorkView.as_view()),
    path("works/<int:work_id>/join/", JoinWorksView.as_view()),
    path("works/<int:work_id>/split/", SplitWorkView.as_view()),
]
