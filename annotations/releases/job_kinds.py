"""The job that writes a release."""

from annotations.models import Release
from annotations.releases.actions import build_release
from jobs.kinds import job_kind
from jobs.models import Queue
from jobs.progress import Run


@job_kind("release", Queue.IMPORTS)
def make_release(run: Run) -> str:
    """Arguments: `release`."""
    if release := Release.objects.filter(pk=run.job.arguments["release"], file="").first():
        build_release(release, run.report)
    return "Written."
