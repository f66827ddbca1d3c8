"""The reads and writes of save-and-next (`POST annotations/`), from authentication to the receivers of its signals.

An annotator waits for that request at every key press, and ordinary querysets make it four times as slow. So these
skip most of the ORM, by way of Django's internals. All other code uses ordinary querysets.

Each has a case in `tests/annotations/core/test_fast_queries.py`, which compares it with the ordinary queryset.
Each must find its rows by an index, so that it stays quick in a large project.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db.models import Count, Exists, Model, OuterRef, QuerySet

from annotations.core._private_orm import prepared, rows
from annotations.core._private_orm.prepared import Prepared, PreparedPerModel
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
    Project,
    Span,
    Task,
    TaskState,
    has_had_feedback,
    is_new_to,
)
from corpus.models import Page
from jobs.models import Job, JobState

# Who is asking. A table of a higher package cannot be imported here, so its model is an argument.


@Prepared
def session(key: str, now: datetime) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now)


@Prepared
def active_user(user: int) -> QuerySet[User]:
    return User.objects.filter(pk=user, is_active=True)


@PreparedPerModel
def token_with_user(model: type[Model], digest: str) -> QuerySet[Any]:
    return model._default_manager.select_related("user").filter(digest=digest, user__is_active=True)


@Prepared
def project_by_id(project: int) -> QuerySet[Project]:
    return Project.objects.filter(pk=project)


@Prepared
def project_for_update(project: int) -> QuerySet[Project]:
    return Project.objects.select_for_update(no_key=True).filter(pk=project)


@Prepared
def member(project: int, user: int) -> QuerySet[Membership]:
    return Membership.objects.filter(project=project, user=user)


@Prepared
def active_member_with_project(project: int, user: int) -> QuerySet[Membership]:
    return Membership.objects.filter(project=project, user=user, active=True).select_related("project")


# Saving the answer.


@Prepared
def task_to_answer(task: int, project: int, user: int) -> QuerySet[Task]:
    tasks = Task.objects.filter(pk=task, project=project, annotator=user).select_related("draw__page")
    tasks = tasks.defer("draw__page__text", "draw__page__layout", "draw__page__tokens")
    return tasks.annotate(had_feedback=has_had_feedback(user))  # type: ignore[no-redef]


@Prepared
def annotation_with_id(client_id: UUID) -> QuerySet[Annotation]:
    return Annotation.objects.filter(client_id=client_id)


@Prepared
def label_merges(project: int) -> QuerySet[Label, Any]:
    return Label.objects.filter(project=project).values_list("pk", "merged_into")


@Prepared
def page_text(page: int) -> QuerySet[Page, Any]:
    """With the number of its version."""
    return Page.objects.filter(pk=page).values_list("text", "text_version")


@Prepared
def _spans(annotation: int) -> QuerySet[Span]:
    return Span.objects.filter(annotation=annotation)


def spans_of(annotation: Annotation) -> list[Span]:
    """Like `annotation.spans.all()`, it makes no query if they were prefetched."""
    if prepared.is_prefetched(annotation, "spans"):
        return list(annotation.spans.all())
    return _spans(annotation.pk)


@Prepared
def openings_of(draw: int, trial: int) -> QuerySet[Opening]:
    return Opening.objects.filter(draw=draw, trial=trial).order_by("-pk")


# Choosing the next tasks.


def _with_pages(tasks: QuerySet[Task]) -> QuerySet[Task]:
    return tasks.select_related("draw__page__book").defer("lease_until", "draw__created_at")  # times are slow to parse


@Prepared
def open_participations(project: int, user: int) -> QuerySet[Participant]:
    theirs = Participant.objects.filter(batch__project=project, user=user)
    return theirs.exclude(batch__state=BatchState.CLOSED).select_related("batch")


@Prepared
def leases(project: int) -> QuerySet[Task, Any]:
    """Of the tasks that anyone holds."""
    return Task.objects.filter(project=project, state__in=HELD).values_list("pk", "annotator", "batch", "lease_until")


@Prepared
def held_tasks(project: int, user: int) -> QuerySet[Task]:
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
    """The next opening of an item that someone else holds, has answered or has been assigned."""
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
def earlier_task(draw: int, user: int, trial: int) -> QuerySet[Task]:
    return Task.objects.filter(draw=draw, annotator=user, trial=trial)


@Prepared
def queued_draws(project: int) -> QuerySet[Draw, Any]:
    return Draw.objects.filter(project=project, state=DrawState.QUEUED).values_list("pk", flat=True)


POOL_COLUMNS = ("pk", "page", "candidate", "page__book", "rank")


@Prepared
def first_undrawn(project: int) -> QuerySet[PoolPage, Any]:
    return PoolPage.objects.filter(project=project, drawn=False).order_by("rank").values_list(*POOL_COLUMNS)[:1]


# What the receivers of its signals ask.


@Prepared
def followers(project: int) -> QuerySet[Project]:
    return Project.objects.filter(source_project=project)


@Prepared
def waiting_job(kind: str, subject: str) -> QuerySet[Job, int]:
    """The id of a routine job that has not started."""
    jobs = Job.objects.filter(kind=kind, subject=subject, routine=True, state=JobState.QUEUED, attempts=0)
    return jobs.values_list("pk", flat=True)


@PreparedPerModel
def one_of_project(model: type[Model], project: int) -> QuerySet[Any]:
    """The project's row in that table, such as its sampling plan."""
    return model._default_manager.filter(project=project)


@PreparedPerModel
def any_id_of_project(model: type[Model], project: int) -> QuerySet[Any, int]:
    """For asking whether the project has any row in that table."""
    return model._default_manager.filter(project=project).values_list("pk", flat=True)[:1]


# Writes. Fields go by their attributes, such as `batch_id`. No signal is sent, no `save` runs, and nothing cascades.


def insert(row: Model) -> None:
    """Like `row.save()` for a new row."""
    rows.insert(row)


def insert_many(model: type[Model], values: Sequence[Mapping[str, object]]) -> None:
    """Like `bulk_create`. Each mapping gives every field of one row, except its id."""
    rows.insert_many(model, values)


def update(model: type[Model], ids: Sequence[int], **values: object) -> None:
    """Like `filter(pk__in=ids).update(**values)`."""
    rows.update(model, ids, values)


def save(row: Model, *fields: str) -> None:
    """Like `row.save(update_fields=fields)`."""
    rows.update(type(row), [row.pk], {field: getattr(row, field) for field in fields})


def delete(row: Model) -> None:
    """Like `row.delete()`, for a row that nothing refers to."""
    rows.delete(row)
