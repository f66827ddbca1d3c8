"""Page labels that the model thinks are wrong, for someone to check."""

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
from annotations.models import Project
from api_base.views import checked, endpoint, reply, signed_in
from corpus.api.library import PagingQuery
from corpus.models import Page
from corpus.replies import PageInfo, page_info
from measures.audit_plans import THRESHOLD


class LikelyErrorQuery(PagingQuery, BlindQuery):
    pass


@dataclass
class LikelyPageError:
    page: PageInfo
    positive: bool  # as labelled
    score: float  # from a model that never saw its book


@dataclass
class LikelyPageErrors:
    model: int | None
    total: int
    doubts: list[LikelyPageError]
    hidden: int  # how many more there are, which `blind` hides


def _disagreements(project: Project, scores: dict[int, float]) -> list[tuple[int, bool]]:
    """The undecided pages whose label the model disagrees with, and whether it is positive. The surest come first."""
    decided = set(project.draws.filter(gold__isnull=False).values_list("page", flat=True))
    found = []
    for outcome in page_outcomes(project):
        page = outcome.page_id
        if outcome.positive is None or page not in scores or page in decided:
            continue
        if (scores[page] >= THRESHOLD) != outcome.positive:
            gap = 1 - scores[page] if outcome.positive else scores[page]
            found.append((-gap, page, outcome.positive))
    return [(page, positive) for _, page, positive in sorted(found)]


class LikelyErrorsView(APIView):
    @endpoint(LikelyPageErrors, query=LikelyErrorQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """List the labels that the model thinks are wrong, likeliest first. Pages with a gold label are left out."""
        project = classifier_project(request, project_id, READERS)
        query = checked(LikelyErrorQuery, request.query_params)
        viewer = Viewer(project, signed_in(request), query["blind"])
        model = ModelVersion.current(project)
        scores = {int(page): score for page, score in model.fair_scores.items()} if model else {}
        found = _disagreements(project, scores)
        hidden = set(viewer.hidden.values_list("page", flat=True))
        visible = [(page, positive) for page, positive in found if page not in hidden]
        shown = dict(visible[query["offset"] :][: query["limit"]])
        viewer.note_seen(page__in=shown)
        pages = Page.objects.select_related("book").defer("layout").in_bulk(shown)
        errors = [LikelyPageError(page_info(pages[page]), positive, scores[page]) for page, positive in shown.items()]
        return reply(
            LikelyPageErrors(
                model=model.number if model and scores else None,
                total=len(visible),
                doubts=errors,
                hidden=len(found) - len(visible),
            )
        )


routes = [
    path("doubts/", LikelyErrorsView.as_view()),
]
