"""Links for a class or a crowd, the welcome for those who join by them, and workers' completion codes."""

from dataclasses import astuple, dataclass, fields
from datetime import datetime, timedelta

from django.db.models import Count
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils import timezone
from django.utils.text import slugify
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.core.access import ANYONE, MANAGERS, project_for
from annotations.models import Cohort, Project
from annotations.people.cohorts import set_places
from annotations.people.invitations import invite_cohort, open_invitations, withdraw_cohort_link
from annotations.people.workers import give_code, workers_of
from api_base.views import FileView, checked, download, endpoint, public_link, reply, signed_in
from formats.tables import csv_lines

_MOST_PLACES = 2000
_LARGEST_QUOTA = 10_000
_LONGEST_LIFE = timedelta(days=366)


def _within_a_year(time: datetime) -> None:
    if not timezone.now() < time <= timezone.now() + _LONGEST_LIFE:
        raise serializers.ValidationError("Give a time in the coming year.")


class CohortChanges(serializers.Serializer):
    places = serializers.IntegerField(min_value=1, max_value=_MOST_PLACES, help_text="How many people may join.")


class NewCohort(CohortChanges):
    name = serializers.CharField(max_length=120, help_text="Only admins see it.")
    expires_at = serializers.DateTimeField(
        required=False, validators=[_within_a_year], help_text="By default, in a week."
    )
    quota = serializers.IntegerField(
        min_value=1,
        max_value=_LARGEST_QUOTA,
        allow_null=True,
        default=None,
        help_text="For a paid crowd: how many items a worker labels to earn a completion code. Null for a class.",
    )
    shared_code = serializers.CharField(
        max_length=100,
        allow_blank=True,
        default="",
        help_text="The code that every worker gets, such as a Prolific study's. If blank, each gets their own.",
    )


@dataclass
class CohortInfo:
    id: int
    name: str
    places: int
    joined: int
    quota: int | None
    expires_at: datetime | None  # null once the link has expired or been withdrawn


@dataclass
class CohortLink(CohortInfo):
    link: str


@dataclass
class PaidWorker:
    worker_id: str
    cohort: str
    username: str
    member: int
    joined_at: datetime
    quota: int
    labelled: int
    skipped: int
    completed_at: datetime | None
    code: str  # empty until they have it
    set_aside: bool


@dataclass
class Completion:
    code: str | None  # null until you have earned it, and for anyone who is not a paid worker


def _cohort_infos(project: Project) -> list[CohortInfo]:
    expiries = dict(open_invitations().filter(project=project).values_list("cohort", "expires_at"))
    return [
        CohortInfo(
            id=cohort.pk,
            name=cohort.name,
            places=cohort.places,
            joined=cohort.joined,
            quota=cohort.quota,
            expires_at=expiries.get(cohort.pk),
        )
        for cohort in project.cohorts.annotate(joined=Count("members")).order_by("pk")
    ]


def _worker_infos(project: Project) -> list[PaidWorker]:
    return [
        PaidWorker(
            worker_id=worker.worker_id,
            cohort=worker.cohort.name,
            username=worker.member.user.username,
            member=worker.member_id,
            joined_at=worker.joined_at,
            quota=worker.cohort.quota or 0,
            labelled=worker.member.labelled,
            skipped=worker.member.skipped,
            completed_at=worker.completed_at,
            code=worker.earned_code or "",
            set_aside=worker.member.set_aside_at is not None,
        )
        for worker in workers_of(project).select_related("cohort", "member__user").order_by("pk")
    ]


class CohortsView(APIView):
    @endpoint(CohortInfo, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """List the links for classes and crowds, with how many people have joined by each."""
        return reply(_cohort_infos(project_for(request, project_id, MANAGERS)))

    @endpoint(CohortLink, body=NewCohort, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        """Make one link by which many people join as annotators. It is shown only now."""
        project = project_for(request, project_id, MANAGERS)
        wanted = checked(NewCohort, request.data)
        expires_at = wanted.pop("expires_at", None)
        cohort = Cohort(project=project, **wanted)
        token = invite_cohort(cohort, expires_at, signed_in(request), getattr(request.auth, "pk", None))
        link = public_link(request, f"crowd/{token}" if cohort.quota else f"join/{token}")
        (info,) = [each for each in _cohort_infos(project) if each.id == cohort.pk]
        return reply(CohortLink(**vars(info), link=link), status=201)


class CohortView(APIView):
    @endpoint(body=CohortChanges, shown_as=CohortInfo)
    def patch(self, request: Request, project_id: int, cohort_id: int) -> Response:
        """Change how many people may join by a link."""
        cohort = get_object_or_404(project_for(request, project_id, MANAGERS).cohorts, pk=cohort_id)
        set_places(cohort, **checked(CohortChanges, request.data))
        return reply()

    @endpoint()
    def delete(self, request: Request, project_id: int, cohort_id: int) -> Response:
        """Withdraw a link, so that nobody else can join by it. Those who have joined go on."""
        project = project_for(request, project_id, MANAGERS)
        withdraw_cohort_link(get_object_or_404(project.cohorts, pk=cohort_id))
        return reply()


class WorkersView(APIView):
    @endpoint(PaidWorker, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """List the paid workers, with their ids and the codes that they have earned."""
        return reply(_worker_infos(project_for(request, project_id, MANAGERS)))


class WorkersFileView(FileView):
    @extend_schema(responses={(200, "text/csv"): bytes})
    def get(self, request: Request, project_id: int) -> StreamingHttpResponse:
        """Download the list of paid workers and their codes."""
        project = project_for(request, project_id, MANAGERS)
        headings = [field.name for field in fields(PaidWorker)]
        rows = [map(_cell, astuple(worker)) for worker in _worker_infos(project)]
        return download(csv_lines(headings, rows), f"{slugify(project.name) or 'project'}-workers.csv")


def _cell(value: object) -> object:
    return value.isoformat(timespec="seconds") if isinstance(value, datetime) else value


class WorkerCodeView(APIView):
    @endpoint()
    def post(self, request: Request, project_id: int, member_id: int) -> Response:
        """Give a worker their completion code now, however few items they have labelled. They get no more."""
        give_code(get_object_or_404(workers_of(project_for(request, project_id, MANAGERS)), member=member_id))
        return reply()


class CompletionView(APIView):
    @endpoint(Completion)
    def get(self, request: Request, project_id: int) -> Response:
        """Get your completion code, if you are a paid worker and have earned it."""
        project = project_for(request, project_id, ANYONE)
        worker = workers_of(project).filter(member__user=signed_in(request)).first()
        return reply(Completion(worker.earned_code if worker else None))


class WelcomeView(APIView):
    @endpoint()
    def post(self, request: Request, project_id: int) -> Response:
        """Say that you have read the instructions and guidelines. Whoever joins by a cohort's link must do so first."""
        project = project_for(request, project_id, ANYONE)
        project.memberships.filter(user=signed_in(request)).update(welcome_due=False)
        return reply()


routes = [
    path("cohorts/", CohortsView.as_view()),
    path("cohorts/<int:cohort_id>/", CohortView.as_view()),
    path("workers/", WorkersView.as_view()),
    path("workers/workers.csv", WorkersFileView.as_view()),
    path("workers/<int:member_id>/code/", WorkerCodeView.as_view()),
    path("completion/", CompletionView.as_view()),
    path("welcome/", WelcomeView.as_view()),
]
