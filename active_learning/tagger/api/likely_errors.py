"""Spans that are likely to be wrong, for someone to check."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import tagger_project
from active_learning.models import LikelySpanError
from active_learning.project_jobs import latest_jobs, request_job
from active_learning.tagger.job_kinds import find_likely_span_errors
from annotations.blindness.viewer import BlindQuery, Viewer
from annotations.core.access import MANAGERS, READERS
from annotations.models import Gold, Project
from api_base.views import checked, endpoint, id_field, reply, signed_in
from corpus.api.library import PagingQuery
from corpus.replies import PageInfo, page_info
from formats.mentions import Excerpt, excerpt
from jobs.replies import JobInfo


class LikelyErrorQuery(PagingQuery, BlindQuery):
    page = id_field(required=False, help_text="List only those on the page with this id.")


@dataclass
class SpanInContext:
    start: int
    end: int
    label: int
    text: Excerpt


@dataclass
class LikelySpanErrorInfo:
    id: int
    page: PageInfo
    given: SpanInContext | None  # null where a span seems to be missing
    proposed: SpanInContext | None  # null where there should be none
    witness: str  # the evidence: folds if a model disagrees, or names if a name is labelled two ways
    strength: float


@dataclass
class LikelySpanErrors:
    total: int
    doubts: list[LikelySpanErrorInfo]
    jobs: list[JobInfo]
    hidden: int  # how many more there are, which `blind` hides


def _info(error: LikelySpanError, merged: dict[int, int]) -> LikelySpanErrorInfo:
    def in_context(span: list[int] | None) -> SpanInContext | None:
        if not span:
            return None
        start, end, label = span
        return SpanInContext(start, end, merged.get(label) or label, excerpt(error.page.text, start, end))

    return LikelySpanErrorInfo(
        id=error.pk,
        page=page_info(error.page),
        given=in_context(error.given),
        proposed=in_context(error.proposed),
        witness=error.evidence,
        strength=error.strength,
    )


def _open_errors(project: Project) -> QuerySet[LikelySpanError]:
    """Leaves out those that were dismissed, whose page has been decided since, or that involve an archived label."""
    decided_since = Gold.objects.filter(
        draw__project=project, draw__page=OuterRef("page"), created_at__gt=OuterRef("created_at")
    )
    errors = project.likely_span_errors.filter(~Exists(decided_since), dismissed=False)
    archived = set(project.labels.filter(archived=True, merged_into=None).values_list("pk", flat=True))
    if not archived:
        return errors
    obsolete = []
    for pk, given, proposed in errors.values_list("pk", "given", "proposed"):
        if any(label in archived for _, _, label in filter(None, (given, proposed))):
            obsolete.append(pk)
    return errors.exclude(pk__in=obsolete)


class LikelySpanErrorsView(APIView):
    @endpoint(LikelySpanErrors, query=LikelyErrorQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """List the spans that are likely to be wrong, likeliest first. A page leaves the list once it is decided."""
        project = tagger_project(request, project_id, READERS)
        query = checked(LikelyErrorQuery, request.query_params)
        errors = _open_errors(project)
        if "page" in query:
            errors = errors.filter(page=query["page"])
        viewer = Viewer(project, signed_in(request), query["blind"])
        is_hidden = Exists(viewer.hidden.filter(page=OuterRef("page")))
        hidden = errors.filter(is_hidden).count()
        visible = errors.filter(~is_hidden)
        in_order = visible.select_related("page__book").defer("page__layout").order_by("-strength", "pk")
        merged = dict(project.labels.values_list("pk", "merged_into"))
        shown = [_info(error, merged) for error in in_order[query["offset"] :][: query["limit"]]]
        viewer.note_seen(page__in=[error.page.id for error in shown])
        return reply(LikelySpanErrors(visible.count(), shown, latest_jobs(project, find_likely_span_errors), hidden))

    @endpoint()
    def post(self, request: Request, project_id: int) -> Response:
        """Look for likely errors again. A worker trains three models to do so."""
        request_job(find_likely_span_errors, tagger_project(request, project_id, MANAGERS))
        return reply()


class DismissView(APIView):
    @endpoint()
    def post(self, request: Request, project_id: int, doubt_id: int) -> Response:
        """Say that the label is right as it is, so that it is not listed again."""
        error = get_object_or_404(tagger_project(request, project_id, MANAGERS).likely_span_errors, pk=doubt_id)
        LikelySpanError.objects.filter(pk=error.pk).update(dismissed=True)
        return reply()


routes = [
    path("entities/doubts/", LikelySpanErrorsView.as_view()),
    path("entities/doubts/<int:doubt_id>/dismiss/", DismissView.as_view()),
]
