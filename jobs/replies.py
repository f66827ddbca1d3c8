"""Jobs and workers as the API shows them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from jobs.models import Job, JobState, Queue
from jobs.workers import queues_with_workers


@dataclass
class JobInfo:
    id: int
    kind: str
    state: JobState
    no_worker: bool  # it is queued, and no worker is there to take it
    progress: float
    message: str
    created_at: datetime
    finished_at: datetime | None


@dataclass
class WorkerInfo:
    queue: Queue
    alive: bool


def job_infos(jobs: Iterable[Job]) -> list[JobInfo]:
    served = queues_with_workers()
    return [
        JobInfo(
            id=job.pk,
            kind=job.kind,
            state=JobState(job.state),
            no_worker=job.state == JobState.QUEUED and job.queue not in served,
            progress=job.progress,
            message=job.message,
            created_at=job.created_at,
            finished_at=job.finished_at,
        )
        for job in jobs
    ]


def worker_infos() -> list[WorkerInfo]:
    served = queues_with_workers()
    return [WorkerInfo(queue, queue in served) for queue in Queue]
