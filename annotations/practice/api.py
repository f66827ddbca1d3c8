"""What follows a practice answer."""

from dataclasses import dataclass

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.core.access import LABELLERS, project_for
from annotations.core.replies import ContentInfo, content_info
from annotations.guidelines.reading import RuleInfo
from annotations.models import (
    ANSWERED,
    BatchSource,
)
from annotations.practice.results import practice_result
from api_base.refusals import Conflict
from api_base.views import endpoint, reply, signed_in


@dataclass
class PracticeResultInfo:
    given: ContentInfo | None  # null for a skip
    right: ContentInfo
    score: float
    comment: str
    rules: list[RuleInfo]


class LessonView(APIView):
    @endpoint(PracticeResultInfo)
    def get(self, request: Request, project_id: int, task_id: int) -> Response:
        """The right answer to a practice page that you have answered, and its rules. 409 if it has none any more."""
        project = project_for(request, project_id, LABELLERS)
        practised = project.tasks.filter(batch__source=BatchSource.PRACTICE, state__in=ANSWERED)
        lesson = practice_result(get_object_or_404(practised, pk=task_id, annotator=signed_in(request)))
        if not lesson:
            raise Conflict("This page has been taken out of the practice, so it does not count for or against you.")
        ids = dict(project.labels.values_list("name", "pk"))
        given = content_info(lesson.given, ids) if lesson.given else None
        return reply(
            PracticeResultInfo(given, content_info(lesson.right, ids), lesson.score, lesson.comment, lesson.rules)
        )


routes = [
    path("tasks/<int:task_id>/lesson/", LessonView.as_view()),
]
