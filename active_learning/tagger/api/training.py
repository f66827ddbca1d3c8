"""A span project's models and their settings, for admins and researchers."""

from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.db.models import Sum
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import tagger_project
from active_learning.model_files import model_file
from active_learning.models import EntityModel, EntityPlan, SuggestionPlan
from active_learning.project_jobs import latest_jobs, request_job
from active_learning.suggesting.labels import mapped_labels
from active_learning.suggesting.ready_tagger import ready_suggester, ready_tagger_name
from active_learning.tagger.actions import update_entity_plan
from active_learning.tagger.job_kinds import retrain_entities, suggest
from active_learning.tagger.recipes import recipe_named, recipe_names
from active_learning.tagger.suggestions import own_tagger
from annotations.core.access import MANAGERS, READERS
from annotations.models import WORK, Project, SuggestionSource, SuggestionTally, TaskState
from api_base.views import FileView, checked, endpoint, reply, share_field, signed_in
from formats.languages import language_name
from jobs.models import Job, JobState
from jobs.replies import JobInfo, job_infos
from measures.matches import Matches

_LISTED = 200


class EntityPlanChanges(serializers.Serializer):
    recipe = serializers.CharField(max_length=255, help_text="The kind of model to train: one of `recipes`.")
    ready_tagger = serializers.CharField(
        max_length=255,
        allow_blank=True,
        help_text="One of `ready_taggers`, which also suggests spans, or empty for none.",
    )
    suggest = serializers.BooleanField(help_text="Whether annotators are shown suggestions.")
    suggest_on_overlap = serializers.BooleanField(
        help_text="Whether suggestions are also shown on pages that several people label."
    )
    uncertain_share = share_field(
        1, help_text="The share of pages that are chosen because the model is unsure of them."
    )
    retrain_every = serializers.IntegerField(
        min_value=1, max_value=100_000, help_text="How many new answers start a training."
    )


@dataclass
class EntityPlanInfo:
    recipe: str
    ready_tagger: str
    suggest: bool
    suggest_on_overlap: bool
    uncertain_share: float
    retrain_every: int
    recipes: list[str]  # those that this site offers
    ready_taggers: list[str]


@dataclass
class LabelScore:
    label: int
    gold: int  # spans or, for a region, lines
    predicted: int
    correct: int
    precision: float
    recall: float
    f1: float


@dataclass
class EntityModelInfo:
    number: int
    recipe: str
    encoder: str  # the pretrained model that it is built on, if any
    language: str  # the English name of its training pages' language, if that could be told
    warm_from: int | None
    accepted: bool
    downloadable: bool
    pages: int
    words: int
    test_pages: int
    test_books: int
    f1: float | None  # on the test books; null until they have spans
    dev_f1: float | None  # on the dev books, which choose between models
    rival_f1: float | None  # of the model then in use, on the same dev pages
    labels: list[LabelScore]
    created_at: datetime


@dataclass
class Acceptance:
    source: SuggestionSource
    shown: int
    kept: int


@dataclass
class ReadyLabel:
    name: str
    label: int | None  # the project's, if it has a match


@dataclass
class EntityLearning:
    plan: EntityPlanInfo
    models: list[EntityModelInfo]  # newest first
    in_use: int | None
    answers_until_training: int
    acceptance: list[Acceptance]
    ready_labels: list[ReadyLabel]
    jobs: list[JobInfo]


def _plan_info(plan: EntityPlan) -> EntityPlanInfo:
    suggesting = SuggestionPlan.of(plan.project)
    return EntityPlanInfo(
        recipe=plan.recipe,
        ready_tagger=ready_tagger_name(plan.project),
        suggest=suggesting.suggest,
        suggest_on_overlap=suggesting.suggest_on_overlap,
        uncertain_share=plan.uncertain_share,
        retrain_every=plan.retrain_every,
        recipes=recipe_names(),
        ready_taggers=settings.NER_TAGGERS,
    )


def _model_info(model: EntityModel) -> EntityModelInfo:
    labels = [LabelScore(label, **Matches(*counts).figures()) for label, *counts in model.scores]  # type: ignore[arg-type]
    return EntityModelInfo(
        number=model.number,
        recipe=model.recipe,
        encoder=model.encoder,
        language=language_name(model.language) if model.language else "",
        warm_from=model.warm_from,
        accepted=model.accepted,
        downloadable=bool(model.file),
        pages=model.pages,
        words=model.words,
        test_pages=model.test_pages,
        test_books=model.test_books,
        f1=model.f1,
        dev_f1=model.dev_f1,
        rival_f1=model.rival_f1,
        labels=labels,
        created_at=model.created_at,
    )


def _acceptance(project: Project) -> list[Acceptance]:
    tallies = SuggestionTally.objects.filter(task__project=project, task__state=TaskState.LABELLED, task__trial=WORK)
    by_source = tallies.values_list("source").annotate(Sum("shown"), Sum("kept")).order_by("source")
    return [Acceptance(*row) for row in by_source]


def _ready_labels(project: Project) -> list[ReadyLabel]:
    ready = ready_suggester(project)
    if not ready:
        return []
    mapped = mapped_labels(ready)
    return [ReadyLabel(name, mapped[name].pk if name in mapped else None) for name in ready.labels or ()]


def _jobs_to_show(project: Project) -> list[JobInfo]:
    """Trainings, the download of a ready tagger while it lasts, and any other job that has failed or is stuck."""
    background = latest_jobs(project, suggest)
    downloading = []
    if ready := ready_suggester(project):
        due = Job.objects.filter(subject=ready.job_subject, not_before__lte=timezone.now())
        latest = job_infos(due.order_by("-pk")[:1])
        background += latest
        if ready.labels is None:
            downloading = [job for job in latest if not (job.finished_at or job.no_worker)]
    in_trouble = [job for job in background if job.state == JobState.FAILED or job.no_worker]
    return latest_jobs(project, retrain_entities) + downloading + in_trouble


class EntityPlanView(APIView):
    @endpoint(EntityPlanInfo)
    def get(self, request: Request, project_id: int) -> Response:
        """Get the project's settings for training entity models and suggesting spans."""
        return reply(_plan_info(EntityPlan.of(tagger_project(request, project_id, READERS))))

    @endpoint(EntityPlanInfo, body=EntityPlanChanges)
    def patch(self, request: Request, project_id: int) -> Response:
        """Change the project's settings for training entity models and suggesting spans."""
        project = tagger_project(request, project_id, MANAGERS)
        update_entity_plan(project, signed_in(request), **checked(EntityPlanChanges, request.data, partial=True))
        return reply(_plan_info(EntityPlan.of(project)))


class EntityModelsView(APIView):
    @endpoint(EntityLearning)
    def get(self, request: Request, project_id: int) -> Response:
        """List the project's entity models with their scores, and say how training is going."""
        project = tagger_project(request, project_id, READERS)
        plan = EntityPlan.of(project)
        tagger = own_tagger(plan)
        return reply(
            EntityLearning(
                plan=_plan_info(plan),
                models=[_model_info(model) for model in project.entity_models.all()[:_LISTED]],
                in_use=int(tagger.version) if tagger else None,
                answers_until_training=max(0, plan.answers_at_next_training - project.answer_count),
                acceptance=_acceptance(project),
                ready_labels=_ready_labels(project),
                jobs=_jobs_to_show(project),
            )
        )

    @endpoint()
    def post(self, request: Request, project_id: int) -> Response:
        """Retrain now, without waiting for more labels."""
        project = tagger_project(request, project_id, MANAGERS)
        recipe_named(EntityPlan.of(project).recipe)  # refuses if the project trains no model
        request_job(retrain_entities, project)
        return reply()


class EntityModelFileView(FileView):
    @extend_schema(responses={(200, "application/zip"): bytes})
    def get(self, request: Request, project_id: int, number: int) -> FileResponse:
        """Download a model as a ZIP file, which can be given to `tag_ner` as it is."""
        project = tagger_project(request, project_id, READERS)
        return model_file(project, number, get_object_or_404(project.entity_models, number=number).file)


routes = [
    path("entities/plan/", EntityPlanView.as_view()),
    path("entities/models/", EntityModelsView.as_view()),
    path("entities/models/<int:number>/download/", EntityModelFileView.as_view()),
]
