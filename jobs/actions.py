"""Asking for jobs, cancelling them, and seeing that they end."""

import logging
import time
from datetime import timedelta
from functools import partial
from types import SimpleNamespace
from typing import Any

from celery import current_app
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from jobs.kinds import KINDS, JobKind
from jobs.models import SIDE_BY_SIDE, Job, JobState

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
_ROUTINE_JOBS_KEPT = timedelta(days=7)
_STALL_SECONDS = 0.9
_SKIP_AFTER_STALL_SECONDS = 10
_broker = SimpleNamespace(skip_until=0.0)


def waiting_job(kind: JobKind, subject: str) -> Job | None:
    """A routine job that has not started."""
    return Job.objects.filter(kind=kind.name, subject=subject, routine=True, state=JobState.QUEUED, attempts=0).first()


def enqueue(
    kind: JobKind,
    subject: str,
    arguments: dict[str, Any],
    *,
    by: User | None = None,
    delay: timedelta = timedelta(),
) -> Job:
    """Queue a job. If the kind is routine and such a job is waiting already, that job is returned instead."""
    identity = {"kind": kind.name, "subject": subject, "routine": kind.routine}
    details = {"queue": kind.queue, "arguments": arguments, "created_by": by, "not_before": timezone.now() + delay}
    if kind.routine:
        job, created = Job.objects.get_or_create(**identity, state=JobState.QUEUED, attempts=0, defaults=details)
    else:
        job = Job.objects.create(**identity, **details)
        created = True
    if created and not delay:  # the workers find delayed jobs by polling
        transaction.on_commit(partial(wake_worker, kind.queue))
    return job


def wake_worker(queue: str) -> None:
    """Ask a worker to look at the job table. If the message is lost, polling finds the job anyway."""
    started = time.monotonic()
    if queue == SIDE_BY_SIDE or started < _broker.skip_until:
        return
    try:
        current_app.send_task("jobs.drain", args=[queue], queue=queue, retry=False)
    except Exception as error:  # each transport has errors of its own
        logger.warning("The broker could not be reached: %s", error)
        # Skip a stalled broker for a while, or a request that queues many jobs would wait for it each time.
        if time.monotonic() - started >= _STALL_SECONDS:
            _broker.skip_until = time.monotonic() + _SKIP_AFTER_STALL_SECONDS


def cancel(job: Job) -> None:
    """A running job stops the next time that it reports progress."""
    if not finish(Job.objects.filter(pk=job.pk, state=JobState.QUEUED), JobState.CANCELLED, "Cancelled."):
        Job.objects.filter(pk=job.pk, state=JobState.RUNNING).update(cancel_requested=True)


def cancel_all(subject: str) -> None:
    for job in Job.objects.filter(subject=subject, finished_at=None):
        cancel(job)


def finish(match: QuerySet[Job], state: JobState, message: str) -> bool:
    """End the one job that matches, unless it has changed since."""
    job = match.first()
    progress = {"progress": 1} if state == JobState.DONE else {}
    if not job or not match.update(state=state, message=message, finished_at=timezone.now(), **progress):
        return False
    kind = KINDS.get(job.kind)
    if kind and kind.clean_up:
        kind.clean_up(job)
    return True


def recover_abandoned_jobs() -> None:
    """Queue again the jobs whose worker died, up to MAX_ATTEMPTS times."""
    silent_since = timezone.now() - timedelta(seconds=settings.JOB_SILENCE_SECONDS)
    abandoned = Q(state=JobState.RUNNING, heartbeat_at__lt=silent_since)
    for job in Job.objects.filter(abandoned):
        match = Job.objects.filter(abandoned, pk=job.pk)
        if job.cancel_requested:
            finish(match, JobState.CANCELLED, "Cancelled.")
        elif job.for_command:
            finish(match, JobState.FAILED, "Its command was stopped.")
        elif job.attempts >= MAX_ATTEMPTS:
            finish(match, JobState.FAILED, f"Its worker stopped {job.attempts} times; it may lack memory.")
        else:
            match.update(state=JobState.QUEUED, message="Its worker stopped, so it will run again.")


def forget_old_routine_jobs() -> None:
    Job.objects.filter(routine=True, finished_at__lt=timezone.now() - _ROUTINE_JOBS_KEPT).delete()
