"""The finder's suggestion for a task."""

from dataclasses import dataclass

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import finder_project
from active_learning.finder.suggestions import suggested_roles
from annotations.answers.suggestions import Suggestion, note_served
from annotations.core.access import LABELLERS
from api_base.views import endpoint, reply, signed_in


@dataclass
class SuggestedRoles:
    spans: list[Suggestion]  # the page's answers are then marked `suggestions_shown`
    text_version: int  # of the page's text that the spans refer to


class SuggestedRolesView(APIView):
    @endpoint(SuggestedRoles)
    def get(self, request: Request, project_id: int, task_id: int) -> Response:
        """Get the role that the poetry finder gives each line of a task that you hold. Practice has none."""
        project = finder_project(request, project_id, LABELLERS)
        tasks = project.tasks.select_related("draw__page", "batch")
        task = get_object_or_404(tasks, pk=task_id, annotator=signed_in(request))
        spans = suggested_roles(task)
        note_served(project, task, spans)
        return reply(SuggestedRoles(spans, task.draw.page.text_version))


routes = [
    path("tasks/<int:task_id>/suggested-roles/", SuggestedRolesView.as_view()),
]
