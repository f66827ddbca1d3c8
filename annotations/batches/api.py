"""Planning and managing batches, and the dashboard."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.batches.actions import Reassigned, preview_batch, reassign, start_batch, update_batch
from annotations.batches.choosing import PAGE_STATES, PageFilter
from annotations.batches.dashboard import BatchInfo, PersonProgress, batch_infos, people_progress, seconds_per_page
from annotations.batches.planning import MAX_PAGES, BatchRequest, Plan
from annotations.batches.skipped_pages import Offered, offer_skipped_pages
from annotations.blindness.feedback import note_answers_seen
from annotations.core.access import LABELLERS, MANAGERS, READERS, project_for
from annotations.models import WORK, Batch, BatchSource, BatchState, Project
from annotations.practice.actions import admit, practise_again
from api_base.views import checked, endpoint, id_field, reply, share_field, signed_in
from corpus.replies import PageInfo, page_info

_PAGES_SHOWN = 8


def members_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=id_field(), max_length=200, help_text="Members' ids.", **options)


class Filter(serializers.Serializer):
    state = serializers.ChoiceField(PAGE_STATES, default="new")
    label = id_field(allow_null=True, default=None)  # type: ignore[assignment]
    book = serializers.CharField(max_length=200, allow_blank=True, default="")
    text = serializers.CharField(max_length=200, allow_blank=True, default="")
    query = serializers.CharField(max_length=500, allow_blank=True, default="", help_text="In a judging project.")
    from_year = serializers.IntegerField(min_value=0, max_value=9999, allow_null=True, default=None)
    to_year = serializers.IntegerField(min_value=0, max_value=9999, allow_null=True, default=None)


class NewBatch(serializers.Serializer):
    name = serializers.CharField(max_length=120)
    source = serializers.ChoiceField(BatchSource.choices)  # type: ignore[assignment]
    people = members_field()
    pages = serializers.IntegerField(min_value=1, max_value=MAX_PAGES, allow_null=True, default=None)
    filter = Filter(required=False)
    list_text = serializers.CharField(allow_blank=True, default="", help_text="A line for each book, leaf or range.")
    page_ids = serializers.ListField(child=id_field(), max_length=MAX_PAGES, default=list, help_text="Instead of that.")
    search = serializers.CharField(max_length=500, allow_blank=True, default="", help_text="That found those pages.")
    overlap_share = share_field(1, default=0)
    annotators_per_overlap = serializers.IntegerField(min_value=2, max_value=20, default=2)
    known_share = share_field(1, default=0, help_text="Known answers added to each person's pages, as a share of them.")
    due = serializers.DateField(allow_null=True, default=None)
    pass_mark = share_field(1, allow_null=True, default=None, help_text="Makes a practice batch a gate.")
    for_newcomers = serializers.BooleanField(default=False)


class BatchChanges(serializers.Serializer):
    name = serializers.CharField(max_length=120)
    state = serializers.ChoiceField(BatchState.choices)
    due = serializers.DateField(allow_null=True)


class Reassignment(serializers.Serializer):
    away_from = members_field()
    to = members_field()


class Admission(serializers.Serializer):
    member = id_field()


class DashboardQuery(serializers.Serializer):
    batch = id_field(required=False, help_text="By default, the whole project but for practice.")


@dataclass
class Share:
    name: str
    pages: int
    shared: int  # with someone else
    known_answers: int  # on top of those
    seconds: float | None  # at their own pace so far, or else the project's


@dataclass
class SharedPages:
    first: str
    second: str
    pages: int


@dataclass
class BatchPlan:
    pages: int
    overlapped: int
    people: list[Share]
    pairs: list[SharedPages]
    notes: list[str]
    first_pages: list[PageInfo]  # none if the mix will choose them


def _request(data: object) -> BatchRequest:
    fields = checked(NewBatch, data)
    return BatchRequest(filter=PageFilter(**fields.pop("filter", {})), **fields)


def _plan_info(project: Project, plan: Plan, practice: bool) -> BatchPlan:
    overlaps = [] if practice else [sorted(map(plan.people.__getitem__, team)) for _, team in plan.pages if team[1:]]
    times = seconds_per_page(project, project.tasks.filter(trial=WORK))
    shares = []
    for person, name in plan.people.items():
        pages, checks = sum(person in team for _, team in plan.pages), len(plan.checks.get(person, []))
        seconds = pace.mean * (pages + checks) if (pace := times.get(person) or times[None]) else None
        shares.append(Share(name, pages, sum(name in team for team in overlaps), checks, seconds))
    pairs = Counter(pair for team in overlaps for pair in combinations(team, 2))
    first = [page for page, _ in plan.pages[:_PAGES_SHOWN] if page]
    pooled = project.pool.filter(item__in=first).select_related("page__book")
    pages_by_id = {each.item: each.page for each in pooled}
    return BatchPlan(
        pages=len(plan.pages),
        overlapped=len(overlaps),
        people=shares,
        pairs=[SharedPages(*pair, count) for pair, count in sorted(pairs.items())],
        notes=plan.notes,
        first_pages=[page_info(pages_by_id[page]) for page in first],
    )


def _batch_info(batch: Batch) -> BatchInfo:
    return next(info for info in batch_infos(batch.project) if info.id == batch.pk)


def _managed(request: Request, project_id: int, batch_id: int) -> Batch:
    return get_object_or_404(project_for(request, project_id, MANAGERS).batches, pk=batch_id)


class PlanView(APIView):
    @endpoint(BatchPlan, body=NewBatch)
    def post(self, request: Request, project_id: int) -> Response:
        """Who would get what. Nothing is changed."""
        project, wanted = project_for(request, project_id, MANAGERS), _request(request.data)
        return reply(_plan_info(project, preview_batch(project, wanted), wanted.source == BatchSource.PRACTICE))


class BatchesView(APIView):
    @endpoint(BatchInfo, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """The newest first."""
        return reply(batch_infos(project_for(request, project_id, READERS)))

    @endpoint(BatchInfo, body=NewBatch, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        """Choose pages, and deal them out."""
        project = project_for(request, project_id, MANAGERS)
        wanted = _request(request.data)
        batch = start_batch(project, wanted)
        if wanted.source == BatchSource.FILTER and wanted.filter.label:  # so its maker knows what others answered
            draws = project.draws.filter(pk__in=batch.openings.filter(trial=WORK).values("draw"))
            note_answers_seen(signed_in(request), draws)
        return reply(_batch_info(batch), status=201)


class BatchView(APIView):
    @endpoint(BatchInfo, body=BatchChanges)
    def patch(self, request: Request, project_id: int, batch_id: int) -> Response:
        """Pause, resume, rename or close it. Closing gives up what is left; finished work stays."""
        batch = _managed(request, project_id, batch_id)
        update_batch(batch, **checked(BatchChanges, request.data, partial=True))
        return reply(_batch_info(batch))


class ReassignView(APIView):
    @endpoint(Reassigned, body=Reassignment)
    def post(self, request: Request, project_id: int, batch_id: int) -> Response:
        """Share out what some members have left among others."""
        return reply(reassign(_managed(request, project_id, batch_id), **checked(Reassignment, request.data)))


class AdmitView(APIView):
    @endpoint(body=Admission)
    def post(self, request: Request, project_id: int, batch_id: int) -> Response:
        """Let someone in who has not passed the practice."""
        batch = _managed(request, project_id, batch_id)
        member = get_object_or_404(batch.project.memberships, pk=checked(Admission, request.data)["member"])
        admit(get_object_or_404(batch.participants, user=member.user_id))
        return reply()


class AgainView(APIView):
    @endpoint()
    def post(self, request: Request, project_id: int, batch_id: int) -> Response:
        """Take a practice that you have finished once more."""
        batch = get_object_or_404(project_for(request, project_id, LABELLERS).batches, pk=batch_id)
        practise_again(get_object_or_404(batch.participants, user=signed_in(request)))
        return reply()


class DashboardView(APIView):
    @endpoint(PersonProgress, query=DashboardQuery, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """Each person's progress, speed and accuracy."""
        project, query = project_for(request, project_id, READERS), checked(DashboardQuery, request.query_params)
        batch = get_object_or_404(project.batches, pk=query["batch"]) if query else None
        return reply(people_progress(project, batch))


class OfferSkippedView(APIView):
    @endpoint(Offered)
    def post(self, request: Request, project_id: int) -> Response:
        """Give each page that has only been skipped to one more person: by the open queue or, without it, a batch."""
        return reply(offer_skipped_pages(project_for(request, project_id, MANAGERS)))


routes = [
    path("batches/", BatchesView.as_view()),
    path("batches/plan/", PlanView.as_view()),
    path("batches/<int:batch_id>/", BatchView.as_view()),
    path("batches/<int:batch_id>/reassign/", ReassignView.as_view()),
    path("batches/<int:batch_id>/admit/", AdmitView.as_view()),
    path("batches/<int:batch_id>/again/", AgainView.as_view()),
    path("dashboard/", DashboardView.as_view()),
    path("offer-skipped/", OfferSkippedView.as_view()),
]
