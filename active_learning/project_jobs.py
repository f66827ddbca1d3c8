from datetime import timedelta

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.core import fast_queries
from annotations.core.access import MANAGERS, project_for
from annotations.models import Project
from api_base.views import endpoint, reply
from jobs.actions import cancel, enqueue
from jobs.kinds import JobKind
from jobs.models import Job
from jobs.progress import Run
from jobs.replies import JobInfo, job_infos


def latest_jobs(project: Project, kind: JobKind) -> list[JobInfo]:
    """Those under way, or else the last."""
    jobs = Job.objects.filter(subject=project.job_subject, kind=kind.name).order_by("pk")
    return job_infos(jobs.filter(finished_at=None) or jobs.reverse()[:1])


class CancelProjectJobView(APIView):
    @endpoint()
    def post(self, request: Request, project_id: int, job_id: int) -> Response:
        """Cancel one of the project's jobs."""
        project = project_for(request, project_id, MANAGERS)
        cancel(get_object_or_404(Job, pk=job_id, subject=project.job_subject))
        return reply()


def request_job(kind: JobKind, project: Project, delay: timedelta = timedelta()) -> None:
    # Most answers ask for a job that is waiting already. `enqueue` would find it too, but more slowly.
    if not fast_queries.waiting_job(kind.name, project.job_subject):
        enqueue(kind, project.job_subject, {"project": project.pk}, delay=delay)


def project_of(run: Run) -> Project:
    return Project.objects.get(pk=run.job.arguments["project"])


routes = [
    path("jobs/<int:job_id>/cancel/", CancelProjectJobView.as_view()),
]
