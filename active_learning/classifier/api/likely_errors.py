"""The labels that the model most doubts, for a second look."""

from dataclasses import dataclass

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import classifier_project
from active_learning.models import ModelVersion
from annotations.adjudication.page_outcomes import page_outcomes
from annotations.blindness.viewer import BlindQuery, Viewer
from annotations.core.access import READERS
from api_base.views import checked, endpoint, reply, signed_in
from corpus.api.library import PagingQuery
from corpus.models import Page
from corpus.replies import PageInfo, page_info
from measures.audit_plans import THRESHOLD


class DoubtQuery(PagingQuery, BlindQuery):
    pass


@dataclass
class Doubt:
    page: PageInfo
    positive: bool  # as labelled
    score: float  # from a model that never saw its book


@dataclass
class Doubts:
    model: int | None
    total: int
    doubts: list[Doubt]
    hidden: int  # further doubts, which `blind` keeps back


class DoubtsView(APIView):
    @endpoint(Doubts, query=DoubtQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """Most doubted first. A page leaves the list once it has been decided, either way."""
        project = classifier_project(request, project_id, READERS)
        query = checked(DoubtQuery, request.query_params)
        viewer = Viewer(project, signed_in(request), query["blind"])
        model = ModelVersion.current(project)
        decided = set(project.draws.filter(gold__isnull=False).values_list("page", flat=True))
        scores = {int(page): score for page, score in model.fair_scores.items()} if model else {}
        doubted = sorted(
            (-abs(scores[each.page_id] - each.positive), each.page_id, each.positive)
            for each in page_outcomes(project)
            if each.positive is not None and each.page_id in scores and each.page_id not in decided
            if (scores[each.page_id] >= THRESHOLD) != each.positive
        )
        hidden = set(viewer.hidden.values_list("page", flat=True))
        found = [(page, positive) for _, page, positive in doubted if page not in hidden]
        shown = dict(found[query["offset"] :][: query["limit"]])
        viewer.note_seen(page__in=shown)
        pages = Page.objects.select_related("book").defer("layout").in_bulk(shown)
        doubts = [Doubt(page_info(pages[page]), positive, scores[page]) for page, positive in shown.items()]
        return reply(Doubts(model.number if model and scores else None, len(found), doubts, len(doubted) - len(found)))


routes = [
    path("doubts/", DoubtsView.as_view()),
]
