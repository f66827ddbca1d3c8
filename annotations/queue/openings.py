"""Releasing held tasks, so that their items can be assigned again."""

from django.db.models import QuerySet

from annotations.models import Opening, Task, TaskState


def release_tasks(tasks: QuerySet[Task]) -> None:
    """Put their pages back in the queue, or in their batches. Needs the project's lock."""
    if released := list(tasks.order_by("position")):
        Task.objects.filter(pk__in=[task.pk for task in released]).update(state=TaskState.RELEASED)
        Opening.objects.bulk_create(
            Opening(
                project_id=task.project_id,
                draw_id=task.draw_id,
                batch_id=task.batch_id,
                assignee_id=task.annotator_id if task.batch_id else None,
                trial=task.trial,
            )
            for task in released
            if not task.surplus
        )
