"""Jobs whose subject is a project."""

from datetime import timedelta

from annotations.core import fast_queries
from annotations.models import Project
from jobs.actions import enqueue
from jobs.kinds import JobKind
from jobs.models import Job
from jobs.progress import Run
from jobs.replies import JobInfo, job_infos


def latest_jobs(project: Project, kind: JobKind) -> list[JobInfo]:
    """The unfinished jobs of that kind or, if there are none, the last one."""
    jobs = Job.objects.filter(subject=project.job_subject, kind=kind.name).order_by("pk")
    return job_infos(jobs.filter(finished_at=None) or jobs.reverse()[:1])


def request_job(kind: JobKind, project: Project, delay: timedelta = timedelta()) -> None:
    # Most answers ask for a job that is waiting already. `enqueue` would find it too, but more slowly.
    if not fast_queries.waiting_job(kind.name, project.job_subject):
        enqueue(kind, project.job_subject, {"project": project.pk}, delay=delay)


def project_of(run: Run) -> Project:
    return Project.objects.get(pk=run.job.arguments["project"])
