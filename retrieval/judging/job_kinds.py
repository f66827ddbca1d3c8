from datetime import timedelta

from annotations.models import Project
from jobs.actions import enqueue
from jobs.kinds import job_kind
from jobs.models import Job, JobState, Queue
from jobs.progress import Run
from retrieval.indexes.job_kinds import ensure_index
from retrieval.judging.pooling import fill_pool, must_wait
from retrieval.judging.runs import unit_of

_PAUSE = timedelta(seconds=3)
_WAITING = "It waits until the collection has been read."


def request_pooling(project: Project) -> None:
    if project.runs.exists():
        enqueue(pool_results, project.job_subject, {"project": project.pk})


@job_kind("pool_results", Queue.IMPORTS, routine=True)
def pool_results(run: Run) -> str:
    """Arguments: `project`."""
    project = Project.objects.get(pk=run.job.arguments["project"])
    stored = ensure_index(project.collections.get().pk, unit_of(project))
    if must_wait(project, stored):
        later = enqueue(pool_results, project.job_subject, run.job.arguments, delay=_PAUSE)
        Job.objects.filter(pk=later.pk, state=JobState.QUEUED).update(message=_WAITING)
        return _WAITING
    stored.refresh_from_db()  # its last update may just have ended
    added = fill_pool(project, stored, run.report)
    return f"Added to the pool: {added:,}."
