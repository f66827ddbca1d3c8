"""Cancelling a project's jobs."""

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.core.access import MANAGERS, project_for
from api_base.views import endpoint, reply
from jobs.actions import cancel
from jobs.models import Job


class CancelProjectJobView(APIView):
    @endpoint()
    def post(self, request: Request, project_id: int, job_id: int) -> Response:
        """Cancel one of the project's jobs."""
        project = project_for(request, project_id, MANAGERS)
        cancel(get_object_or_404(Job, pk=job_id, subject=project.job_subject))
        return reply()


routes = [
    path("jobs/<int:job_id>/cancel/", CancelProjectJobView.as_view()),
]
