from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api_base.views import endpoint, reply, site_admin
from jobs.actions import cancel
from jobs.models import Job
from jobs.replies import JobInfo, job_infos


class JobView(APIView):
    @endpoint(JobInfo)
    def get(self, request: Request, job_id: int) -> Response:
        """Get a job's progress or, once it has ended, its outcome. This is for site admins."""
        site_admin(request)
        return reply(job_infos([get_object_or_404(Job, pk=job_id)])[0])


class CancelView(APIView):
    @endpoint()
    def post(self, request: Request, job_id: int) -> Response:
        """Cancel a job. A running one stops when it next reports progress. This is for site admins."""
        site_admin(request)
        cancel(get_object_or_404(Job, pk=job_id))
        return reply()


urlpatterns = [
    path("jobs/<int:job_id>/", JobView.as_view()),
    path("jobs/<int:job_id>/cancel/", CancelView.as_view()),
]
