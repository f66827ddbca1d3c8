"""Managing a project's suggesters. Researchers may look, and only admins change anything."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid5

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import suggester_for, suggesting_project
from active_learning.suggesting import actions
from active_learning.suggesting.api.replies import (
    SuggesterInfo,
    Suggesters,
    SuggestionPlanInfo,
    plan_info,
    suggester_info,
    suggesters_of,
)
from active_learning.suggesting.pages import MOST_REQUESTED, Scope, pages_in
from active_learning.suggesting.sources import SOURCES
from active_learning.suggesting.sources.base import Content
from active_learning.suggesting.sources.word_list import word_list_text
from annotations.core.access import MANAGERS, READERS
from annotations.models import Project
from api_base.refusals import Refusal
from api_base.views import checked, endpoint, id_field, reply, signed_in
from corpus.api.imports import UploadQuery, received_upload
from corpus.uploads import body_of, receive_file
from jobs.models import Job
from jobs.replies import JobInfo, job_infos

_MOST_PAGES_LISTED = 10_000


class SuggesterFields(serializers.Serializer):
    name = serializers.CharField(max_length=actions.LONGEST_NAME, required=False)
    enabled = serializers.BooleanField(required=False, help_text="Whether annotators are shown its suggestions.")
    settings = serializers.DictField(required=False, help_text="Those of its source.")
    upload = serializers.UUIDField(required=False, help_text="The upload with a word list, or files of predictions.")
    text = serializers.CharField(trim_whitespace=False, required=False, help_text="A word list, as its file would be.")


class NewSuggester(SuggesterFields):
    source = serializers.ChoiceField(list(SOURCES))  # type: ignore[assignment]


class LabelChoice(serializers.Serializer):
    name = serializers.CharField(trim_whitespace=False, help_text="One of the suggester's own labels.")
    label = id_field(allow_null=True, help_text="The project's label, or null to leave it out.")  # type: ignore[assignment]


class SuggesterChanges(SuggesterFields):
    labels = serializers.ListField(child=LabelChoice(), required=False, help_text="Only those to change.")


class SuggesterOrder(serializers.Serializer):
    suggesters = serializers.ListField(child=id_field(), help_text="All their ids, the most trusted first.")


class SuggestionPlanChanges(serializers.Serializer):
    suggest = serializers.BooleanField(help_text="Whether annotators are shown suggestions.")
    suggest_on_overlap = serializers.BooleanField(
        help_text="Whether they are also shown on pages that several people label."
    )
    suggest_on_random_sample = serializers.BooleanField(
        help_text="Whether a page project also shows them on pages drawn at random, from which it makes estimates."
    )


class PagesToRead(serializers.Serializer):
    scope = serializers.ChoiceField(Scope.choices, required=False, help_text="The pages that are labelled, or to come.")
    count = serializers.IntegerField(
        min_value=1, max_value=MOST_REQUESTED, default=MOST_REQUESTED, help_text="The most pages of the scope."
    )
    pages = serializers.ListField(child=id_field(), max_length=_MOST_PAGES_LISTED, default=list, help_text="Their ids.")


@dataclass
class WordListText:
    text: str


@dataclass
class SuggesterReading:
    job: JobInfo | None


def _scoped_upload(upload: UUID, project: Project) -> UUID:
    """A project's admin must not reach anyone else's upload."""
    return uuid5(upload, f"suggesters of {project.job_subject}")


def _content(request: Request, project: Project, body: dict[str, Any]) -> Content:
    """Takes its fields out of the body."""
    upload = body.pop("upload", None)
    text = body.pop("text", None)
    if upload and text:
        raise Refusal("Give an upload or a text, not both.")
    return Content(signed_in(request), received_upload(_scoped_upload(upload, project)) if upload else None, text)


class SuggestersView(APIView):
    @endpoint(Suggesters)
    def get(self, request: Request, project_id: int) -> Response:
        """List the project's suggesters, and the sources from which more can be added."""
        return reply(suggesters_of(suggesting_project(request, project_id, READERS)))

    @endpoint(SuggesterInfo, body=NewSuggester, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        """Add a suggester. It is the least trusted until it is moved."""
        project = suggesting_project(request, project_id, MANAGERS)
        body = checked(NewSuggester, request.data)
        content = _content(request, project, body)
        suggester = actions.add_suggester(
            project, SOURCES[body.pop("source")], body.pop("settings", {}), content, **body
        )
        return reply(suggester_info(suggester), status=201)


class SuggesterView(APIView):
    @endpoint(SuggesterInfo)
    def get(self, request: Request, project_id: int, suggester_id: int) -> Response:
        """Get a suggester, with its labels, its progress and its last error."""
        return reply(suggester_info(suggester_for(request, project_id, suggester_id, READERS)))

    @endpoint(SuggesterInfo, body=SuggesterChanges)
    def patch(self, request: Request, project_id: int, suggester_id: int) -> Response:
        """Rename a suggester, switch it, map its labels, or change its settings or its file.

        With other settings or another word list, it reads pages afresh.
        """
        suggester = suggester_for(request, project_id, suggester_id, MANAGERS)
        body = checked(SuggesterChanges, request.data)
        content = _content(request, suggester.project, body)
        labels = {each["name"]: each["label"] for each in body.pop("labels", ())}
        actions.change_suggester(suggester, content, labels=labels, **body)
        return reply(suggester_info(get_object_or_404(suggester.project.suggesters, pk=suggester_id)))

    @endpoint()
    def delete(self, request: Request, project_id: int, suggester_id: int) -> Response:
        """Remove a suggester with its predictions. Answers that took its suggestions stay."""
        actions.remove_suggester(suggester_for(request, project_id, suggester_id, MANAGERS))
        return reply()


class SuggesterOrderView(APIView):
    @endpoint(Suggesters, body=SuggesterOrder)
    def put(self, request: Request, project_id: int) -> Response:
        """Set the order in which the project's suggesters are trusted."""
        project = suggesting_project(request, project_id, MANAGERS)
        actions.order_suggesters(project, checked(SuggesterOrder, request.data)["suggesters"])
        return reply(suggesters_of(project))


class SuggestionPlanView(APIView):
    @endpoint(SuggestionPlanInfo, body=SuggestionPlanChanges)
    def patch(self, request: Request, project_id: int) -> Response:
        """Change on which pages annotators are shown suggestions."""
        project = suggesting_project(request, project_id, MANAGERS)
        actions.update_suggestion_plan(project, **checked(SuggestionPlanChanges, request.data, partial=True))
        return reply(plan_info(project))


class SuggesterUploadView(APIView):
    @extend_schema(parameters=[UploadQuery], request={"application/octet-stream": bytes}, responses={204: None})
    def put(self, request: Request, project_id: int, upload: UUID) -> Response:
        """Add a word list or a file of predictions to an upload for this project.

        Send the file as the body, and choose a new UUID for each upload.
        """
        project = suggesting_project(request, project_id, MANAGERS)
        file_path = checked(UploadQuery, request.query_params)["path"]
        receive_file(_scoped_upload(upload, project), file_path, body_of(request))
        return reply()


class SuggesterReadingView(APIView):
    @endpoint(SuggesterReading)
    def get(self, request: Request, project_id: int, suggester_id: int) -> Response:
        """Get the job of a suggester's latest reading or import, even if it has ended."""
        suggester = suggester_for(request, project_id, suggester_id, READERS)
        latest = job_infos(Job.objects.filter(subject=suggester.job_subject).order_by("-pk")[:1])
        return reply(SuggesterReading(latest[0] if latest else None))

    @endpoint(SuggesterInfo, body=PagesToRead, status=202)
    def post(self, request: Request, project_id: int, suggester_id: int) -> Response:
        """Have a suggester read the given pages, and try again at once wherever it has failed."""
        suggester = suggester_for(request, project_id, suggester_id, MANAGERS)
        project = suggester.project
        body = checked(PagesToRead, request.data)
        pooled = set(project.pool.filter(page__in=body["pages"]).values_list("page", flat=True))
        if strangers := set(body["pages"]) - pooled:
            raise Refusal(f"The project has no page with the id {min(strangers)}.")
        in_scope = pages_in(project, Scope(body["scope"]), body["count"]) if "scope" in body else []
        actions.request_pages(suggester, [*body["pages"], *in_scope])
        return reply(suggester_info(get_object_or_404(project.suggesters, pk=suggester_id)), status=202)

    @endpoint()
    def delete(self, request: Request, project_id: int, suggester_id: int) -> Response:
        """Stop a suggester's reading or import. The pages that it has read are kept."""
        actions.stop_reading(suggester_for(request, project_id, suggester_id, MANAGERS))
        return reply()


class WordListView(APIView):
    @endpoint(WordListText)
    def get(self, request: Request, project_id: int, suggester_id: int) -> Response:
        """Get a word list as text, which can be edited and sent back."""
        return reply(WordListText(word_list_text(suggester_for(request, project_id, suggester_id, READERS))))


routes = [
    path("suggesters/", SuggestersView.as_view()),
    path("suggesters/order/", SuggesterOrderView.as_view()),
    path("suggesters/plan/", SuggestionPlanView.as_view()),
    path("suggesters/uploads/<uuid:upload>/", SuggesterUploadView.as_view()),
    path("suggesters/<int:suggester_id>/", SuggesterView.as_view()),
    path("suggesters/<int:suggester_id>/reading/", SuggesterReadingView.as_view()),
    path("suggesters/<int:suggester_id>/words/", WordListView.as_view()),
]
