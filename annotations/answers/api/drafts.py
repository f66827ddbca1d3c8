"""The routes for an annotator's own tasks and drafts."""

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.answers.api.replies import TaskInfo, TaskWork, task_infos, task_work
from annotations.answers.draft_changes import DraftChange
from annotations.answers.drafts import change_draft, own_tasks, replace_draft_spans
from annotations.core.access import LABELLERS, project_for
from annotations.core.answer_fields import ChangeOfDraft, Draft
from api_base.views import checked, endpoint, reply, signed_in


class TaskView(APIView):
    @endpoint(TaskInfo)
    def get(self, request: Request, project_id: int, task_id: int) -> Response:
        """Get one of your own tasks, with its answer and its draft, whether or not you still hold it."""
        project = project_for(request, project_id, LABELLERS)
        task = get_object_or_404(own_tasks(project, signed_in(request)), pk=task_id)
        return reply(task_infos(project, [task])[0])


class DraftView(APIView):
    @endpoint(body=Draft)
    def put(self, request: Request, project_id: int, task_id: int) -> Response:
        """Replace the spans of your draft, so that you can finish it in another browser. This renews the lease."""
        project = project_for(request, project_id, LABELLERS)
        replace_draft_spans(project, signed_in(request), task_id, **checked(Draft, request.data))
        return reply()

    @endpoint(TaskWork, body=ChangeOfDraft)
    def patch(self, request: Request, project_id: int, task_id: int) -> Response:
        """Change part of your draft, and keep what your other browsers have added to it. This renews the lease."""
        project = project_for(request, project_id, LABELLERS)
        change = DraftChange(**checked(ChangeOfDraft, request.data))
        task = change_draft(project, signed_in(request), task_id, change)
        return reply(task_work(project, task))


routes = [
    path("tasks/<int:task_id>/", TaskView.as_view()),
    path("tasks/<int:task_id>/draft/", DraftView.as_view()),
]
