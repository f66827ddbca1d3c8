"""Asking for the job that updates a project's index."""

from datetime import timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone

from active_learning.project_jobs import request_job
from annotations.models import Project
from formats.messages import counted
from jobs.actions import enqueue, wake_worker
from jobs.kinds import job_kind
from jobs.models import Job, Queue
from jobs.progress import Run

_PAUSE = timedelta(seconds=60)  # so that a book is not indexed again for each of its pages that is labelled


@job_kind("index_names", Queue.IMPORTS, routine=True)
def index_names(run: Run) -> str:
    """Arguments: `project`."""
    from entities.indexing.updating import update_index  # noqa: PLC0415 - only workers need the grouping's word lists

    project = Project.objects.filter(pk=run.job.arguments["project"]).first()
    if not project:
        return "The project has been deleted."
    done, left = update_index(project, run.report)
    if left:
        update_now(project)
    return f"Indexed {counted(done, 'book')}." if done else "No book had changed."


def update_soon(project: Project) -> None:
    request_job(index_names, project, _PAUSE)


def update_now(project: Project) -> None:
    """For someone who is looking at the index."""
    job = enqueue(index_names, project.job_subject, {"project": project.pk})
    now = timezone.now()
    if Job.objects.filter(pk=job.pk, not_before__gt=now).update(not_before=now):
        transaction.on_commit(partial(wake_worker, job.queue))
