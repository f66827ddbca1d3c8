"""Getting tasks and answering them. No reply says how an item was chosen, since that could sway the answer."""

from dataclasses import dataclass
from typing import Any

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.answers.api import drafts
from annotations.answers.api.lists import AnswerListView
from annotations.answers.api.replies import TaskInfo, TaskWork, task_infos, task_work
from annotations.answers.draft_changes import DraftChange
from annotations.answers.drafts import drafted_tasks, is_interrupted
from annotations.answers.held_tasks import PRELOAD, HeldTasks, assign_tasks
from annotations.answers.saving import MAX_ACTIVE_MS, Answer, StaleRevision, save_answer
from annotations.answers.suggestions import Suggestion
from annotations.answers.undo import last_step
from annotations.batches.dashboard import MyBatch, my_batches
from annotations.core.access import LABELLERS, project_for
from annotations.core.answer_fields import ChangeOfDraft, Draft, PlacedLabel, span_list, value_field
from annotations.core.contents import NewSpan
from annotations.core.limits import LONGEST_COMMENT
from annotations.core.replies import AnnotationInfo, annotation_info
from annotations.core.task_kind import kind_of
from annotations.models import LONGEST_LINK, Project, Status, SuggestionSource
from api_base.refusals import Conflict
from api_base.views import checked, endpoint, id_field, reply, signed_in
from corpus.replies import PageWords, page_words


class Preloading(serializers.Serializer):
    preload = serializers.IntegerField(
        min_value=0, max_value=10, default=PRELOAD, help_text="How many tasks to hold besides the one on screen."
    )


class ShownSuggestion(PlacedLabel):
    source = serializers.ChoiceField(SuggestionSource.choices)  # type: ignore[assignment]
    link = serializers.CharField(max_length=LONGEST_LINK, allow_blank=True, required=False)
    suggester = id_field(allow_null=True, required=False, help_text="Ignored: the server knows whose it served.")


class NewAnswer(Preloading, Draft):
    id = serializers.UUIDField(help_text="A new id that the client makes. A retry with the same id is saved only once.")
    task = id_field()
    status = serializers.ChoiceField(Status.choices, default=Status.LABELLED)
    label = id_field(allow_null=True, default=None)  # type: ignore[assignment]
    value = value_field(default=None)
    comment = serializers.CharField(max_length=LONGEST_COMMENT, allow_blank=True, default="")
    active_ms = serializers.IntegerField(min_value=0, max_value=MAX_ACTIVE_MS, default=0)
    suggested = span_list(ShownSuggestion(), help_text="Any suggestions that were shown besides those from the server.")
    restores = serializers.IntegerField(
        min_value=1,
        max_value=10**6,
        allow_null=True,
        default=None,
        help_text="If this is an undo that brings back an earlier answer, the revision of that answer.",
    )
    draft_changes = serializers.ListField(
        child=ChangeOfDraft(),
        allow_null=True,
        default=None,
        help_text="Changes to the draft that have not been sent yet. Whatever the draft then holds beyond this answer "
        "is kept. Null discards the draft.",
    )


@dataclass
class WordsOfPage(PageWords):
    page: int


@dataclass
class NextPages:
    tasks: list[TaskInfo]  # the page to show, then those to preload; none when nothing is free
    labelled: int
    skipped: int
    batches: list[MyBatch]
    words: list[WordsOfPage]  # of newly assigned pages, if answers have spans; this saves a request for each


@dataclass
class HeldTasksInfo(NextPages):
    drafts: list[TaskInfo]  # all your tasks that have a draft, held or not


@dataclass
class Saved(NextPages):
    annotation: AnnotationInfo
    work: TaskWork  # on the task that was answered


@dataclass
class LastStep:
    task: TaskInfo | None
    before: AnnotationInfo | None  # the answer that an undo would bring back


def _next_pages(project: Project, held: HeldTasks) -> NextPages:
    words = []
    if kind_of(project).answers.takes_spans:
        pages = [task.draw.page for task in held.newly_assigned]
        words = [WordsOfPage(**vars(page_words(page)), page=page.pk) for page in pages]
    return NextPages(
        tasks=task_infos(project, held.tasks),
        labelled=held.member.labelled,
        skipped=held.member.skipped,
        batches=my_batches(held.participations),
        words=words,
    )


def _answer(fields: dict[str, Any]) -> Answer:
    fields["spans"] = tuple(NewSpan(**span) for span in fields["spans"])
    fields["suggested"] = tuple(Suggestion(**each) for each in fields["suggested"])
    if fields["draft_changes"] is not None:
        fields["draft_changes"] = tuple(DraftChange(**each) for each in fields["draft_changes"])
    return Answer(**fields)


class NextView(APIView):
    @endpoint(HeldTasksInfo, body=Preloading)
    def post(self, request: Request, project_id: int) -> Response:
        """Get the tasks that you hold, topped up from your batches and the open queue.

        A task that you had begun when its lease ran out comes first.
        """
        project = project_for(request, project_id, LABELLERS)
        user = signed_in(request)
        held = assign_tasks(project, user, **checked(Preloading, request.data))
        drafted = drafted_tasks(project, user)
        held.tasks = [*filter(is_interrupted, drafted), *held.tasks]
        return reply(HeldTasksInfo(**vars(_next_pages(project, held)), drafts=task_infos(project, drafted)))


class AnnotationsView(AnswerListView):
    @endpoint(Saved, body=NewAnswer, shown_as=AnnotationInfo)
    def post(self, request: Request, project_id: int) -> Response:
        """Save an answer and get your next tasks.

        If `base_revision` is out of date, the reply is 409, with the current answer in `saved`.
        """
        project = project_for(request, project_id, LABELLERS)
        fields = checked(NewAnswer, request.data)
        preload = fields.pop("preload")
        try:
            annotation, held = save_answer(project, signed_in(request), _answer(fields), preload)
        except StaleRevision as stale:
            saved = annotation_info(project, stale.saved, stale.page)
            raise Conflict("This page was answered again in another window.", saved) from None
        work = task_work(project, annotation.task)
        if work.latest and work.latest.id == annotation.client_id:
            info = work.latest
        else:  # a retry that came after later revisions
            info = annotation_info(project, annotation, annotation.task.draw.page)
        return reply(Saved(**vars(_next_pages(project, held)), annotation=info, work=work))


class LastStepView(APIView):
    @endpoint(LastStep)
    def get(self, request: Request, project_id: int) -> Response:
        """Get the answer of yours that Undo would take back next, if there is one. Undos themselves are skipped."""
        project = project_for(request, project_id, LABELLERS)
        step = last_step(project, signed_in(request))
        if not step:
            return reply(LastStep(None, None))
        before = annotation_info(project, step.before, step.task.draw.page) if step.before else None
        return reply(LastStep(task_infos(project, [step.task])[0], before))


routes = [
    path("next/", NextView.as_view()),
    path("annotations/", AnnotationsView.as_view()),
    path("last-step/", LastStepView.as_view()),
    *drafts.routes,
]
