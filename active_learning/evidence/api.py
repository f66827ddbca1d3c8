"""The evidence on a project's sources of suggestions, for its admins and researchers."""

from dataclasses import dataclass

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import suggesting_project
from active_learning.evidence.actions import update_shares
from active_learning.evidence.drawing import open_disagreements
from active_learning.evidence.effect import EffectReport, effect_report
from active_learning.evidence.plans import plan_of
from active_learning.evidence.reading import read_gold_pages
from active_learning.evidence.scores import SourceScores, source_scores
from active_learning.models import SuggestionPlan
from annotations.blindness.viewer import BlindQuery, Viewer
from annotations.core.access import MANAGERS, READERS
from annotations.models import Project
from api_base.views import checked, endpoint, reply, share_field, signed_in

_LARGEST_SHARE = 0.9  # the random sample must go on growing, and an experiment needs both its arms


class ScoresQuery(BlindQuery):
    measure = serializers.CharField(
        allow_blank=True, default="", help_text="The key of one of `measures`. By default, the first."
    )
    without = serializers.ListField(
        child=serializers.CharField(),
        default=list,
        help_text="The keys of sources to leave out, so that the others are compared on more pages.",
    )
    unaided = serializers.BooleanField(
        default=False, help_text="Use only pages that were labelled with none of the compared sources on screen."
    )


class ShareChanges(serializers.Serializer):
    disagreement_share = share_field(
        _LARGEST_SHARE, help_text="The share of pages that are chosen because sources disagree on them."
    )
    withheld_share = share_field(
        _LARGEST_SHARE, help_text="The share of pages that are left without suggestions, at random."
    )


@dataclass
class SharesInfo:
    disagreement_share: float
    withheld_share: float
    pages_in_disagreement: int  # that have been found, and have yet to be handed out


def _shares_info(project: Project) -> SharesInfo:
    return SharesInfo(
        disagreement_share=plan_of(project).disagreement_share,
        withheld_share=SuggestionPlan.of(project).withheld_share,
        pages_in_disagreement=open_disagreements(project).count(),
    )


class ScoresView(APIView):
    @endpoint(SourceScores, query=ScoresQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """Score every source of suggestions against the project's settled answers, on the same pages."""
        project = suggesting_project(request, project_id, READERS)
        query = checked(ScoresQuery, request.query_params)
        viewer = Viewer(project, signed_in(request), query["blind"])
        return reply(source_scores(viewer, query["measure"], query["without"], query["unaided"]))


class ReadGoldView(APIView):
    @endpoint()
    def post(self, request: Request, project_id: int) -> Response:
        """Have the sources read the settled pages, so that they can be scored. Language models are not asked."""
        read_gold_pages(suggesting_project(request, project_id, MANAGERS), signed_in(request))
        return reply()


class SharesView(APIView):
    @endpoint(SharesInfo)
    def get(self, request: Request, project_id: int) -> Response:
        """Get the shares of pages that are drawn by disagreement, and that are left without suggestions."""
        return reply(_shares_info(suggesting_project(request, project_id, READERS)))

    @endpoint(SharesInfo, body=ShareChanges)
    def patch(self, request: Request, project_id: int) -> Response:
        """Change the share of pages that are drawn by disagreement, or that are left without suggestions."""
        project = suggesting_project(request, project_id, MANAGERS)
        update_shares(project, **checked(ShareChanges, request.data, partial=True))
        return reply(_shares_info(project))


class EffectView(APIView):
    @endpoint(EffectReport)
    def get(self, request: Request, project_id: int) -> Response:
        """Compare speed and answers between pages with suggestions and those left without at random."""
        return reply(effect_report(suggesting_project(request, project_id, READERS)))


routes = [
    path("sources/scores/", ScoresView.as_view()),
    path("sources/read-gold/", ReadGoldView.as_view()),
    path("sources/plan/", SharesView.as_view()),
    path("sources/effect/", EffectView.as_view()),
]
