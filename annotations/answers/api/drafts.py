"""One's own unfinished work."""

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
        """A task of your own, with its answer and its draft, whether or not you still hold it."""
        project = project_for(request, project_id, LABELLERS)
        task = get_object_or_404(own_tasks(project, signed_in(request)), pk=task_id)
        return reply(task_infos(project, [task])[0])


class DraftView(APIView):
    @endpoint(body=Draft)
    def put(self, request: Request, project_id: int, task_id: int) -> Response:
        """Replace the draft's spans, so that the page can be finished in another browser. It renews the lease."""
        project = project_for(request, project_id, LABELLERS)
        replace_draft_spans(project, signed_in(request), task_id, **checked(Draft, request.data))
        return reply()

    @endpoint(TaskWork, body=ChangeOfDraft)
    def patch(self, request: Request, project_id: int, task_id: int) -> Response:
        """Change part of the draft, and leave the rest as other browsers have made it. It renews the lease."""
        project = project_for(request, project_id, LABELLERS)
        change = DraftChange(**checked(ChangeOfDraft, request.data))
        return reply(task_work(project, change_draft(project, signed_in(request), task_id, change)))


routes = [
    path("tasks/<int:task_id>/", TaskView.as_view()),
    path("tasks/<int:task_id>/draft/", DraftView.as_view()),
]
