"""Suggestions for a held task. No reply says why a page has none, or how sure a source is."""

from dataclasses import dataclass

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import suggesting_project
from active_learning.suggesting.serving import offer_for
from active_learning.tagger.remembered_links import with_remembered_links
from annotations.answers.suggestions import Suggestion, note_served
from annotations.core.access import LABELLERS
from annotations.models import SuggestionSource
from api_base.views import endpoint, reply, signed_in


@dataclass
class SuggestedLabel:
    label: int
    source: SuggestionSource
    suggester: int | None


@dataclass
class SuggesterName:
    id: int
    name: str


@dataclass
class Suggestions:
    spans: list[Suggestion]  # with these or a label, the page's answers are marked `suggestions_shown`
    label: SuggestedLabel | None  # for the page as a whole
    suggesters: list[SuggesterName]  # those that made them
    pending: bool  # a worker is still fetching a tagger or reading the page, so ask again soon
    project_suggests: bool  # false if no page of the project has any at present, so there is no need to ask for each
    text_version: int  # of the page's text that the spans refer to


class SuggestionsView(APIView):
    @endpoint(Suggestions)
    def get(self, request: Request, project_id: int, task_id: int) -> Response:
        """Get the suggested spans or label for a task of yours. Workers also start on the other pages that people hold.

        Ask only if you will show them, since the page's answers are then marked `suggestions_shown`.
        """
        project = suggesting_project(request, project_id, LABELLERS)
        task = get_object_or_404(project.tasks.select_related("draw__page"), pk=task_id, annotator=signed_in(request))
        offer = offer_for(project, task)
        # These are the annotator's own choices, so they come even where suggestions are off.
        served = with_remembered_links(project, task, offer.suggestions)
        note_served(project, task, served)
        labels = [SuggestedLabel(each.label, each.source, each.suggester) for each in served if each.is_of_page]
        makers = project.suggesters.filter(pk__in={each.suggester for each in served if each.suggester})
        return reply(
            Suggestions(
                spans=[each for each in served if not each.is_of_page],
                label=labels[0] if labels else None,
                suggesters=[SuggesterName(each.pk, each.name) for each in makers],
                pending=offer.pending,
                project_suggests=offer.project_suggests or project.links_spans,
                text_version=task.draw.page.text_version,
            )
        )


routes = [
    path("tasks/<int:task_id>/suggestions/", SuggestionsView.as_view()),
]
