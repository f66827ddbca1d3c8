"""The link by which paid workers enter a project, with their platform's id and no password."""

from dataclasses import dataclass

from django.contrib import auth
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Cohort
from annotations.people.cohorts import refuse_if_full
from annotations.people.invitations import refuse_if_closed
from annotations.people.workers import enter_as_worker, find_crowd
from api_base.views import checked, endpoint, reply
from labeling_site.accounts.signing_in import SigningInView


class WorkerEntry(serializers.Serializer):
    worker_id = serializers.RegexField(
        r"\A[A-Za-z0-9][A-Za-z0-9_.@+-]*\Z",
        max_length=255,
        error_messages={"invalid": "Use letters, digits and . @ + - _, with no spaces."},
    )
    key = serializers.CharField(
        min_length=32, max_length=200, help_text="A random secret that the browser keeps, to come back with."
    )


@dataclass
class CrowdOffer:
    project: int
    project_name: str
    quota: int  # how many items earn the completion code


def _offer(cohort: Cohort) -> CrowdOffer:
    return CrowdOffer(cohort.project_id, cohort.project.name, cohort.quota or 0)


class CrowdView(SigningInView):
    permission_classes = [AllowAny]

    @endpoint(CrowdOffer)
    def get(self, request: Request, token: str) -> Response:
        """Find out what a link for paid workers asks of them. It is refused if no newcomer can join."""
        cohort = find_crowd(token)
        refuse_if_closed(cohort.pk)
        refuse_if_full(cohort)
        return reply(_offer(cohort))

    @endpoint(CrowdOffer, body=WorkerEntry)
    def post(self, request: Request, token: str) -> Response:
        """Join as a paid worker with a new account, or come back with the same id and key. It sets a session cookie."""
        cohort = find_crowd(token)
        auth.login(request, enter_as_worker(cohort, **checked(WorkerEntry, request.data)))
        return reply(_offer(cohort))
