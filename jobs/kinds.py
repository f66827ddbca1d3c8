"""The kinds of job. A package declares its own with `job_kind`, in a module named `job_kinds`."""

from collections.abc import Callable
from dataclasses import dataclass

from jobs.models import Job, Queue
from jobs.progress import Run

Work = Callable[[Run], str]


@dataclass(frozen=True)
class JobKind:
    name: str
    queue: Queue
    work: Work  # safe to run again after a crash; returns one line on what it did
    routine: bool
    clean_up: Callable[[Job], None] | None  # called once the job has ended, however it did


KINDS: dict[str, JobKind] = {}


def job_kind(
    name: str, queue: Queue, *, routine: bool = False, clean_up: Callable[[Job], None] | None = None
) -> Callable[[Work], JobKind]:
    def register(work: Work) -> JobKind:
        KINDS[name] = JobKind(name, queue, work, routine, clean_up)
        return KINDS[name]

    return register
