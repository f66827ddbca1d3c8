"""Estimates of how many positive pages there are and how many the model misses, and the audits behind them."""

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
from active_learning.audits.rounds import continue_audit, discard_audit, planned_rounds, start_audit
from active_learning.audits.state import MOST_PAGES, AuditState, outcomes_by_page, skipped_pages
from active_learning.project_jobs import request_job
from annotations.batches.api import members_field
from annotations.core.access import MANAGERS, READERS
from api_base.views import checked, endpoint, reply, share_field
from jobs.models import Job, JobState
from jobs.replies import JobInfo, job_infos
from measures.audit_plans import Aim, Goal, PlannedStratum, pages_needed


class GoalQuery(serializers.Serializer):
    aim = serializers.ChoiceField([str(aim) for aim in Aim], help_text="What the audit is to establish.")
    figure = share_field(
        1, help_text="If the aim is share, the largest margin of error. If it is completeness, the least to be shown."
    )
    looks = serializers.IntegerField(
        min_value=1, max_value=5, default=1, help_text="The number of rounds. Figures are shown after each."
    )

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
    preparing: JobInfo | None  # the last job that prepared an audit, unless it succeeded


@dataclass
class Price:
    pages: int | None  # in all, if the finder is as good as it seems; null if skips put the goal out of reach
    still_needed: int | None
    with_no_finder: int | None  # by plain random sampling
    looks: list[int]  # for each round that a new audit would plan, the pages audited by its end
    limit: int


def _goal(fields: dict[str, Any]) -> Goal:
    return Goal(Aim(fields["aim"]), fields["figure"])


def _price(state: AuditState, goal: Goal, rounds: int) -> Price:
    strata = state.planned_strata
    alpha = state.alpha if state.audit.rounds else state.alpha / rounds
    pages = pages_needed(strata, state.known, goal, alpha)
    size = sum(each.size for each in strata)
    mean_rate = sum(each.size * each.rate for each in strata) / max(1, size)
    unstratified = PlannedStratum(size, flagged=False, rate=mean_rate, undecided=strata[0].undecided)
    return Price(
        pages=pages,
        still_needed=_still_needed(state, goal, pages),
        with_no_finder=pages_needed([unstratified], state.known, goal),
        looks=[sum(counts) for counts in planned_rounds(state, goal, rounds)],
        limit=MOST_PAGES,
    )


def _still_needed(state: AuditState, goal: Goal, pages: int | None) -> int | None:
    if state.rounds_done and goal.is_met([*state.strata, *state.known], state.alpha):
        return 0
    if not pages:
        return pages
    return max(1, pages - sum(each.sampled for each in state.strata))


class EstimatesView(APIView):
    @endpoint(Estimates)
    def get(self, request: Request, project_id: int) -> Response:
        """Get the estimates for the whole project, from its random sample and its audits."""
        project = classifier_project(request, project_id, READERS)
        jobs = Job.objects.filter(subject=project.job_subject, kind=prepare_audit.name).order_by("-pk")[:1]
        preparing = next((job for job in job_infos(jobs) if job.state != JobState.DONE), None)
        outcomes = outcomes_by_page(project)
        skipped = skipped_pages(project)
        infos = [audit_info(audit, outcomes, skipped) for audit in project.audits.all()]
        return reply(Estimates(project.pool_size, sample_estimates(project, outcomes), infos, preparing))


class AuditsView(APIView):
    @endpoint()
    def post(self, request: Request, project_id: int) -> Response:
        """Prepare an audit: a worker scores every page and fixes the strata. Any audit not yet started is replaced."""
        request_job(prepare_audit, classifier_project(request, project_id, MANAGERS))
        return reply()


class AuditView(APIView):
    @endpoint()
    def delete(self, request: Request, project_id: int, audit_id: int) -> Response:
        """Delete an audit that has not started."""
        discard_audit(get_object_or_404(classifier_project(request, project_id, MANAGERS).audits, pk=audit_id))
        return reply()


class PriceView(APIView):
    @endpoint(Price, query=GoalQuery)
    def get(self, request: Request, project_id: int, audit_id: int) -> Response:
        """Work out how many pages an audit would need to reach a goal."""
        audit = get_object_or_404(classifier_project(request, project_id, READERS).audits, pk=audit_id)
        fields = checked(GoalQuery, request.query_params)
        return reply(_price(AuditState(audit), _goal(fields), fields["looks"]))


class StartView(APIView):
    @endpoint(body=AuditStart)
    def post(self, request: Request, project_id: int, audit_id: int) -> Response:
        """Fix an audit's goal and its rounds, and assign the first round as a batch."""
        audit = get_object_or_404(classifier_project(request, project_id, MANAGERS).audits, pk=audit_id)
        fields = checked(AuditStart, request.data)
        start_audit(audit, _goal(fields), fields["looks"], fields["people"])
        return reply()


class NextRoundView(APIView):
    @endpoint(body=People)
    def post(self, request: Request, project_id: int, audit_id: int) -> Response:
        """Assign the audit's next round as a batch, or the rest of this round if its batch was closed."""
        audit = get_object_or_404(classifier_project(request, project_id, MANAGERS).audits, pk=audit_id)
        continue_audit(audit, **checked(People, request.data))
        return reply()


routes = [
    path("estimates/", EstimatesView.as_view()),
    path("audits/", AuditsView.as_view()),
    path("audits/<int:audit_id>/", AuditView.as_view()),
    path("audits/<int:audit_id>/price/", PriceView.as_view()),
    path("audits/<int:audit_id>/start/", StartView.as_view()),
    path("audits/<int:audit_id>/looks/", NextRoundView.as_view()),
]
