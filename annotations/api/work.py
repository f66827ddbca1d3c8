"""Getting pages and answering them. No reply here holds a page's strategy or score."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.access import LABELLERS, READERS, project_for, role_and_project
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
from annotations.api.replies import ContentInfo, ItemInfo, SpanInfo, content_info, item_infos
from annotations.models import (
    ANSWERED,
    VOTES,
    WORK,
    Annotation,
    BatchSource,
    Kind,
    Membership,
    Project,
    Span,
    Status,
    SuggestionSource,
    Task,
    TaskState,
)
from annotations.models.people import imported_names
from annotations.reports.dashboard import MyBatch, my_batches
from annotations.reports.guidelines import RuleInfo
from annotations.reports.lessons import lesson_for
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


class AnswerQuery(serializers.Serializer):
    mine = serializers.BooleanField(default=False, help_text="An annotator only ever gets their own.")
    status = serializers.ChoiceField(Status.choices, required=False)
    label = id_field(required=False)  # type: ignore[assignment]
    commented = serializers.BooleanField(default=False)
    disputed = serializers.BooleanField(default=False, help_text="Another person gave the page another label.")
    before = id_field(required=False, help_text="The `next` of the last reply.")
    limit = serializers.IntegerField(min_value=1, max_value=200, default=30)


@dataclass
class AnnotationInfo:
    id: UUID
    revision: int
    status: Status
    label: int | None
    spans: list[SpanInfo]
    comment: str
    created_at: datetime


@dataclass
class TaskInfo(ItemInfo):
    id: int
    latest: AnnotationInfo | None
    draft: list[SpanInfo] | None  # shown to its author only
    batch: int | None
    practice: bool  # once it is answered, its lesson can be had
    sent_back: str  # an adjudicator's comment; answer the page again to clear it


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


@dataclass
class AnsweredTask(TaskInfo):
    annotator: str


@dataclass
class AnswerList:
    answers: list[AnsweredTask]
    next: int | None


@dataclass
class LessonInfo:
    given: ContentInfo | None  # null for a skip
    right: ContentInfo
    score: float
    comment: str
    rules: list[RuleInfo]


def annotation_info(saved: Annotation) -> AnnotationInfo:
    rows = [] if saved.label_id else saved.distinct_spans()
    spans = [SpanInfo(span.start, span.end, span.label_id, span.note, span.unsure) for span in rows]
    return AnnotationInfo(
        saved.client_id, saved.revision, Status(saved.status), saved.label_id, spans, saved.comment, saved.created_at
    )


def _task_info(task: Task, item: ItemInfo, own: bool = True) -> TaskInfo:
    draft = [SpanInfo(**span) for span in task.draft] if own and task.draft is not None else None
    return TaskInfo(
        **vars(item),
        id=task.pk,
        latest=annotation_info(task.latest) if task.latest else None,
        draft=draft,
        batch=task.batch_id,
        practice=task.is_practice,
        sent_back=task.sent_back.comment if task.sent_back else "",
    )


def _hand_info(project: Project, hand: Hand) -> HandInfo:
    items = item_infos(task.draw for task in hand.tasks)
    tasks = [_task_info(task, items[task.draw_id]) for task in hand.tasks]
    pages = [task.draw.page for task in hand.dealt if project.kind == Kind.SPAN]
    words = [WordsOfPage(**vars(page_words(page)), page=page.pk) for page in pages]
    return HandInfo(tasks, hand.member.labelled, hand.member.skipped, my_batches(hand.seats), words)


def _visible_tasks(request: Request, project_id: int, only_mine: bool = False) -> QuerySet[Task]:
    """Blindness is kept here: an annotator sees no task but their own, and cannot tell which are checks."""
    user = signed_in(request)
    role, project = role_and_project(user, project_id)
    if role in READERS and not only_mine:
        return project.tasks.filter(Q(trial=WORK) | Q(annotator=user))
    return project.tasks.filter(annotator=user)


class NextView(APIView):
    @endpoint(HandInfo, body=HandRequest)
    def post(self, request: Request, project_id: int) -> Response:
        """The pages that you hold, topped up from the queue."""
        project = project_for(request, project_id, LABELLERS)
        return reply(_hand_info(project, deal_tasks(project, signed_in(request), **checked(HandRequest, request.data))))


class AnnotationsView(APIView):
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

    @endpoint(AnswerList, query=AnswerQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """Answered pages, the most recently saved first."""
        query = checked(AnswerQuery, request.query_params)
        tasks = _visible_tasks(request, project_id, query["mine"]).filter(state__in=ANSWERED)
        tasks = tasks.exclude(batch__source=BatchSource.PRACTICE)
        lookups = {"status": "state", "before": "latest__lt"}
        tasks = tasks.filter(**{lookup: query[name] for name, lookup in lookups.items() if name in query})
        spans = Span.objects.filter(annotation=OuterRef("latest"))
        if "label" in query:
            tasks = tasks.filter(Q(latest__label=query["label"]) | Exists(spans.filter(label=query["label"])))
        if query["commented"]:
            tasks = tasks.filter(~Q(latest__comment="") | Exists(spans.filter(~Q(note="") | Q(unsure=True))))
        if query["disputed"]:
            project_for(request, project_id, READERS)  # it would tell an annotator of a colleague's answer
            others = Task.objects.filter(VOTES, draw=OuterRef("draw"))
            differing = others.filter(~Q(latest__label=OuterRef("latest__label")))
            tasks = tasks.filter(Exists(differing), state=TaskState.LABELLED)
        tasks = tasks.select_related("draw__page__book", "latest", "annotator", "batch", "sent_back")
        tasks = tasks.defer("draw__page__layout")
        found = list(tasks.prefetch_related("latest__spans").order_by("-latest")[: query["limit"] + 1])
        shown = found[: query["limit"]]
        items = item_infos(task.draw for task in shown)
        members = Membership.objects.filter(project=project_id).select_related("user")
        names = imported_names(members) if any(not task.annotator.is_active for task in shown) else {}
        answers = [
            AnsweredTask(
                **vars(_task_info(task, items[task.draw_id], task.annotator == request.user)),
                annotator=names.get(task.annotator.username, task.annotator.username),
            )
            for task in shown
        ]
        return reply(AnswerList(answers, shown[-1].latest_id if len(found) > len(shown) else None))


class RevisionsView(APIView):
    @endpoint(AnnotationInfo, many=True)
    def get(self, request: Request, project_id: int, task_id: int) -> Response:
        """Every revision of one task's answer, oldest first."""
        task = get_object_or_404(_visible_tasks(request, project_id), pk=task_id)
        return reply([annotation_info(annotation) for annotation in task.annotations.order_by("revision")])


class DraftView(APIView):
    @endpoint(body=Draft)
    def put(self, request: Request, project_id: int, task_id: int) -> Response:
        """Keep unfinished spans, so that the page can be finished in another browser. It renews the lease."""
        project, draft = project_for(request, project_id, LABELLERS), checked(Draft, request.data)
        spans = [NewSpan(**span) for span in draft["spans"]]
        save_draft(project, signed_in(request), task_id, draft["base_revision"], spans)
        return reply()


class LessonView(APIView):
    @endpoint(LessonInfo)
    def get(self, request: Request, project_id: int, task_id: int) -> Response:
        """The right answer to a practice page that you have answered, and its rules."""
        project = project_for(request, project_id, LABELLERS)
        practised = project.tasks.filter(batch__source=BatchSource.PRACTICE, state__in=ANSWERED)
        lesson = lesson_for(get_object_or_404(practised, pk=task_id, annotator=signed_in(request)))
        ids = dict(project.labels.values_list("name", "pk"))
        given = content_info(lesson.given, ids) if lesson.given else None
        return reply(LessonInfo(given, content_info(lesson.right, ids), lesson.score, lesson.comment, lesson.rules))
