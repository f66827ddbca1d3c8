"""Suggestions for a held task. No reply says why a page has none, or how sure a model is."""

from dataclasses import dataclass
from datetime import timedelta

from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import tagger_project
from active_learning.models import EntityPlan
from active_learning.project_jobs import request_job
from active_learning.tagger.job_kinds import fetch_tagger, suggest
from active_learning.tagger.remembered_links import with_remembered_links
from active_learning.tagger.suggestions import (
    suggestions_for,
    taggers,
    taggers_for,
    tasks_with_suggestions,
    unread_pages,
)
from annotations.answers.suggestions import Suggestion, note_served
from annotations.core.access import LABELLERS
from annotations.models import Project
from api_base.views import endpoint, reply, signed_in
from jobs.models import Job, JobState
from jobs.workers import queues_with_workers

_PAUSE_AFTER_FAILURE = timedelta(minutes=5)


@dataclass
class Suggestions:
    spans: list[Suggestion]  # the page's answers are then marked `suggestions_shown`
    pending: bool  # a worker is still fetching a tagger or reading the page, so ask again soon
    text_version: int  # of the page's text that the spans refer to


def _failed_lately(project: Project) -> bool:
    """If so, the job is not queued again by every request."""
    failed = Job.objects.filter(subject=project.job_subject, kind=suggest.name, state=JobState.FAILED)
    return failed.filter(finished_at__gt=timezone.now() - _PAUSE_AFTER_FAILURE).exists()


def _fetching_a_tagger(project: Project) -> bool:
    fetches = Job.objects.filter(subject=project.job_subject, kind=fetch_tagger.name)
    if fetches.filter(state=JobState.RUNNING).exists():
        return True
    return fetches.filter(state=JobState.QUEUED).exists() and fetch_tagger.queue in queues_with_workers()


class SuggestionsView(APIView):
    @endpoint(Suggestions)
    def get(self, request: Request, project_id: int, task_id: int) -> Response:
        """Get the suggested spans for a task of yours. A worker also starts on the other pages that people hold."""
        project = tagger_project(request, project_id, LABELLERS)
        task = get_object_or_404(project.tasks.select_related("draw__page"), pk=task_id, annotator=signed_in(request))
        # This comes before the plan is read, or a fetch that ended between the two would be missed.
        fetching = _fetching_a_tagger(project)
        plan = EntityPlan.of(project)
        available = taggers(plan)
        unread = {tagger.source: set(unread_pages(plan, tagger)) for tagger in available}
        reading = any(unread.values()) and not _failed_lately(project)
        if reading:
            request_job(suggest, project)
        spans: list[Suggestion] = []
        pending = False
        if tasks_with_suggestions(plan).contains(task):
            available = taggers_for(task, plan, available)
            awaited = any(task.draw.page_id in unread[tagger.source] for tagger in available)
            pending = reading and awaited and suggest.queue in queues_with_workers()
            pending = pending or (fetching and bool(plan.ready_tagger))
            spans = suggestions_for(project, task.draw.page, available)
        # These are the annotator's own choices, so they come even where suggestions are off.
        spans = with_remembered_links(project, task, spans)
        note_served(project, task, spans)
        return reply(Suggestions(spans, pending, task.draw.page.text_version))


routes = [
    path("tasks/<int:task_id>/suggestions/", SuggestionsView.as_view()),
]
