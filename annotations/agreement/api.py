"""The routes for the agreement report, and for the pages behind each cell of its confusion matrix."""

import hashlib
import time
from dataclasses import dataclass
from typing import Any, cast

from django.core.cache import cache
from django.db.models import Max
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.agreement.overlap import Overlap
from annotations.agreement.report import AgreementReport, agreement_report
from annotations.blindness.viewer import BlindQuery, Viewer
from annotations.core.access import READERS, project_for
from annotations.core.kind_parts import AgreementOptions, Cell
from annotations.core.replies import ItemInfo, item_infos
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import kind_of
from api_base.views import checked, endpoint, reply, signed_in
from corpus.models import TextVersion

_PAGES_AT_ONCE = 60
_SLOW_SECONDS = 3
_REUSE_FACTOR = 10
_CACHE_SECONDS = 3600


class AgreementQuery(serializers.Serializer):
    people = serializers.ListField(
        child=serializers.CharField(),
        default=list,
        help_text="The names of the people to compare. By default, everyone.",
    )
    labels = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="The names of the span labels to compare."
    )
    merge = serializers.BooleanField(
        default=False, help_text="Treat those labels as one, and keep only the outermost spans."
    )


class ReportQuery(AgreementQuery):
    books = serializers.IntegerField(
        min_value=0, max_value=2**31, required=False, help_text="Give rows for only this many books, the largest first."
    )


class CellQuery(AgreementQuery, BlindQuery):
    first = serializers.CharField(allow_blank=True, default="")
    second = serializers.CharField(allow_blank=True, default="")
    edges_differ = serializers.BooleanField(default=False)
    offset = serializers.IntegerField(min_value=0, max_value=2**31, default=0)


@dataclass
class CellPage(ItemInfo):
    count: int


@dataclass
class CellPages:
    total: int
    pages: list[CellPage]
    hidden: int  # further pages, which `blind` hides


def _options(query: dict[str, Any]) -> AgreementOptions:
    return AgreementOptions(tuple(query["people"]), tuple(query["labels"]), query["merge"], query.get("books"))


def _cached_report(snapshot: Snapshot, options: AgreementOptions) -> AgreementReport:
    """Reuse the last report if no answer has changed, since the screen asks every few seconds.

    A slow report is reused even if answers have changed: one that took 4 s is reused for 40 s.
    """
    project = snapshot.project
    labels = [(each.name, each.positive, each.region, each.merged_into_id) for each in snapshot.labels.values()]
    people = list(project.memberships.values_list("user__username", "stand_in", "withdrawn", "set_aside_at"))
    asked = (project.pk, project.created_at, project.target, labels, people, options)
    key = "agreement-report/" + hashlib.sha256(repr(asked).encode()).hexdigest()
    last_correction = TextVersion.objects.aggregate(last=Max("pk"))["last"]
    state: tuple[object, ...] = (
        snapshot.last_annotation,
        snapshot.random_sample_end,
        project.answer_count,
        last_correction,
    )
    if kind_of(project).answers.takes_spans:  # merging or splitting entities rewrites answers
        state += (project.entities.aggregate(last=Max("changed_at"))["last"],)
    started = time.time()
    cached_state, reuse_until, report = cache.get(key, (None, 0, None))
    if cached_state != state and started > reuse_until:
        report = agreement_report(snapshot, options)
        seconds = time.time() - started
        reuse_until = started + _REUSE_FACTOR * seconds if seconds > _SLOW_SECONDS else 0
        cache.set(key, (state, reuse_until, report), _CACHE_SECONDS)
    return cast(AgreementReport, report)


class AgreementView(APIView):
    @endpoint(AgreementReport, query=ReportQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """Measure how far annotators agree. Only answers given without seeing anyone else's are compared."""
        snapshot = Snapshot.of(project_for(request, project_id, READERS))
        query = checked(ReportQuery, request.query_params)
        return reply(_cached_report(snapshot, _options(query)))


class CellView(APIView):
    @endpoint(CellPages, query=CellQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """List the pages that are counted in one cell of the confusion matrix."""
        project = project_for(request, project_id, READERS)
        query = checked(CellQuery, request.query_params)
        viewer = Viewer(project, signed_in(request), query["blind"])
        overlap = Overlap(Snapshot.of(project), _options(query))
        cell = Cell(query["first"], query["second"], query["edges_differ"])
        counts = {item.draw_id: list(overlap.cells(item)).count(cell) for item in overlap.items}
        in_cell = [draw for draw, count in counts.items() if count]
        hidden = set(viewer.hidden.values_list("pk", flat=True))
        found = [draw for draw in in_cell if draw not in hidden]
        shown = found[query["offset"] :][:_PAGES_AT_ONCE]
        viewer.note_seen(pk__in=shown)
        draws = project.draws.filter(pk__in=shown).select_related("page__book").defer("page__layout")
        items = item_infos(project, draws)
        pages = [CellPage(**vars(items[draw]), count=counts[draw]) for draw in shown]
        return reply(CellPages(len(found), pages, hidden=len(in_cell) - len(found)))


routes = [
    path("agreement/", AgreementView.as_view()),
    path("agreement/pages/", CellView.as_view()),
]
