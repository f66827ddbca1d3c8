"""Planning and managing batches, and the dashboard."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.batches.actions import preview_batch, start_batch, update_batch
from annotations.batches.choosing import PAGE_STATES, PageFilter
from annotations.batches.dashboard import BatchInfo, PersonProgress, batch_infos, people_progress
from annotations.batches.plan_summary import BatchPlan, summarise_plan
from annotations.batches.planning import MAX_PAGES, BatchRequest
from annotations.batches.reassigning import Reassigned, reassign
from annotations.batches.skipped_pages import Offered, offer_skipped_pages
from annotations.blindness.feedback import note_answers_seen
from annotations.core.access import LABELLERS, MANAGERS, READERS, project_for
from annotations.models import WORK, Batch, BatchSource, BatchState
from annotations.practice.actions import admit, practise_again
from api_base.views import checked, endpoint, id_field, reply, share_field, signed_in


def members_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(
        child=id_field(), max_length=200, help_text="The ids of members of the project.", **options
    )


class Filter(serializers.Serializer):
    state = serializers.ChoiceField(PAGE_STATES, default="new")
    label = id_field(allow_null=True, default=None)  # type: ignore[assignment]
    book = serializers.CharField(max_length=200, allow_blank=True, default="")
    text = serializers.CharField(max_length=200, allow_blank=True, default="")
    query = serializers.CharField(
        max_length=500, allow_blank=True, default="", help_text="In a judging project, the text of one of its queries."
    )
    from_year = serializers.IntegerField(min_value=0, max_value=9999, allow_null=True, default=None)
    to_year = serializers.IntegerField(min_value=0, max_value=9999, allow_null=True, default=None)


class NewBatch(serializers.Serializer):
    name = serializers.CharField(max_length=120)
    source = serializers.ChoiceField(BatchSource.choices)  # type: ignore[assignment]
    people = members_field()
    pages = serializers.IntegerField(min_value=1, max_value=MAX_PAGES, allow_null=True, default=None)
    filter = Filter(required=False)
    list_text = serializers.CharField(
        allow_blank=True,
        default="",
        help_text="The pages of a batch from a list: a line for each book, leaf or range of leaves.",
    )
    page_ids = serializers.ListField(
        child=id_field(),
        max_length=MAX_PAGES,
        default=list,
        help_text="The pages of a batch from a list, by id. Use it instead of `list_text`.",
    )
    search = serializers.CharField(
        max_length=500,
        allow_blank=True,
        default="",
        help_text="The search that found `page_ids`. It is recorded with their draws.",
    )
    overlap_share = share_field(1, default=0)
    annotators_per_overlap = serializers.IntegerField(min_value=2, max_value=20, default=2)
    known_share = share_field(
        1, default=0, help_text="How many known answers to add to each person's pages, as a share of those pages."
    )
    due = serializers.DateField(allow_null=True, default=None)
    pass_mark = share_field(
        1,
        allow_null=True,
        default=None,
        help_text="For a practice batch, the score that people must reach before they get other work.",
    )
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
    batch = id_field(
        required=False, help_text="Report on this batch only. By default it is the whole project, without practice."
    )


def _request(data: object) -> BatchRequest:
    fields = checked(NewBatch, data)
    return BatchRequest(filter=PageFilter(**fields.pop("filter", {})), **fields)


def _batch_info(batch: Batch) -> BatchInfo:
    return next(info for info in batch_infos(batch.project) if info.id == batch.pk)


def _batch_for_admin(request: Request, project_id: int, batch_id: int) -> Batch:
    return get_object_or_404(project_for(request, project_id, MANAGERS).batches, pk=batch_id)


class PlanView(APIView):
    @endpoint(BatchPlan, body=NewBatch)
    def post(self, request: Request, project_id: int) -> Response:
        """Preview a batch: see who would get how many pages. The batch is not made."""
        project = project_for(request, project_id, MANAGERS)
        wanted = _request(request.data)
        plan = preview_batch(project, wanted)
        return reply(summarise_plan(project, plan, practice=wanted.source == BatchSource.PRACTICE))


class BatchesView(APIView):
    @endpoint(BatchInfo, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """List the project's batches, the newest first."""
        return reply(batch_infos(project_for(request, project_id, READERS)))

    @endpoint(BatchInfo, body=NewBatch, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        """Make a batch: choose its pages, and assign them to its people."""
        project = project_for(request, project_id, MANAGERS)
        wanted = _request(request.data)
        batch = start_batch(project, wanted)
        if wanted.source == BatchSource.FILTER and wanted.filter.label:  # this shows its maker what others answered
            draws = project.draws.filter(pk__in=batch.openings.filter(trial=WORK).values("draw"))
            note_answers_seen(signed_in(request), draws)
        return reply(_batch_info(batch), status=201)


class BatchView(APIView):
    @endpoint(BatchInfo, body=BatchChanges)
    def patch(self, request: Request, project_id: int, batch_id: int) -> Response:
        """Pause, resume, rename or close a batch. Closing it drops the unfinished work; finished work stays."""
        batch = _batch_for_admin(request, project_id, batch_id)
        update_batch(batch, **checked(BatchChanges, request.data, partial=True))
        return reply(_batch_info(batch))


class ReassignView(APIView):
    @endpoint(Reassigned, body=Reassignment)
    def post(self, request: Request, project_id: int, batch_id: int) -> Response:
        """Move the unfinished work of some members of a batch to others."""
        return reply(reassign(_batch_for_admin(request, project_id, batch_id), **checked(Reassignment, request.data)))


class AdmitView(APIView):
    @endpoint(body=Admission)
    def post(self, request: Request, project_id: int, batch_id: int) -> Response:
        """Let a member go on to other work although they have not passed this practice."""
        batch = _batch_for_admin(request, project_id, batch_id)
        member = get_object_or_404(batch.project.memberships, pk=checked(Admission, request.data)["member"])
        admit(get_object_or_404(batch.participants, user=member.user_id))
        return reply()


class AgainView(APIView):
    @endpoint()
    def post(self, request: Request, project_id: int, batch_id: int) -> Response:
        """Start a new attempt at a practice that you have finished."""
        batch = get_object_or_404(project_for(request, project_id, LABELLERS).batches, pk=batch_id)
        practise_again(get_object_or_404(batch.participants, user=signed_in(request)))
        return reply()


class DashboardView(APIView):
    @endpoint(PersonProgress, query=DashboardQuery, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """List each person's progress, speed and accuracy."""
        project = project_for(request, project_id, READERS)
        query = checked(DashboardQuery, request.query_params)
        batch = get_object_or_404(project.batches, pk=query["batch"]) if query else None
        return reply(people_progress(project, batch))


class OfferSkippedView(APIView):
    @endpoint(Offered)
    def post(self, request: Request, project_id: int) -> Response:
        """Offer each page that has only been skipped to one more person.

        The pages go to the open queue or, if the project works by batches only, to a new batch.
        """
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
