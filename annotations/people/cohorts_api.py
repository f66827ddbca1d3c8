"""Links for a class or a crowd, and the welcome for those who join by them."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils import timezone
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.core.access import ANYONE, MANAGERS, project_for
from annotations.models import Cohort, Project
from annotations.people.cohorts import set_places
from annotations.people.invitations import invite_cohort, open_invitations, withdraw_cohort_link
from api_base.views import checked, endpoint, public_link, reply, signed_in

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
    path("welcome/", WelcomeView.as_view()),
]
