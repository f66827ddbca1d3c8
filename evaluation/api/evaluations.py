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


class NewEvaluation(serializers.Serializer):
    name = serializers.CharField(max_length=120)
    mapping = serializers.DictField(
        child=serializers.CharField(max_length=60), required=False, help_text="OLD: NEW; O drops a label."
    )
    labels = serializers.ListField(
        child=serializers.CharField(max_length=60), max_length=500, required=False, help_text="Empty for all."
    )
    flatten = serializers.BooleanField(required=False)
    lacking_is_missed = serializers.BooleanField(
        required=False,
        help_text="Gold spans count even where a run lacks the text, as they do in a new evaluation. "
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
    scoring: JobInfo | None  # while cells are lacking


def _source_info(source: Source, job: JobInfo | None) -> SourceInfo:
    fixes = source.job.result.get("fixes", {}) if source.job else {}
    held = (bool(source.file), source.documents, source.labels, source.notes)
    return SourceInfo(source.pk, Part(source.part), source.name, source.origin, *held, job, fixes)


def _info(evaluation: Evaluation) -> EvaluationInfo:
    """What is read first may be outdated by what is read later, but then it only shows as still under way."""
    sources, lacking = list(evaluation.sources.select_related("job")), unscored_pairs(evaluation)
    jobs = {job.id: job for job in job_infos(source.job for source in sources if source.job)}
    scoring = Job.objects.filter(subject=evaluation.job_subject, routine=True).order_by("-pk")[:1] if lacking else []
    cells = evaluation.cells.values_list("gold", "other", "refusal", "totals", "warnings")
    return EvaluationInfo(
        *(evaluation.pk, evaluation.name, evaluation.mapping, evaluation.labels, evaluation.flatten),
        lacking_is_missed=evaluation.lacking_is_missed,
        unscored=len(lacking),
        sources=[_source_info(source, jobs.get(source.job_id or 0)) for source in sources],
        cells=[CellInfo(*row) for row in cells],
        scoring=next(iter(job_infos(scoring)), None),
    )


class EvaluationsView(APIView):
    @endpoint(EvaluationSummary, many=True)
    def get(self, request: Request) -> Response:
        """Those that you may see."""
        counts = {part: Count("sources", filter=Q(sources__part=part)) for part in Part.values}
        found = evaluations_for(signed_in(request)).annotate(**counts).order_by("-pk")
        rows = found.values_list("pk", "name", "owner__username", *counts, "created_at")
        return reply([EvaluationSummary(*row) for row in rows])

    @endpoint(EvaluationInfo, body=NewEvaluation, status=201)
    def post(self, request: Request) -> Response:
        """Begin a comparison of gold standards and taggers."""
        if not may_evaluate(user := signed_in(request)):
            raise PermissionDenied("This is for the admins and researchers of a project.")
        return reply(_info(Evaluation.objects.create(owner=user, **checked(NewEvaluation, request.data))), 201)


class EvaluationView(APIView):
    @endpoint(EvaluationInfo)
    def get(self, request: Request, evaluation_id: int) -> Response:
        """The grid: a cell for each gold standard with each run, and with each later gold standard."""
        return reply(_info(evaluation_for(request, evaluation_id)))

    @endpoint(EvaluationInfo, body=EvaluationChanges)
    def patch(self, request: Request, evaluation_id: int) -> Response:
        """New rules have every cell scored again."""
        evaluation = evaluation_for(request, evaluation_id)
        return reply(_info(update_evaluation(evaluation, **checked(EvaluationChanges, request.data, partial=True))))

    @endpoint()
    def delete(self, request: Request, evaluation_id: int) -> Response:
        """With its sources and scores."""
        remove_evaluation(evaluation_for(request, evaluation_id))
        return reply()
