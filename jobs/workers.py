"""Which workers are alive, and how each polls the job table."""

import itertools
import logging
import threading
from collections.abc import Collection
from datetime import timedelta

from django.db import close_old_connections
from django.utils import timezone

from jobs.actions import forget_old_routine_jobs, recover_abandoned_jobs, wake_worker
from jobs.models import SIDE_BY_SIDE, STAND_IN, Job, JobState, Worker
from jobs.running import HEARTBEAT_SECONDS, runnable_jobs, start_side_by_side

logger = logging.getLogger(__name__)

_ALIVE_WITHIN = timedelta(seconds=5 * HEARTBEAT_SECONDS)
_TIDY_EVERY_SECONDS = 3600


def queues_with_workers() -> set[str]:
    queues = _queues_with_own_workers()
    return queues | {SIDE_BY_SIDE} if STAND_IN in queues else queues


def _queues_with_own_workers() -> set[str]:
    return set(Worker.objects.filter(seen_at__gte=timezone.now() - _ALIVE_WITHIN).values_list("queue", flat=True))


def poll_for_jobs(name: str, queues: Collection[str], stop: threading.Event) -> None:
    """Every second, wake the worker for jobs that fell due or whose message was lost. Runs until `stop` is set."""
    for second in itertools.count():
        try:
            _poll(name, queues, second)
        except Exception as error:  # cleaning up after a job reaches storage too, and polling must outlive any fault
            logger.warning("The worker could not look for jobs: %s", error)
            close_old_connections()
        if stop.wait(1):
            break
    Worker.objects.filter(name=name).delete()


def _poll(name: str, queues: Collection[str], second: int) -> None:
    if second % HEARTBEAT_SECONDS == 0:
        for queue in queues:
            Worker.objects.update_or_create(name=name, queue=queue, defaults={"seen_at": timezone.now()})
        recover_abandoned_jobs()
    if second % _TIDY_EVERY_SECONDS == 0:
        forget_old_routine_jobs()
        Worker.objects.filter(seen_at__lt=timezone.now() - timedelta(days=1)).delete()
    if SIDE_BY_SIDE in queues or (STAND_IN in queues and SIDE_BY_SIDE not in _queues_with_own_workers()):
        start_side_by_side(SIDE_BY_SIDE)
    for queue in set(queues) - {SIDE_BY_SIDE}:
        # A busy worker drains the queue when it is done, so more messages would only pile up.
        busy = Job.objects.filter(state=JobState.RUNNING, queue=queue).exists()
        if (not busy or second % 60 == 0) and runnable_jobs(queue).exists():
            wake_worker(queue)
