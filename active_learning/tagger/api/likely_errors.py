"""Spans that are likely to be wrong, for a second look."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import tagger_project
from active_learning.models import SpanDoubt
from active_learning.project_jobs import latest_jobs, request_job
from active_learning.tagger.job_kinds import doubt_spans
from annotations.blindness.viewer import BlindQuery, Viewer
from annotations.core.access import MANAGERS, READERS
from annotations.models import Gold
from api_base.views import checked, endpoint, id_field, reply, signed_in
from corpus.api.library import PagingQuery
from corpus.replies import PageInfo, page_info
from formats.mentions import Excerpt, excerpt
from jobs.replies import JobInfo


class SpanDoubtQuery(PagingQuery, BlindQuery):
    page = id_field(required=False)


@dataclass
class DoubtedSpan:
    start: int
    end: int
    label: int
    text: Excerpt


@dataclass
class SpanDoubtInfo:
    id: int
    page: PageInfo
    given: DoubtedSpan | None  # null where a span seems to be missing
    proposed: DoubtedSpan | None  # null where there should be none
    witness: str  # folds, or names for one labelled two ways
    strength: float


@dataclass
class SpanDoubts:
    total: int
    doubts: list[SpanDoubtInfo]
    jobs: list[JobInfo]
    hidden: int  # further doubts, which `blind` keeps back


def _info(doubt: SpanDoubt, merged: dict[int, int]) -> SpanDoubtInfo:
    def span(start: int, end: int, label: int) -> DoubtedSpan:
        return DoubtedSpan(start, end, merged.get(label) or label, excerpt(doubt.page.text, start, end))

    given, proposed = (span(*each) if each else None for each in (doubt.given, doubt.proposed))
    return SpanDoubtInfo(doubt.pk, page_info(doubt.page), given, proposed, doubt.witness, doubt.strength)


class SpanDoubtsView(APIView):
    @endpoint(SpanDoubts, query=SpanDoubtQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """The strongest first. A page's doubts leave the list once it has been decided, either way."""
        project, query = tagger_project(request, project_id, READERS), checked(SpanDoubtQuery, request.query_params)
        decided = Gold.objects.filter(draw__project=project, draw__page=OuterRef("page"))
        doubts = project.span_doubts.filter(
            ~Exists(decided.filter(created_at__gt=OuterRef("created_at"))), dismissed=False
        )
        if archived := set(project.labels.filter(archived=True, merged_into=None).values_list("pk", flat=True)):
            spans = doubts.values_list("pk", "given", "proposed")
            doubts = doubts.exclude(pk__in=[pk for pk, *both in spans if any(s and s[2] in archived for s in both)])
        if "page" in query:
            doubts = doubts.filter(page=query["page"])
        viewer = Viewer(project, signed_in(request), query["blind"])
        is_hidden = Exists(viewer.hidden.filter(page=OuterRef("page")))
        hidden = doubts.filter(is_hidden).count()
        doubts = doubts.filter(~is_hidden)
        in_order = doubts.select_related("page__book").defer("page__layout").order_by("-strength", "pk")
        merged = dict(project.labels.values_list("pk", "merged_into"))
        shown = [_info(doubt, merged) for doubt in in_order[query["offset"] :][: query["limit"]]]
        viewer.note_seen(page__in=[doubt.page.id for doubt in shown])
        return reply(SpanDoubts(doubts.count(), shown, latest_jobs(project, doubt_spans), hidden))

    @endpoint()
    def post(self, request: Request, project_id: int) -> Response:
        """Look afresh. It trains three models."""
        request_job(doubt_spans, tagger_project(request, project_id, MANAGERS))
        return reply()


class DismissDoubtView(APIView):
    @endpoint()
    def post(self, request: Request, project_id: int, doubt_id: int) -> Response:
        """The label is right as it is, and is not doubted again."""
        doubt = get_object_or_404(tagger_project(request, project_id, MANAGERS).span_doubts, pk=doubt_id)
        SpanDoubt.objects.filter(pk=doubt.pk).update(dismissed=True)
        return reply()


routes = [
    path("entities/doubts/", SpanDoubtsView.as_view()),
    path("entities/doubts/<int:doubt_id>/dismiss/", DismissDoubtView.as_view()),
]
