"""Suggestions for the page in hand. No reply tells why a page has none, nor how sure a model is."""

from dataclasses import dataclass

from django.shortcuts import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning import job_kinds
from active_learning.api.entities import span_project
from active_learning.entities.job_kinds import suggest
from active_learning.entities.suggestions import helped_tasks, suggestions_for, taggers, unread_pages
from active_learning.models import EntityPlan
from annotations.access import LABELLERS
from annotations.actions.answers import Suggestion
from api_base.views import endpoint, reply, signed_in
from jobs.workers import queues_with_workers


@dataclass
class Suggestions:
    spans: list[Suggestion]  # send them back with the answer, as `suggested`
    pending: bool  # a worker is still reading the page, so ask again soon


class SuggestionsView(APIView):
    @endpoint(Suggestions)
    def get(self, request: Request, project_id: int, task_id: int) -> Response:
        """Asking also sets a worker reading the other pages in hand."""
        project = span_project(request, project_id, LABELLERS)
        task = get_object_or_404(project.tasks.select_related("draw__page"), pk=task_id, annotator=signed_in(request))
        plan = EntityPlan.of(project)
        working = taggers(plan)
        if unread := {page for tagger in working for page in unread_pages(plan, tagger)}:
            job_kinds.request(suggest, project)
        if not helped_tasks(plan).contains(task):
            return reply(Suggestions([], False))
        pending = task.draw.page_id in unread and suggest.queue in queues_with_workers()
        return reply(Suggestions(suggestions_for(project, task.draw.page, working), pending))
