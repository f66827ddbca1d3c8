"""Following the work that a site does in the background."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

from tqdm import tqdm

from scansion_client.connection import Connection, Row
from scansion_client.errors import JobFailed, warn

_FIRST_PAUSE = 0.1  # seconds between looks, which grow to the longest
_LONGEST_PAUSE = 2.0
_MOST_LISTED = 10
_AS_EXPECTED = re.compile(r"^.*: Texts with no answer, left to be labelled: [\d,]+(\. |$)")  # of texts that are added
_BAR = "{desc}: {percentage:3.0f}%|{bar:20}| {elapsed}{postfix}"


@dataclass(frozen=True)
class JobStatus:
    state: str
    progress: float = 0
    message: str = ""
    no_worker: bool = False
    failed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, job: Row) -> Self:
        return cls(job["state"], job["progress"], job["message"], job["no_worker"])

    @property
    def has_ended(self) -> bool:
        return self.state not in ("queued", "running")


class Job:
    """Work in the background. Its attributes are as they were when it was last refreshed or waited for."""

    def __init__(
        self, connection: Connection, title: str, look: Callable[[], JobStatus], job_id: int | None = None
    ) -> None:
        self.id = job_id
        self._connection = connection
        self._title = title
        self._look = look
        self._status = JobStatus("queued")

    def __repr__(self) -> str:
        return f"<Job {self._title!r}, {self.state}{': ' + self.message if self.message else ''}>"

    @property
    def state(self) -> str:
        """One of queued, running, done, failed and cancelled."""
        return self._status.state

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        return self._status.progress

    @property
    def message(self) -> str:
        return self._status.message

    @property
    def failed(self) -> list[str]:
        """The files that an import refused, each with the cause."""
        return self._status.failed

    @property
    def notes(self) -> list[str]:
        """The rest of an import's report."""
        return self._status.notes

    def refresh(self) -> Self:
        self._status = self._look()
        return self

    def wait(self, timeout: float | None = None) -> Self:
        """Wait for the end, with a progress bar. Raises `JobFailed` unless all went well.

        After `timeout` seconds it raises `TimeoutError`. Neither that nor an interrupt stops the job.
        """
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        if not self.refresh()._status.has_ended:
            self._follow(deadline)
        if self._status.warnings:
            warn(_first_few(self._status.warnings))
        if self.state == "cancelled":
            raise JobFailed(self.message or "The job was cancelled.")
        if self.state == "failed" or self.failed:
            raise JobFailed(_first_few([self.message, *self.failed]))
        return self

    def _follow(self, deadline: float) -> None:
        pause = _FIRST_PAUSE
        has_warned = False
        with tqdm(desc=self._title, total=100, bar_format=_BAR, disable=not self._connection.shows_progress) as bar:
            while not self._status.has_ended:
                if self._status.no_worker and not has_warned:
                    warn("The site has no worker running for this job, so it waits until one starts.")
                    has_warned = True
                seconds_left = deadline - time.monotonic()
                if seconds_left <= 0:
                    raise TimeoutError(f"The job is still {self.state}. It has not been stopped.")
                time.sleep(min(pause, seconds_left))
                pause = min(pause * 1.5, _LONGEST_PAUSE)
                self.refresh()
                bar.n = 100 if self.state == "done" else 100 * self.progress
                bar.set_postfix_str(self.message)


def any_job(connection: Connection, job_id: int) -> Job:
    return Job(connection, f"Job {job_id}", lambda: JobStatus.of(connection.get(f"jobs/{job_id}/")), job_id)


def import_job(connection: Connection, title: str, started: Row, wait: bool, has_answers: bool = False) -> Job:
    """`started` is the site's reply to the request for the import."""
    job_id = started["job"]["id"]
    job = Job(connection, title, partial(_import_status, connection, job_id, has_answers), job_id)
    return job.wait() if wait else job


def _import_status(connection: Connection, job_id: int, has_answers: bool) -> JobStatus:
    report = connection.get(f"jobs/{job_id}/report/")
    status = JobStatus.of(report["job"])
    warnings = report["warnings"]
    if not has_answers:
        warnings = [rest for each in warnings if (rest := _AS_EXPECTED.sub("", each))]
    return replace(status, failed=refused_files(report), notes=report["notes"], warnings=warnings)


def refused_files(report: Row) -> list[str]:
    return [f"{each['file']}: {each['cause']}" for each in report["failed"]]


def _first_few(lines: list[str]) -> str:
    shown = lines[:_MOST_LISTED]
    if len(lines) > _MOST_LISTED:
        shown.append(f"… and {len(lines) - _MOST_LISTED:,} more")
    return "\n".join(shown)
