"""The routes that use a relevance project's judgments: to score runs, and to label pages."""

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.core.access import MANAGERS, READERS, project_for
from annotations.models import Label
from api_base.views import checked, endpoint, id_field, reply, signed_in
from task_kinds.relevance.api.access import relevance_project
from task_kinds.relevance.flow_back import FlowBackResult, flow_back
from task_kinds.relevance.grades import Grading
from task_kinds.relevance.leaderboard import MEASURES, Leaderboard, leaderboard


class LeaderboardQuery(serializers.Serializer):
    grading = serializers.ChoiceField(
        list(Grading), default=Grading.LOWEST, help_text="Which grade counts where judges differ."
    )
    relevant_from = serializers.ChoiceField(
        [1, 2], default=1, help_text="The lowest grade that counts as relevant: 1 is maybe, and 2 is definitely."
    )
    measure = serializers.ChoiceField(
        MEASURES, default="AP", help_text="The measure by which runs are sorted and tested."
    )
    baseline = serializers.CharField(
        max_length=100,
        allow_blank=True,
        default="",
        help_text="The name of the run that the others are tested against. By default, the best.",
    )


class PageLabel(serializers.Serializer):
    label = id_field(help_text="The id of a label in a page project.")  # type: ignore[assignment]


class LeaderboardView(APIView):
    @endpoint(Leaderboard, query=LeaderboardQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """Score each run against the judgments so far."""
        project = relevance_project(request, project_id, READERS)
        return reply(leaderboard(project, **checked(LeaderboardQuery, request.query_params)))


class FlowBackView(APIView):
    @endpoint(FlowBackResult, body=PageLabel)
    def post(self, request: Request, project_id: int) -> Response:
        """Give a page project's label to the pages whose verse was all judged not to be poetry."""
        project = relevance_project(request, project_id, MANAGERS)
        label = get_object_or_404(Label, pk=checked(PageLabel, request.data)["label"])
        project_for(request, label.project_id, MANAGERS)
        return reply(flow_back(project, label, signed_in(request)))


routes = [
    path("leaderboard/", LeaderboardView.as_view()),
    path("flow-back/", FlowBackView.as_view()),
]
