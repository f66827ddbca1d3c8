"""Getting pages and answering them. No reply here holds a page's strategy or score."""

from dataclasses import dataclass

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.access import LABELLERS, project_for
from annotations.actions.answers import (
    MAX_ACTIVE_MS,
    Answer,
    NewSpan,
    StaleRevision,
    Suggestion,
    save_answer,
    save_draft,
)
from annotations.actions.tasks import PRELOAD, Hand, deal_tasks
from annotations.api.answer_lists import AnswerListView
from annotations.api.replies import item_infos
from annotations.api.task_replies import AnnotationInfo, TaskInfo, annotation_info, task_info
from annotations.models import (
    Kind,
    Project,
    Status,
    SuggestionSource,
)
from annotations.reports.dashboard import MyBatch, my_batches
from api_base.refusals import Conflict
from api_base.views import checked, endpoint, id_field, reply, signed_in
from corpus.replies import PageWords, page_words

MOST_SPANS = 10_000


class HandRequest(serializers.Serializer):
    preload = serializers.IntegerField(min_value=0, max_value=10, default=PRELOAD)


class PlacedLabel(serializers.Serializer):
    start = serializers.IntegerField(min_value=0, max_value=2**30, help_text="In code points.")
    end = serializers.IntegerField(min_value=0, max_value=2**30)
    label = id_field()  # type: ignore[assignment]


class ShownSuggestion(PlacedLabel):
    source = serializers.ChoiceField(SuggestionSource.choices)  # type: ignore[assignment]


class MarkedSpan(PlacedLabel):
    note = serializers.CharField(max_length=100_000, allow_blank=True, default="")
    unsure = serializers.BooleanField(default=False)


class Draft(serializers.Serializer):
    base_revision = serializers.IntegerField(min_value=0, max_value=10**6, default=0)
    spans = serializers.ListField(child=MarkedSpan(), max_length=MOST_SPANS, default=list)


class NewAnswer(HandRequest, Draft):
    id = serializers.UUIDField(help_text="Made by the client. Sending it again saves nothing more.")
    task = id_field()
    status = serializers.ChoiceField(Status.choices, default=Status.LABELLED)
    label = id_field(allow_null=True, default=None)  # type: ignore[assignment]
    comment = serializers.CharField(max_length=100_000, allow_blank=True, default="")
    active_ms = serializers.IntegerField(min_value=0, max_value=MAX_ACTIVE_MS, default=0)
    suggested = serializers.ListField(
        child=ShownSuggestion(), max_length=MOST_SPANS, default=list, help_text="All that were shown, taken or not."
    )


@dataclass
class WordsOfPage(PageWords):
    page: int


@dataclass
class HandInfo:
    tasks: list[TaskInfo]  # the page to show, then those to preload; none when nothing is free
    labelled: int
    skipped: int
    batches: list[MyBatch]
    words: list[WordsOfPage]  # in a span project, of the pages that were just dealt, which saves asking for them


@dataclass
class Saved(HandInfo):
    annotation: AnnotationInfo


def _hand_info(project: Project, hand: Hand) -> HandInfo:
    items = item_infos(task.draw for task in hand.tasks)
    tasks = [task_info(task, items[task.draw_id]) for task in hand.tasks]
    pages = [task.draw.page for task in hand.dealt if project.kind == Kind.SPAN]
    words = [WordsOfPage(**vars(page_words(page)), page=page.pk) for page in pages]
    return HandInfo(tasks, hand.member.labelled, hand.member.skipped, my_batches(hand.seats), words)


class NextView(APIView):
    @endpoint(HandInfo, body=HandRequest)
    def post(self, request: Request, project_id: int) -> Response:
        """The pages that you hold, topped up from the queue."""
        project = project_for(request, project_id, LABELLERS)
        return reply(_hand_info(project, deal_tasks(project, signed_in(request), **checked(HandRequest, request.data))))


class AnnotationsView(AnswerListView):
    @endpoint(Saved, body=NewAnswer)
    def post(self, request: Request, project_id: int) -> Response:
        """Save an answer and get the next pages. An outdated base_revision gets 409, with the answer in `saved`."""
        project, fields = project_for(request, project_id, LABELLERS), checked(NewAnswer, request.data)
        preload, fields["spans"] = fields.pop("preload"), tuple(NewSpan(**span) for span in fields["spans"])
        fields["suggested"] = tuple(Suggestion(**each) for each in fields["suggested"])
        try:
            annotation, hand = save_answer(project, signed_in(request), Answer(**fields), preload)
        except StaleRevision as stale:
            raise Conflict("This page was answered again in another window.", annotation_info(stale.saved)) from None
        return reply(Saved(**vars(_hand_info(project, hand)), annotation=annotation_info(annotation)))


class DraftView(APIView):
    @endpoint(body=Draft)
    def put(self, request: Request, project_id: int, task_id: int) -> Response:
        """Keep unfinished spans, so that the page can be finished in another browser. It renews the lease."""
        project, draft = project_for(request, project_id, LABELLERS), checked(Draft, request.data)
        spans = [NewSpan(**span) for span in draft["spans"]]
        save_draft(project, signed_in(request), task_id, draft["base_revision"], spans)
        return reply()


routes = [
    path("next/", NextView.as_view()),
    path("annotations/", AnnotationsView.as_view()),
    path("tasks/<int:task_id>/draft/", DraftView.as_view()),
]
