"""Agreement, and the pages behind each cell of its confusion matrix."""

import hashlib
import time
from dataclasses import dataclass
from typing import Any, cast

from django.core.cache import cache
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.agreement.overlap import Overlap
from annotations.agreement.report import AgreementReport, agreement_report
from annotations.blindness.viewer import BlindQuery, Viewer
from annotations.core.access import READERS, project_for
from annotations.core.kind_parts import Cell, Question
from annotations.core.replies import ItemInfo, item_infos
from annotations.core.snapshot import Snapshot
from api_base.views import checked, endpoint, reply, signed_in

_PAGES_AT_ONCE = 60
_SLOW_SECONDS = 3
_REST = 10  # a slow report stands for this many times as long as it took


class AgreementQuery(serializers.Serializer):
    people = serializers.ListField(child=serializers.CharField(), default=list, help_text="By default, everyone.")
    labels = serializers.ListField(child=serializers.CharField(), default=list, help_text="Of spans, by name.")
    merge = serializers.BooleanField(default=False, help_text="Treat the labels as one, and keep outermost spans.")


class ReportQuery(AgreementQuery):
    books = serializers.IntegerField(
        min_value=0, max_value=2**31, required=False, help_text="Rows for only so many, the largest first."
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
    hidden: int  # further pages, which `blind` keeps back


def _question(query: dict[str, Any]) -> Question:
    return Question(tuple(query["people"]), tuple(query["labels"]), query["merge"], query.get("books"))


def _remembered_report(snapshot: Snapshot, question: Question) -> AgreementReport:
    """The screen asks every few seconds. Mostly nothing has changed, and a slow report must not fill the server."""
    project = snapshot.project
    labels = [(each.name, each.positive, each.region, each.merged_into_id) for each in snapshot.labels.values()]
    people = list(project.memberships.values_list("user__username", "stand_in", "withdrawn"))
    asked = (project.pk, project.created_at, project.target, labels, people, question)
    key = "agreement/" + hashlib.sha256(repr(asked).encode()).hexdigest()
    now = (snapshot.last_annotation, snapshot.random_sample_end, project.answer_count)
    started = time.time()
    then, good_until, report = cache.get(key, (None, 0, None))
    if then != now and started > good_until:
        report = agreement_report(snapshot, question)
        seconds = time.time() - started
        cache.set(key, (now, started + _REST * seconds if seconds > _SLOW_SECONDS else 0, report), 3600)
    return cast(AgreementReport, report)


class AgreementView(APIView):
    @endpoint(AgreementReport, query=ReportQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """Among people who answered without seeing each other's answers."""
        snapshot = Snapshot.of(project_for(request, project_id, READERS))
        return reply(_remembered_report(snapshot, _question(checked(ReportQuery, request.query_params))))


class CellView(APIView):
    @endpoint(CellPages, query=CellQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """The pages that count in one cell of the confusion matrix."""
        project, query = project_for(request, project_id, READERS), checked(CellQuery, request.query_params)
        viewer = Viewer(project, signed_in(request), query["blind"])
        overlap = Overlap(Snapshot.of(project), _question(query))
        cell = Cell(query["first"], query["second"], query["edges_differ"])
        counts = {item.draw_id: list(overlap.cells(item)).count(cell) for item in overlap.items}
        in_cell = [draw for draw, count in counts.items() if count]
        hidden = set(viewer.hidden.values_list("pk", flat=True))
        found = [draw for draw in in_cell if draw not in hidden]
        shown = found[query["offset"] :][:_PAGES_AT_ONCE]
        viewer.note_seen(pk__in=shown)
        items = item_infos(project.draws.filter(pk__in=shown).select_related("page__book").defer("page__layout"))
        pages = [CellPage(**vars(items[draw]), count=counts[draw]) for draw in shown]
        return reply(CellPages(len(found), pages, hidden=len(in_cell) - len(found)))


routes = [
    path("agreement/", AgreementView.as_view()),
    path("agreement/pages/", CellView.as_view()),
]
