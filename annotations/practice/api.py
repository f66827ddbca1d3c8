"""The route that gives the result of a practice answer."""

from dataclasses import dataclass

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.core.access import LABELLERS, project_for
from annotations.core.parts import parts_of
from annotations.core.replies import ContentInfo, content_info, part_ranges
from annotations.guidelines.reading import RuleInfo
from annotations.models import ANSWERED, BatchSource
from annotations.practice.results import practice_result
from api_base.refusals import Conflict
from api_base.views import endpoint, reply, signed_in
from corpus.replies import PageInfo, page_info


@dataclass
class PracticeResultInfo:
    page: PageInfo  # with the text that the spans refer to, which may have been corrected since the task was sent
    part_ranges: list[list[int]] | None  # in that text; null for the whole page
    given: ContentInfo | None  # null for a skip
    right: ContentInfo
    score: float
    comment: str
    rules: list[RuleInfo]


class LessonView(APIView):  # the schema's operation id comes from this name
    @endpoint(PracticeResultInfo)
    def get(self, request: Request, project_id: int, task_id: int) -> Response:
        """Get the right answer to a practice page that you have answered, with your score and the rules.

        The reply is 409 if the page is no longer a known answer.
        """
        project = project_for(request, project_id, LABELLERS)
        practised = project.tasks.filter(batch__source=BatchSource.PRACTICE, state__in=ANSWERED)
        task = get_object_or_404(practised, pk=task_id, annotator=signed_in(request))
        result = practice_result(task)
        if not result:
            raise Conflict("This page has been taken out of the practice, so it does not count for or against you.")
        ids = dict(project.labels.values_list("name", "pk"))
        info = PracticeResultInfo(
            page=page_info(task.draw.page),
            part_ranges=part_ranges(parts_of(project, [task.draw.page]).get(task.draw.page_id)),
            given=content_info(result.given, ids) if result.given else None,
            right=content_info(result.right, ids),
            score=result.score,
            comment=result.comment,
            rules=result.rules,
        )
        return reply(info)


routes = [
    path("tasks/<int:task_id>/lesson/", LessonView.as_view()),
]
