"""Training a page project's classifier or a line-roles project's finder, and using it."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import classifier_or_finder_project, classifier_project
from active_learning.classifier.holding_out import hold_out_books
from active_learning.finder.scores import RoleScores, RoleTest
from active_learning.model_files import model_file
from active_learning.models import ModelVersion, SamplingPlan
from active_learning.project_jobs import request_job
from active_learning.retraining_jobs import RETRAINING_JOBS
from annotations.batches.api import members_field
from annotations.blindness.feedback import note_download
from annotations.core.access import MANAGERS, READERS, project_for
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import kind_of
from annotations.models import DrawState, Project
from annotations.queue.draws import QUEUE_LENGTH
from api_base.refusals import Refusal
from api_base.views import FileView, checked, endpoint, reply, signed_in, site_admin
from jobs.models import Job
from jobs.replies import JobInfo, WorkerInfo, job_infos, worker_infos
from poems.job_kinds import request_finding_in_books
from poems.starter import looks_for_poetry, starter_books

_LISTED = 6


class HoldOut(serializers.Serializer):
    books = serializers.IntegerField(min_value=1, max_value=1000, help_text="How many books to hold out.")
    pages_per_book = serializers.IntegerField(
        min_value=1, max_value=10, default=2, help_text="How many pages of each book are labelled."
    )
    people = members_field()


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
    generalization: Score | None  # on held-out pages that no model chose, once they have each kind
    role_test: RoleTest | None  # in a line-roles project, once a held-out book has roles
    reprinted: int  # labelled pages that are in no figure, since another book has their poem too
    created_at: datetime


@dataclass
class Fallback:
    reason: str
    drawn_instead: list[str]
    draws: int


@dataclass
class Learning:
    models: list[ModelInfo]  # the latest few, newest first
    hunts_poetry: bool  # its models are then finders, and it begins with the starter
    held_out_books: int  # in dev or test
    starters_books: int  # of its books, those that the starter learned from
    answers_until_training: int
    fallbacks: list[Fallback]  # among the latest draws
    jobs: list[JobInfo]
    workers: list[WorkerInfo]


def _role_test(pages: int, model: dict[str, float], starter: dict[str, float]) -> RoleTest:
    return RoleTest(pages, RoleScores(**model), RoleScores(**starter))


def _model_info(model: ModelVersion) -> ModelInfo:
    curve = [Score(**point) for point in model.curve]
    return ModelInfo(
        number=model.number,
        pages=model.pages,
        positives=model.positives,
        books=model.books,
        curve=curve,
        generalization=Score(**model.generalization) if model.generalization else None,
        role_test=_role_test(**model.role_test) if model.role_test else None,
        reprinted=model.reprinted,
        created_at=model.created_at,
    )


def _fallbacks(project: Project) -> list[Fallback]:
    draws = project.draws.exclude(state=DrawState.WITHDRAWN).order_by("-pk")
    latest = list(draws.values_list("fallback", "strategy")[:QUEUE_LENGTH])
    return [
        Fallback(reason, sorted({strategy for why, strategy in latest if why == reason}), count)
        for reason, count in Counter(reason for reason, _ in latest if reason).most_common()
    ]


class LearningView(APIView):
    @endpoint(Learning)
    def get(self, request: Request, project_id: int) -> Response:
        """List the project's page models or finders, with its latest jobs and the site's workers."""
        project = project_for(request, project_id, READERS)
        return reply(
            Learning(
                models=[_model_info(model) for model in ModelVersion.usable(project)[:_LISTED]],
                hunts_poetry=looks_for_poetry(project),
                held_out_books=project.held_out_books().count(),
                starters_books=project.books.filter(identifier__in=starter_books(project)).count(),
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
        project = classifier_or_finder_project(request, project_id, MANAGERS)
        request_job(RETRAINING_JOBS[kind_of(project).learner], project)
        return reply()


class ModelFileView(FileView):
    @extend_schema(responses={(200, "application/octet-stream"): bytes})
    def get(self, request: Request, project_id: int, number: int) -> FileResponse:
        """Download a model's file. A poetry finder's file can be given to `find_poetry --model`."""
        project = classifier_or_finder_project(request, project_id, READERS)
        response = model_file(project, number, get_object_or_404(project.model_versions, number=number).file)
        # The file lists its training pages with their labels, so whoever downloads it has seen people's answers.
        note_download(Snapshot.of(project), signed_in(request))
        return response


class FindPoemsView(APIView):
    @endpoint()
    def post(self, request: Request, project_id: int) -> Response:
        """Find the poems in the project's books again, with its latest finder. Only site admins may do this."""
        site_admin(request)
        project = classifier_or_finder_project(request, project_id, MANAGERS)
        model = ModelVersion.current(project)
        if not model or not model.is_finder:
            raise Refusal("The project has not trained a poetry finder.")
        books = project.books.values_list("pk", flat=True)
        request_finding_in_books(books, model.name, model.file)
        return reply()


class HoldOutView(APIView):
    @endpoint(body=HoldOut)
    def post(self, request: Request, project_id: int) -> Response:
        """Keep some unseen books out of training for good, and assign a batch of their pages as a test."""
        hold_out_books(classifier_project(request, project_id, MANAGERS), **checked(HoldOut, request.data))
        return reply()


routes = [
    path("learning/", LearningView.as_view()),
    path("retrain/", RetrainView.as_view()),
    path("models/<int:number>/download/", ModelFileView.as_view()),
    path("find-poems/", FindPoemsView.as_view()),
    path("held-out/", HoldOutView.as_view()),
]
