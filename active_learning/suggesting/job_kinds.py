"""Each suggester has jobs of its own, so that none waits for another."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from active_learning.models import Suggester
from active_learning.project_jobs import project_of
from active_learning.suggesting.reading import read_for_a_while
from active_learning.suggesting.waiting import can_read, next_pages
from api_base.refusals import Refusal
from jobs.actions import MAX_ATTEMPTS, enqueue
from jobs.kinds import job_kind
from jobs.models import Job, JobState, Queue
from jobs.progress import Run

_PAUSE_AFTER_CRASHES = timedelta(hours=1)


def _pause_after_crashes(job: Job) -> None:
    """A model that kills its worker cannot record its own failure, and would be started again by the next page."""
    if crashed := Job.objects.filter(pk=job.pk, state=JobState.FAILED, attempts__gte=MAX_ATTEMPTS).first():
        suggester = Suggester.objects.filter(pk=job.arguments["suggester"])
        retry_at = timezone.now() + _PAUSE_AFTER_CRASHES
        suggester.update(last_error=crashed.message, failures=F("failures") + 1, retry_at=retry_at)


@job_kind("run_suggester", Queue.SUGGESTING, routine=True, clean_up=_pause_after_crashes)
def run_suggester(run: Run) -> str:
    """It reads for a slice of time, and queues itself again while pages are waiting."""
    suggester = Suggester.objects.filter(pk=run.job.arguments["suggester"]).first()
    if not suggester or not can_read(suggester):
        return "The suggester has been removed, or cannot be run."
    try:
        read = 0 if suggester.is_backing_off else read_for_a_while(suggester, run.report)
    except Refusal:
        _go_on(suggester)
        raise
    _go_on(suggester)
    return f"Pages read: {read:,}."


def _go_on(suggester: Suggester) -> None:
    fresh = Suggester.objects.filter(pk=suggester.pk).first()
    if fresh and can_read(fresh) and next_pages(fresh):
        request_run(fresh)


def request_run(suggester: Suggester) -> None:
    """After a failure, it waits until the suggester's pause is over."""
    now = timezone.now()
    due = max(now, suggester.retry_at or now)
    job = enqueue(run_suggester, suggester.job_subject, {"suggester": suggester.pk}, delay=due - now)
    if job.not_before > due + timedelta(seconds=1):  # an admin has cut the pause short
        Job.objects.filter(pk=job.pk).update(not_before=due)


@job_kind("fetch_tagger", Queue.IMPORTS, routine=True)
def fetch_tagger(run: Run) -> str:
    """Release 0.1.0 queued it, and an upgraded site may still hold one."""
    for suggester in project_of(run).suggesters.filter(labels=None):
        request_run(suggester)
    return "The project's suggesters will fetch their own models."
