"""Keeping unfinished work. A draft stays until its author answers with it or discards it."""

from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotations.answers.draft_changes import (
    DraftChange,
    apply_changes,
    clear_draft,
    says_more_than_answer,
    store_draft,
)
from annotations.answers.held_tasks import take_opening
from annotations.answers.saving import checked_draft_changes
from annotations.answers.text_versions import carried_fields, carry_draft, version_meant
from annotations.core.current_details import SpanFields, with_current_details
from annotations.core.locking import locked
from annotations.labels.current_ids import current_label_ids
from annotations.models import Project, Task, TaskState
from api_base.refusals import Refusal


def own_tasks(project: Project, user: User) -> QuerySet[Task]:
    return project.tasks.filter(annotator=user).select_related("draw__page__book", "latest", "batch", "sent_back")


def drafted_tasks(project: Project, user: User) -> list[Task]:
    """In the order that they were assigned. Tasks of a finished practice are left out, as they cannot be answered."""
    tasks = own_tasks(project, user).filter(draft__isnull=False).order_by("position")
    return [task for task in tasks if not (task.is_practice and task.state == TaskState.RELEASED)]


def is_interrupted(task: Task) -> bool:
    """Whether its annotator had begun a draft when the task went back to the open queue."""
    begun = bool(task.draft or task.draft_comment or task.draft_rejected)
    return begun and task.state == TaskState.RELEASED and not task.batch_id


def change_draft(project: Project, user: User, task_id: int, change: DraftChange) -> Task:
    """If the page has been answered meanwhile, the change makes a draft on top of that answer."""
    with locked(project) as project:
        task = get_object_or_404(own_tasks(project, user), pk=task_id)
        if task.latest and task.is_practice:
            raise Refusal("This practice page has been answered, and cannot be changed.")
        label_ids = current_label_ids(project, [span["label"] for span in change.spans])
        apply_changes(task, checked_draft_changes(project, task, [change], label_ids), label_ids)
        if not says_more_than_answer(task, label_ids):
            clear_draft(task)
        store_draft(task)
        _renew_lease(project, task)
        return task


def replace_draft_spans(
    project: Project,
    user: User,
    task_id: int,
    base_revision: int,
    spans: Sequence[SpanFields],
    text_version: int | None = None,
) -> None:
    """Does nothing if the spans were marked on an outdated revision."""
    with locked(project) as project:
        task = get_object_or_404(own_tasks(project, user), pk=task_id)
        revision = task.latest.revision if task.latest else 0
        if base_revision == revision:
            label_ids = current_label_ids(project, [span["label"] for span in spans])
            spans = with_current_details(project, spans, label_ids, user.pk)
            carry_draft(task)
            task.draft = carried_fields(task, spans, version_meant(task, text_version))
            store_draft(task)
            _renew_lease(project, task)


def _renew_lease(project: Project, task: Task) -> None:
    """Someone who comes back after their lease ran out holds the page again, if it is still free."""
    if is_interrupted(task) and not project.batches_only and take_opening(task):
        task.state = TaskState.OPEN
        task.surplus = False
    task.lease_until = timezone.now() + timedelta(minutes=project.lease_minutes)
    task.save(update_fields=["state", "surplus", "batch", "lease_until"])
