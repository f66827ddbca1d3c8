"""Undoing an operation: its steps from last to first, each in a transaction of its own."""

import time
from collections import Counter

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from api_base.refusals import Conflict
from jobs.actions import enqueue
from jobs.kinds import job_kind
from jobs.models import Job, Queue
from jobs.pacing import let_others_write
from jobs.progress import Run
from operations.models import Operation, OperationState
from operations.steps import STEP_KINDS

SECONDS_IN_A_REQUEST = 2  # a worker does what is left


def undo(operation: Operation, by: User) -> None:
    """Asking again tries what was kept, or was not reached."""
    _refuse_if_busy(operation)
    if not operation.steps.exists():
        return
    operation.steps.update(kept=None)
    deadline = time.monotonic() + SECONDS_IN_A_REQUEST
    while _undo_last_step(operation.pk, by):
        if time.monotonic() > deadline:
            undo_later(operation, by)
            return


def undo_later(operation: Operation, by: User | None) -> None:
    with transaction.atomic():
        job = enqueue(finish_undo, operation.subject, {"operation": operation.pk}, by=by)
        Operation.objects.filter(pk=operation.pk).update(undo_job=job, state=OperationState.UNDOING)


@job_kind("undo", Queue.IMPORTS)
def finish_undo(run: Run) -> str:
    """Arguments: `operation`."""
    operation = Operation.objects.filter(pk=run.job.arguments["operation"]).first()
    if not operation:
        return "Nothing was left to undo."
    steps = operation.steps.filter(kept__isnull=True).count()
    for done in range(steps):
        run.report(done / steps, "Undoing")
        began = time.monotonic()
        _undo_last_step(operation.pk, run.job.created_by)
        let_others_write(began)
    return "Undone."


def _refuse_if_busy(operation: Operation) -> None:
    unfinished = Job.objects.filter(finished_at=None)
    if unfinished.filter(pk=operation.job_id or 0).exists():
        raise Conflict("It is still being done. Cancel it, or wait until it ends.")
    if unfinished.filter(pk=operation.undo_job_id or 0).exists():
        raise Conflict("It is being undone already.")


@transaction.atomic
def _undo_last_step(operation_id: int, by: User | None) -> bool:
    """Says whether steps are left to try."""
    operation = Operation.objects.select_for_update().get(pk=operation_id)
    untried = operation.steps.filter(kept__isnull=True)
    step = untried.order_by("pk").last()
    if not step:
        return False
    undone = STEP_KINDS[step.kind](**step.details)
    if undone.kept.total():
        step.kept = dict(+undone.kept)
        step.save(update_fields=["kept"])
    else:
        step.delete()
    more = untried.exists()
    operation.taken_back = dict(Counter(operation.taken_back) + undone.taken_back)
    operation.state = OperationState.UNDOING if more else OperationState.UNDONE
    operation.undone_by = by
    operation.undone_at = timezone.now()
    operation.save()
    return more
