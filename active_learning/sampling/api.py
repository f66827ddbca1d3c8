"""The plan by which a project's pages are chosen."""

from dataclasses import dataclass

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.models import SamplingPlan
from active_learning.sampling.actions import update_plan
from annotations.core.access import MANAGERS, READERS, project_for
from annotations.models import Project
from api_base.views import checked, endpoint, reply, share_field


class PlanChanges(serializers.Serializer):
    weights = serializers.DictField(
        child=share_field(1000), help_text="Each strategy's weight, by its name. One that is left out gets 0."
    )
    terms = serializers.CharField(max_length=500, help_text="The words that the metadata and text strategies look for.")
    unseen_books_only = serializers.BooleanField(
        help_text="Whether the model chooses only from books that no page has been drawn from."
    )
    retrain_every = serializers.IntegerField(
        min_value=1, max_value=100_000, help_text="How many new answers start a training."
    )


@dataclass
class PlanInfo:
    weights: dict[str, float]
    terms: str
    unseen_books_only: bool
    retrain_every: int


def _plan_info(project: Project) -> PlanInfo:
    plan = SamplingPlan.of(project)
    return PlanInfo(plan.weights, plan.terms, plan.unseen_books_only, plan.retrain_every)


class PlanView(APIView):
    @endpoint(PlanInfo)
    def get(self, request: Request, project_id: int) -> Response:
        """Get the mix of strategies that chooses pages, and how often the model retrains."""
        return reply(_plan_info(project_for(request, project_id, READERS)))

    @endpoint(PlanInfo, body=PlanChanges)
    def patch(self, request: Request, project_id: int) -> Response:
        """Change the mix of strategies, or how often the model retrains."""
        project = project_for(request, project_id, MANAGERS)
        update_plan(project, **checked(PlanChanges, request.data, partial=True))
        return reply(_plan_info(project))


routes = [
    path("sampling/", PlanView.as_view()),
]
