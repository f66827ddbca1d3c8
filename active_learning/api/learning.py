"""The sampling plan and the state of learning, for admins and researchers."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning import job_kinds
from active_learning.actions import update_plan
from active_learning.models import ModelVersion, SamplingPlan
from annotations.access import MANAGERS, READERS, project_for
from annotations.actions.draws import QUEUE_LENGTH
from annotations.models import DrawState, Kind, Project
from api_base.refusals import Refusal
from api_base.views import checked, endpoint, reply, share_field
from jobs.models import Job
from jobs.replies import JobInfo, WorkerInfo, job_infos, worker_infos

_LISTED = 6


class PlanChanges(serializers.Serializer):
    weights = serializers.DictField(child=share_field(1000))
    terms = serializers.CharField(max_length=500)
    unseen_books_only = serializers.BooleanField()
    retrain_every = serializers.IntegerField(min_value=1, max_value=100_000)


@dataclass
class PlanInfo:
    weights: dict[str, float]
    terms: str
    unseen_books_only: bool
    retrain_every: int


@dataclass
class Score:
    pages: int
    auc: float
    f1: float


@dataclass
class ModelInfo:
    number: int
    pages: int
    positives: int
    books: int
    curve: list[Score]  # empty until two books have each kind of page
    created_at: datetime


@dataclass
class Fallback:
    reason: str
    drawn_instead: list[str]
    draws: int


@dataclass
class Learning:
    models: list[ModelInfo]  # the latest few, newest first
    answers_until_training: int
    fallbacks: list[Fallback]  # among the latest draws
    jobs: list[JobInfo]
    workers: list[WorkerInfo]


def _plan_info(project: Project) -> PlanInfo:
    plan = SamplingPlan.of(project)
    return PlanInfo(plan.weights, plan.terms, plan.unseen_books_only, plan.retrain_every)


def _model_info(model: ModelVersion) -> ModelInfo:
    curve = [Score(**point) for point in model.curve]
    return ModelInfo(model.number, model.pages, model.positives, model.books, curve, model.created_at)


def _fallbacks(project: Project) -> list[Fallback]:
    standing = project.draws.exclude(state=DrawState.WITHDRAWN).order_by("-pk")
    latest = list(standing.values_list("fallback", "strategy")[:QUEUE_LENGTH])
    return [
        Fallback(reason, sorted({strategy for why, strategy in latest if why == reason}), count)
        for reason, count in Counter(reason for reason, _ in latest if reason).most_common()
    ]


class PlanView(APIView):
    @endpoint(PlanInfo)
    def get(self, request: Request, project_id: int) -> Response:
        return reply(_plan_info(project_for(request, project_id, READERS)))

    @endpoint(PlanInfo, body=PlanChanges)
    def patch(self, request: Request, project_id: int) -> Response:
        project = project_for(request, project_id, MANAGERS)
        update_plan(project, **checked(PlanChanges, request.data, partial=True))
        return reply(_plan_info(project))


class LearningView(APIView):
    @endpoint(Learning)
    def get(self, request: Request, project_id: int) -> Response:
        project = project_for(request, project_id, READERS)
        return reply(
            Learning(
                models=[_model_info(model) for model in ModelVersion.usable(project)[:_LISTED]],
                answers_until_training=max(0, SamplingPlan.of(project).answers_at_next_training - project.answer_count),
                fallbacks=_fallbacks(project),
                jobs=job_infos(Job.objects.filter(subject=project.job_subject).order_by("-pk")[:_LISTED]),
                workers=worker_infos(),
            )
        )


class RetrainView(APIView):
    @endpoint()
    def post(self, request: Request, project_id: int) -> Response:
        """Retrain now, without waiting for more labels."""
        project = project_for(request, project_id, MANAGERS)
        if project.kind != Kind.PAGE:
            raise Refusal("Only a page project has a model.")
        job_kinds.request(job_kinds.retrain, project)
        return reply()


urlpatterns = [
    path("projects/<int:project_id>/sampling/", PlanView.as_view()),
    path("projects/<int:project_id>/learning/", LearningView.as_view()),
    path("projects/<int:project_id>/retrain/", RetrainView.as_view()),
]
