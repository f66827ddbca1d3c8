"""The queries that each answer and each dealt page need. All find their rows by an index, however many there are."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotations.models import (
    HELD,
    Annotation,
    Batch,
    BatchState,
    Draw,
    DrawState,
    Label,
    Membership,
    Opening,
    Participant,
    PoolPage,
    Task,
    TaskState,
    has_had_feedback,
)
from api_base.prepared import Prepared


def lapsed_tasks(project: int, now: datetime) -> QuerySet[Task]:
    return Task.objects.filter(project=project, state__in=HELD, lease_until__lt=now, batch=None)


def is_new_to(user: int) -> Q:
    tasks = Task.objects.filter(draw=OuterRef("draw"), annotator=user).exclude(state=TaskState.RELEASED)
    return Q(~Exists(tasks), ~Exists(Opening.objects.filter(draw=OuterRef("draw"), assignee=user)))


def _with_pages(tasks: QuerySet[Task]) -> QuerySet[Task]:
    return tasks.select_related("draw__page__book").defer("lease_until", "draw__created_at")  # times are slow to read


@Prepared
def member(project: int, user: int) -> QuerySet[Membership]:
    return Membership.objects.filter(project=project, user=user)


@Prepared
def open_participants(project: int, user: int) -> QuerySet[Participant]:
    return (
        Participant.objects.filter(batch__project=project, user=user)
        .exclude(batch__state=BatchState.CLOSED)
        .select_related("batch")
    )


@Prepared
def task_to_answer(task: int, project: int, user: int) -> QuerySet[Task]:
    informed = has_had_feedback(user)
    return (
        Task.objects.filter(pk=task, project=project, annotator=user).select_related("draw").annotate(informed=informed)
    )


@Prepared
def annotation_with_id(client_id: UUID) -> QuerySet[Annotation]:
    return Annotation.objects.filter(client_id=client_id)


@Prepared
def label_merges(project: int) -> QuerySet[Label, Any]:
    return Label.objects.filter(project=project).values_list("pk", "merged_into")


@Prepared
def held(project: int) -> QuerySet[Task, Any]:
    """By anyone: ids, annotators, batches and leases."""
    return Task.objects.filter(project=project, state__in=HELD).values_list("pk", "annotator", "batch", "lease_until")


@Prepared
def in_hand(project: int, user: int) -> QuerySet[Task]:
    return _with_pages(Task.objects.filter(project=project, state__in=HELD, annotator=user))


@Prepared
def sent_back(project: int, user: int) -> QuerySet[Task, Any]:
    return Task.objects.filter(project=project, annotator=user, sent_back__isnull=False).values_list("sent_back", "pk")


@Prepared
def task_with_page(task: int) -> QuerySet[Task]:
    return _with_pages(Task.objects.filter(pk=task))


@Prepared
def next_in_queue(project: int, user: int, after: int) -> QuerySet[Opening]:
    return Opening.objects.filter(is_new_to(user), project=project, batch=None, pk__gt=after).order_by("pk")[:1]


@Prepared
def next_begun_in_queue(project: int, user: int, after: int) -> QuerySet[Opening]:
    """Of a page that someone else has, has had or is to get."""
    tasks = Task.objects.filter(draw=OuterRef("draw")).exclude(state=TaskState.RELEASED)
    assigned = Opening.objects.filter(draw=OuterRef("draw"), batch__isnull=False)
    queue = Opening.objects.filter(is_new_to(user), project=project, batch=None, pk__gt=after)
    return queue.filter(Exists(tasks) | Exists(assigned)).order_by("pk")[:1]


@Prepared
def slots_by_batch(project: int) -> QuerySet[Opening, Any]:
    """Batches, each with how many pages it has yet to choose."""
    slots = Opening.objects.filter(batch__in=Batch.objects.filter(project=project), slot__isnull=False)
    return slots.values_list("batch").annotate(Count("slot", distinct=True))


@Prepared
def next_assigned(batch: int, user: int) -> QuerySet[Opening]:
    return Opening.objects.filter(batch=batch, assignee=user).order_by("pk")[:1]


@Prepared
def openings_of(draw: int, trial: int) -> QuerySet[Opening]:
    return Opening.objects.filter(draw=draw, trial=trial).order_by("-pk")


@Prepared
def earlier_task(draw: int, user: int, trial: int) -> QuerySet[Task]:
    return Task.objects.filter(draw=draw, annotator=user, trial=trial)


@Prepared
def queued_draws(project: int) -> QuerySet[Draw, Any]:
    return Draw.objects.filter(project=project, state=DrawState.QUEUED).values_list("pk", flat=True)


@Prepared
def standing_draw(project: int, page: int) -> QuerySet[Draw]:
    return Draw.objects.filter(project=project, page=page).exclude(state=DrawState.WITHDRAWN)


_PLACE = ("pk", "page", "candidate", "page__book", "rank")


@Prepared
def first_undrawn(project: int) -> QuerySet[PoolPage, Any]:
    return PoolPage.objects.filter(project=project, drawn=False).order_by("rank").values_list(*_PLACE)[:1]


@Prepared
def pooled(project: int, item: int) -> QuerySet[PoolPage, Any]:
    """Its place, and then whether it is drawn."""
    return PoolPage.objects.filter(project=project, item=item).values_list(*_PLACE, "drawn")
