"""What a job's work is given: a way to report its progress, and to learn that it should stop."""

import time
from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet

from jobs.models import Job, JobState

_REPORT_SECONDS = 0.3
ProgressCallback = Callable[[float, str], None]  # called with the share done, and what is happening


class Stopped(Exception):
    """The job was cancelled, or given to another worker."""


class Run:
    """One attempt at a job, as its work sees it."""

    def __init__(self, job: Job, on_progress: ProgressCallback | None = None) -> None:
        self.job = job
        self._on_progress = on_progress
        self._reported_at = 0.0

    @property
    def row(self) -> QuerySet[Job]:
        """The job's row, while this attempt still owns it."""
        return Job.objects.filter(pk=self.job.pk, state=JobState.RUNNING, started_at=self.job.started_at)

    def report(self, progress: float, message: str) -> None:
        """Show progress, from 0 to 1. Raises Stopped if the job should go no further."""
        if self._on_progress:
            self._on_progress(progress, message)
        if time.monotonic() - self._reported_at >= _REPORT_SECONDS:
            self._reported_at = time.monotonic()
            if not self.row.filter(cancel_requested=False).update(progress=progress, message=message):
                raise Stopped

    def keep_result(self, result: dict[str, Any]) -> None:
        self.row.update(result=result)
