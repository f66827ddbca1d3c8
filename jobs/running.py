"""Taking a job from the table and running it."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import DatabaseError, IntegrityError, close_old_connections, connection, transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from api_base.outages import outage_in
from api_base.refusals import Refusal
from jobs.actions import finish
from jobs.kinds import KINDS, JobKind
from jobs.models import Job, JobState
from jobs.progress import ProgressCallback, Run, Stopped

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 3
MOST_THREADS = 16

_runs_in_this_process: set[Run] = set()
_threads: list[threading.Thread] = []


def runnable_jobs(queue: str) -> QuerySet[Job]:
    """What a person asked for comes first, since an import leaves routine jobs for each of its books."""
    same_work = Job.objects.filter(state=JobState.RUNNING, kind=OuterRef("kind"), subject=OuterRef("subject"))
    due = Job.objects.filter(state=JobState.QUEUED, queue=queue, not_before__lte=timezone.now())
    return due.filter(~Exists(same_work)).order_by("routine", "pk")


def drain(queue: str) -> None:
    """Run the queue's jobs until none is due."""
    while job := runnable_jobs(queue).first():
        if _claim(job):
            _execute(Run(job))


def start_side_by_side(queue: str) -> None:
    """Start a thread for each job that is due, up to a limit, and return at once."""
    _threads[:] = [thread for thread in _threads if thread.is_alive()]
    for _ in range(min(runnable_jobs(queue).count(), MOST_THREADS - len(_threads))):
        thread = threading.Thread(target=_drain_and_disconnect, args=[queue], daemon=True)
        _threads.append(thread)
        thread.start()


def _drain_and_disconnect(queue: str) -> None:
    try:
        drain(queue)
    except DatabaseError as error:  # polling starts another thread
        logger.warning("The worker could not look for jobs: %s", error)
    finally:
        connection.close()


def run_here(kind: JobKind, subject: str, arguments: dict[str, Any], on_progress: ProgressCallback) -> Job:
    """Run a job in this process, for a command that needs no worker. It shows in the browser like any other."""
    with transaction.atomic():
        job = Job.objects.create(
            kind=kind.name, queue=kind.queue, subject=subject, arguments=arguments, for_command=True
        )
        if not _claim(job):
            raise Refusal("The same work is already running. Try again when it ends, or in a minute if it was killed.")
    _execute(Run(job, on_progress))
    job.refresh_from_db()
    return job


def hand_back_running_jobs() -> None:
    """Queue them again when a worker is shut down. That does not count as a failed attempt."""
    for run in list(_runs_in_this_process):
        run.row.update(state=JobState.QUEUED, attempts=1, message="It will go on when a worker starts.")


def _claim(job: Job) -> bool:
    now = timezone.now()
    waiting = Job.objects.filter(pk=job.pk, state=JobState.QUEUED)
    try:
        with transaction.atomic():
            taken = waiting.update(state=JobState.RUNNING, attempts=F("attempts") + 1, started_at=now, heartbeat_at=now)
    except IntegrityError:  # another worker has just started the same work
        return False
    job.started_at = now
    return bool(taken)


def _execute(run: Run) -> None:
    state, message = _outcome(run)
    finish(run.row, state, message)


def _outcome(run: Run) -> tuple[JobState, str]:
    """Does the job's work, and says how it ended."""
    try:
        with _heartbeat(run):
            return JobState.DONE, KINDS[run.job.kind].work(run)
    except (Stopped, KeyboardInterrupt):
        return JobState.CANCELLED, "Cancelled."
    except Refusal as refusal:
        return JobState.FAILED, str(refusal)
    except Exception as error:
        logger.exception("Job %s (%s) failed", run.job.pk, run.job)
        return JobState.FAILED, outage_in(error) or f"{type(error).__name__}: {error}"


@contextmanager
def _heartbeat(run: Run) -> Iterator[None]:
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            try:
                run.row.update(heartbeat_at=timezone.now())
            except DatabaseError as error:
                logger.warning("Job %s missed a heartbeat: %s", run.job.pk, error)
                close_old_connections()
        connection.close()

    thread = threading.Thread(target=beat, daemon=True)
    _runs_in_this_process.add(run)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
        _runs_in_this_process.discard(run)
