"""How much there is, how much is missed, and the audits that tell."""

from dataclasses import dataclass
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import classifier_project
from active_learning.audits.estimates import AuditInfo, SampleEstimates, audit_info, sample_estimates
from active_learning.audits.job_kinds import prepare_audit
from active_learning.audits.rounds import continue_audit, discard_audit, planned_looks, start_audit
from active_learning.audits.state import MOST_PAGES, AuditState, answers_of, skipped_pages
from active_learning.project_jobs import request_job
from annotations.batches.api import members_field
from annotations.core.access import MANAGERS, READERS
from api_base.views import checked, endpoint, reply, share_field
from jobs.models import Job, JobState
from jobs.replies import JobInfo, job_infos
from measures.audit_plans import Aim, Goal, PlannedStratum, pages_needed


class GoalQuery(serializers.Serializer):
    aim = serializers.ChoiceField([str(aim) for aim in Aim])
    figure = share_field(
        1, help_text="The most that the share's interval may reach each way, or the least completeness."
    )
    looks = serializers.IntegerField(min_value=1, max_value=5, default=1)

    def validate_figure(self, figure: float) -> float:
        if not figure:
            raise serializers.ValidationError("Give a number above 0.")
        return figure


class People(serializers.Serializer):
    people = members_field()


class AuditStart(GoalQuery, People):
    pass


@dataclass
class Estimates:
    pages: int
    random_sample: SampleEstimates
    audits: list[AuditInfo]  # all of them, newest first
    preparing: JobInfo | None  # unless the last attempt succeeded


@dataclass
class Price:
    pages: int | None  # in all, if the finder is as good as it seems; null if skips put the goal out of reach
    still_needed: int | None
    with_no_finder: int | None  # by plain random sampling
    looks: list[int]  # as a new audit would plan them: pages up to each
    limit: int


def _goal(fields: dict[str, Any]) -> Goal:
    return Goal(Aim(fields["aim"]), fields["figure"])


class EstimatesView(APIView):
    @endpoint(Estimates)
    def get(self, request: Request, project_id: int) -> Response:
        """What the random sample and the audits say of the whole pool."""
        project = classifier_project(request, project_id, READERS)
        jobs = Job.objects.filter(subject=project.job_subject, kind=prepare_audit.name).order_by("-pk")[:1]
        preparing = next((job for job in job_infos(jobs) if job.state != JobState.DONE), None)
        answers = answers_of(project)
        skipped = skipped_pages(project)
        infos = [audit_info(audit, answers, skipped) for audit in project.audits.all()]
        return reply(Estimates(project.pool_size, sample_estimates(project, answers), infos, preparing))


class AuditsView(APIView):
    @endpoint()
    def post(self, request: Request, project_id: int) -> Response:
        """A worker scores every page and freezes the strata. It replaces an audit that has not started."""
        request_job(prepare_audit, classifier_project(request, project_id, MANAGERS))
        return reply()


class AuditView(APIView):
    @endpoint()
    def delete(self, request: Request, project_id: int, audit_id: int) -> Response:
        """Only one that has not started."""
        discard_audit(get_object_or_404(classifier_project(request, project_id, MANAGERS).audits, pk=audit_id))
        return reply()


class PriceView(APIView):
    @endpoint(Price, query=GoalQuery)
    def get(self, request: Request, project_id: int, audit_id: int) -> Response:
        """How many pages an audit would need for a goal."""
        audit = get_object_or_404(classifier_project(request, project_id, READERS).audits, pk=audit_id)
        fields, state = checked(GoalQuery, request.query_params), AuditState(audit)
        goal, prospects = _goal(fields), state.prospects
        looks = planned_looks(state, goal, fields["looks"])
        pages = pages_needed(
            prospects, state.known, goal, state.alpha if audit.looks else state.alpha / fields["looks"]
        )
        size = sum(each.size for each in prospects)
        plain = PlannedStratum(
            size, False, sum(each.size * each.rate for each in prospects) / max(1, size), prospects[0].undecided
        )
        still = pages and max(1, pages - sum(each.sampled for each in state.strata))
        if state.looks_done and goal.is_met([*state.strata, *state.known], state.alpha):
            still = 0
        return reply(Price(pages, still, pages_needed([plain], state.known, goal), list(map(sum, looks)), MOST_PAGES))


class StartView(APIView):
    @endpoint(body=AuditStart)
    def post(self, request: Request, project_id: int, audit_id: int) -> Response:
        """Fix the goal and the looks, and deal the first as a batch."""
        audit = get_object_or_404(classifier_project(request, project_id, MANAGERS).audits, pk=audit_id)
        fields = checked(AuditStart, request.data)
        start_audit(audit, _goal(fields), fields["looks"], fields["people"])
        return reply()


class LookView(APIView):
    @endpoint(body=People)
    def post(self, request: Request, project_id: int, audit_id: int) -> Response:
        """Deal the next look, or what a closed batch has left of this one."""
        audit = get_object_or_404(classifier_project(request, project_id, MANAGERS).audits, pk=audit_id)
        continue_audit(audit, **checked(People, request.data))
        return reply()


routes = [
    path("estimates/", EstimatesView.as_view()),
    path("audits/", AuditsView.as_view()),
    path("audits/<int:audit_id>/", AuditView.as_view()),
    path("audits/<int:audit_id>/price/", PriceView.as_view()),
    path("audits/<int:audit_id>/start/", StartView.as_view()),
    path("audits/<int:audit_id>/looks/", LookView.as_view()),
]
