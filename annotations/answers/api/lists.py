"""Listing saved answers. Annotators see their own; admins and researchers see everyone's."""

from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from more_itertools import chunked
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.answers.api.replies import TaskInfo, task_info
from annotations.answers.text_versions import note_text_served
from annotations.blindness.viewer import BlindQuery, Viewer
from annotations.core.access import READERS, project_for, role_and_project
from annotations.core.contents import annotation_contents
from annotations.core.replies import AnnotationInfo, annotation_info, item_infos
from annotations.models import (
    ANSWERED,
    LABELLED_WORK,
    WORK,
    BatchSource,
    Project,
    Role,
    Span,
    Status,
    Task,
    TaskState,
    imported_names,
)
from api_base.views import checked, endpoint, id_field, reply, signed_in
from corpus.models import TextVersion

_ANSWERS_AT_ONCE = 500


class AnswerQuery(BlindQuery):
    mine = serializers.BooleanField(
        default=False, help_text="List only your own answers. This is always so for an annotator."
    )
    status = serializers.ChoiceField(Status.choices, required=False)
    label = id_field(required=False)  # type: ignore[assignment]
    commented = serializers.BooleanField(default=False)
    text_changed = serializers.BooleanField(
        default=False, help_text="List only answers with a span whose words have been corrected since it was marked."
    )
    disputed = serializers.BooleanField(default=False, help_text="List only answers that differ from someone else's.")
    before = id_field(required=False, help_text="To get the following answers, give the `next` of the previous reply.")
    limit = serializers.IntegerField(min_value=1, max_value=200, default=30)


@dataclass
class AnsweredTask(TaskInfo):
    annotator: str


@dataclass
class AnswerList:
    answers: list[AnsweredTask]
    next: int | None
    hidden: int  # how many items have answers that `blind` hides, whatever the filters


def _visible_tasks(project: Project, user: User, role: Role, only_mine: bool = False) -> QuerySet[Task]:
    """An annotator sees no task but their own, and cannot tell which are checks."""
    if role in READERS and not only_mine:
        return project.tasks.filter(Q(trial=WORK) | Q(annotator=user))
    return project.tasks.filter(annotator=user)


def _differs(field: str) -> Q:
    """The field differs from the outer row's. A field that the task kind does not use is null, and never differs."""
    return Q(**{f"{field}__isnull": False}) & ~Q(**{field: OuterRef(field)})


def _filtered(tasks: QuerySet[Task], query: dict[str, Any]) -> QuerySet[Task]:
    spans = Span.objects.filter(annotation=OuterRef("latest"))
    if "status" in query:
        tasks = tasks.filter(state=query["status"])
    if "before" in query:
        tasks = tasks.filter(latest__lt=query["before"])
    if "label" in query:
        tasks = tasks.filter(Q(latest__label=query["label"]) | Exists(spans.filter(label=query["label"])))
    if query["commented"]:
        tasks = tasks.filter(~Q(latest__comment="") | Exists(spans.filter(~Q(note="") | Q(unsure=True))))
    if query["disputed"]:
        others = Task.objects.filter(LABELLED_WORK, draw=OuterRef("draw"))
        differing = others.filter(_differs("latest__label") | _differs("latest__value"))
        tasks = tasks.filter(Exists(differing), state=TaskState.LABELLED)
    return tasks


def _with_changed_spans(project: Project, tasks: QuerySet[Task]) -> QuerySet[Task]:
    corrected = tasks.filter(Exists(TextVersion.objects.filter(page=OuterRef("draw__page"))))
    labels = project.labels.in_bulk()
    marked = [
        answer
        for some in chunked(corrected.values_list("latest", flat=True), _ANSWERS_AT_ONCE)
        for answer, content in annotation_contents(labels, some).items()
        if content.changed_spans
    ]
    return tasks.filter(latest__in=marked)


class AnswerListView(APIView):
    @endpoint(AnswerList, query=AnswerQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """List saved answers, the most recent first."""
        query = checked(AnswerQuery, request.query_params)
        user = signed_in(request)
        role, project = role_and_project(user, project_id)
        viewer = Viewer(project, user, blind=query["blind"] and role in READERS and not query["mine"])
        tasks = _visible_tasks(project, user, role, query["mine"]).filter(state__in=ANSWERED)
        tasks = tasks.filter(Q(annotator=user) | ~Exists(viewer.hidden.filter(pk=OuterRef("draw"))))
        tasks = tasks.exclude(batch__source=BatchSource.PRACTICE)
        if query["disputed"]:
            project_for(request, project_id, READERS)  # the filter would show an annotator what a colleague answered
        tasks = _filtered(tasks, query)
        if query["text_changed"]:
            tasks = _with_changed_spans(project, tasks)
        tasks = tasks.select_related("draw__page__book", "latest", "annotator", "batch", "sent_back")
        tasks = tasks.defer("draw__page__layout")
        found = list(tasks.prefetch_related("latest__spans").order_by("-latest")[: query["limit"] + 1])
        shown = found[: query["limit"]]
        items = item_infos(project, (task.draw for task in shown))
        note_text_served(task for task in shown if task.annotator == user)
        of_others = [task for task in shown if task.annotator != user]
        revealing = shown if query["disputed"] else of_others
        viewer.note_seen(pk__in=[task.draw_id for task in revealing])
        names = imported_names(project.memberships.select_related("user")) if of_others else {}
        answers = [
            AnsweredTask(
                **vars(task_info(project, task, items[task.draw_id], task.annotator == user)),
                annotator=names.get(task.annotator.username, task.annotator.username),
            )
            for task in shown
        ]
        following = shown[-1].latest_id if len(found) > len(shown) else None
        return reply(AnswerList(answers, following, viewer.hidden.count()))


class RevisionsView(APIView):
    @endpoint(AnnotationInfo, query=BlindQuery, many=True)
    def get(self, request: Request, project_id: int, task_id: int) -> Response:
        """List the revisions of one task's answer, oldest first. If `blind` hides them, the reply is 409."""
        user = signed_in(request)
        role, project = role_and_project(user, project_id)
        task = get_object_or_404(_visible_tasks(project, user, role).select_related("draw__page"), pk=task_id)
        if task.annotator_id != user.pk:
            Viewer(project, user, **checked(BlindQuery, request.query_params)).see_or_refuse(pk=task.draw_id)
        revisions = task.annotations.order_by("revision")
        return reply([annotation_info(project, annotation, task.draw.page) for annotation in revisions])


routes = [
    path("tasks/<int:task_id>/annotations/", RevisionsView.as_view()),
]
