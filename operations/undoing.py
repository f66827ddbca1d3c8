"""Undoing an operation: its steps from last to first, each in a transaction of its own."""

import time

from django.contrib.auth.models import User
from django.db import transaction

from api_base.refusals import Conflict
from jobs.actions import enqueue
from jobs.models import Job
from operations.job_kinds import finish_undo
from operations.models import Operation, OperationState
from operations.steps import undo_last_step

SECONDS_IN_A_REQUEST = 2  # a worker does what is left


def undo(operation: Operation, by: User) -> None:
    """Asking again retries the steps that kept something, and does those that were not reached."""
    _refuse_if_busy(operation)
    if not operation.steps.exists():
        return
    operation.steps.update(kept=None)
    deadline = time.monotonic() + SECONDS_IN_A_REQUEST
    while undo_last_step(operation.pk, by):
        if time.monotonic() > deadline:
            undo_later(operation, by)
            return


def undo_later(operation: Operation, by: User | None) -> None:
    with transaction.atomic():
        job = enqueue(finish_undo, operation.subject, {"operation": operation.pk}, by=by)
        Operation.objects.filter(pk=operation.pk).update(undo_job=job, state=OperationState.UNDOING)


def _refuse_if_busy(operation: Operation) -> None:
    unfinished = Job.objects.filter(finished_at=None)
    if unfinished.filter(pk=operation.job_id or 0).exists():
        raise Conflict("It is still being done. Cancel it, or wait until it ends.")
    if unfinished.filter(pk=operation.undo_job_id or 0).exists():
        raise Conflict("It is being undone already.")
