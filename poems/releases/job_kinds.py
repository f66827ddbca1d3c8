"""The job that writes a release of poems."""

from concurrent.futures import ThreadPoolExecutor

from django.db import connections

from jobs.kinds import job_kind
from jobs.models import Queue
from jobs.progress import Run
from poems.models import PoetryRelease
from poems.releases.actions import build_release


@job_kind("poetry_release", Queue.IMPORTS)
def make_poetry_release(run: Run) -> str:
    """Arguments: `release`."""
    release = PoetryRelease.objects.filter(pk=run.job.arguments["release"], sha256="").first()
    if not release:
        return "There was nothing left to write."
    # This thread's transaction reads one moment and cannot write, so another thread records the progress.
    with ThreadPoolExecutor(max_workers=1) as reporter:
        try:
            build_release(release, lambda share, message: reporter.submit(run.report, share, message).result())
        finally:
            reporter.submit(connections.close_all)
    return "Written."
