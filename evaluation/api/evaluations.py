"""The routes that list, make, change and delete evaluations."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Q
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api_base.views import checked, endpoint, reply, signed_in
from evaluation.access import evaluation_for, evaluations_for, may_evaluate
from evaluation.actions import remove_evaluation, update_evaluation
from evaluation.models import Evaluation, Part, Source
from evaluation.scoring import unscored_pairs
from jobs.models import Job
from jobs.replies import JobInfo, job_infos
from measures.scoring import ScoreRow
from measures.token_aucs import TokenAucs


class NewEvaluation(serializers.Serializer):
    name = serializers.CharField(max_length=120)
    mapping = serializers.DictField(
        child=serializers.CharField(max_length=60),
        required=False,
        help_text="Renames labels before scoring: each key becomes its value. The value O drops a label.",
    )
    labels = serializers.ListField(
        child=serializers.CharField(max_length=60),
        max_length=500,
        required=False,
        help_text="The labels to score. By default, all but those of regions.",
    )
    flatten = serializers.BooleanField(required=False, help_text="Remove nested and overlapping spans before scoring.")
    lacking_is_missed = serializers.BooleanField(
        required=False,
        help_text="Count gold spans as missed where a run lacks the text. This is the default. "
        "Two gold standards are always compared on the text that they share.",
    )


class EvaluationChanges(NewEvaluation):
    pass


@dataclass
class EvaluationSummary:
    id: int
    name: str
    owner: str
    golds: int
    runs: int
    created_at: datetime


@dataclass
class SourceInfo:
    id: int
    part: Part
    name: str
    origin: str
    ready: bool
    documents: int
    labels: dict[str, int]
    notes: list[str]
    job: JobInfo | None
    fixes: dict[str, str]  # the mapping that would likely repair malformed tags


@dataclass
class CellInfo:
    gold: int
    other: int
    refusal: str
    totals: dict[str, ScoreRow]  # by measure
    warnings: list[str]
    aucs: TokenAucs | None  # null unless the run has scores


@dataclass
class EvaluationInfo:
    id: int
    name: str
    mapping: dict[str, str]
    labels: list[str]
    flatten: bool
    lacking_is_missed: bool
    unscored: int  # cells
    sources: list[SourceInfo]
    cells: list[CellInfo]
    scoring: JobInfo | None  # the job, while some cells are unscored


def _source_info(source: Source, job: JobInfo | None) -> SourceInfo:
    fixes = source.job.result.get("fixes", {}) if source.job else {}
    return SourceInfo(
        id=source.pk,
        part=Part(source.part),
        name=source.name,
        origin=source.origin,
        ready=bool(source.file),
        documents=source.documents,
        labels=source.labels,
        notes=source.notes,
        job=job,
        fixes=fixes,
    )


def _info(evaluation: Evaluation) -> EvaluationInfo:
    """A worker may finish between these queries. In this order, that only shows finished work as still under way."""
    sources = list(evaluation.sources.select_related("job"))
    unscored = unscored_pairs(evaluation)
    jobs = {job.id: job for job in job_infos(source.job for source in sources if source.job)}
    scoring = Job.objects.filter(subject=evaluation.job_subject, routine=True).order_by("-pk")[:1] if unscored else []
    cells = evaluation.cells.values_list("gold", "other", "refusal", "totals", "warnings", "aucs")
    return EvaluationInfo(
        id=evaluation.pk,
        name=evaluation.name,
        mapping=evaluation.mapping,
        labels=evaluation.labels,
        flatten=evaluation.flatten,
        lacking_is_missed=evaluation.lacking_is_missed,
        unscored=len(unscored),
        sources=[_source_info(source, jobs.get(source.job_id or 0)) for source in sources],
        cells=[CellInfo(*row) for row in cells],
        scoring=next(iter(job_infos(scoring)), None),
    )


class EvaluationsView(APIView):
    @endpoint(EvaluationSummary, many=True)
    def get(self, request: Request) -> Response:
        """List your evaluations, newest first. A site admin gets everyone's."""
        counts = {part: Count("sources", filter=Q(sources__part=part)) for part in Part.values}
        found = evaluations_for(signed_in(request)).annotate(**counts).order_by("-pk")
        rows = found.values_list("pk", "name", "owner__username", *counts, "created_at")
        return reply([EvaluationSummary(*row) for row in rows])

    @endpoint(EvaluationInfo, body=NewEvaluation, status=201)
    def post(self, request: Request) -> Response:
        """Create an evaluation, in which taggers' runs are scored against gold standards."""
        user = signed_in(request)
        if not may_evaluate(user):
            raise PermissionDenied("This is for the admins and researchers of a project.")
        evaluation = Evaluation.objects.create(owner=user, **checked(NewEvaluation, request.data))
        return reply(_info(evaluation), status=201)


class EvaluationView(APIView):
    @endpoint(EvaluationInfo)
    def get(self, request: Request, evaluation_id: int) -> Response:
        """Get an evaluation with its grid of scores.

        There is a cell for each gold standard with each run, and with each gold standard that was added later.
        """
        return reply(_info(evaluation_for(request, evaluation_id)))

    @endpoint(EvaluationInfo, body=EvaluationChanges)
    def patch(self, request: Request, evaluation_id: int) -> Response:
        """Change an evaluation's name or its rules of scoring. If the rules change, every cell is scored again."""
        evaluation = evaluation_for(request, evaluation_id)
        changes = checked(EvaluationChanges, request.data, partial=True)
        return reply(_info(update_evaluation(evaluation, **changes)))

    @endpoint()
    def delete(self, request: Request, evaluation_id: int) -> Response:
        """Delete an evaluation, with its gold standards, runs and scores."""
        remove_evaluation(evaluation_for(request, evaluation_id))
        return reply()
