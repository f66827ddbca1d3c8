"""Previewing, linking and unlinking the like mentions in one's own answers."""

from dataclasses import dataclass
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import tagger_project
from annotations.answers.drafts import own_tasks
from annotations.authorities.descriptions import LONGEST_ENTITY_NAME
from annotations.core.access import LABELLERS
from annotations.core.limits import MOST_SPANS
from annotations.labels.current_ids import current_label_ids
from annotations.models import LONGEST_LINK, Project
from api_base.views import checked, endpoint, id_field, reply, signed_in
from entities.authorities.like_mentions import (
    Choice,
    LikeMention,
    like_mentions,
    link_like_mentions,
)
from entities.authorities.own_linkings import Linking, linking_operations, own_linkings
from operations.replies import OperationInfo, operation_infos
from operations.undoing import undo


class LikeQuery(serializers.Serializer):
    task = id_field(help_text="Your task that is on screen. Its own mentions are left for you to link in its draft.")
    words = serializers.CharField(max_length=LONGEST_ENTITY_NAME, help_text="The span's words.")
    label = id_field(help_text="The id of the span's label.")  # type: ignore[assignment]
    link = serializers.CharField(max_length=LONGEST_LINK, help_text="The link to give them.")


class ChosenMention(serializers.Serializer):
    task = id_field()
    start = serializers.IntegerField(min_value=0, max_value=2**30)
    end = serializers.IntegerField(min_value=0, max_value=2**30)
    text_version = serializers.IntegerField(min_value=0, max_value=2**30, default=0)
    link = serializers.CharField(
        max_length=LONGEST_LINK,
        allow_blank=True,
        default="",
        help_text="The link that the preview showed. A mention that has another by now is left as it is.",
    )


class LikeChoice(LikeQuery):
    mentions = serializers.ListField(child=ChosenMention(), max_length=MOST_SPANS, default=list)
    remember = serializers.BooleanField(
        default=True, help_text="Suggest these words, with this link, on the book's pages that you answer later."
    )


@dataclass
class LikeMentions:
    total: int
    mentions: list[LikeMention]  # the first 10,000


@dataclass
class MentionsLinked:
    linked: int
    left: int  # chosen, but changed since the preview
    operation: int | None  # to undo; null if nothing changed


def _choice(request: Request, project: Project, fields: dict[str, Any]) -> Choice:
    task = get_object_or_404(own_tasks(project, signed_in(request)), pk=fields["task"])
    label = current_label_ids(project, ()).get(fields["label"], fields["label"])
    return Choice(task, fields["words"], get_object_or_404(project.labels.all(), pk=label).pk, fields["link"])


class LikeMentionsView(APIView):
    @endpoint(LikeMentions, query=LikeQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """List your spans on the book's other pages that have these words and this label, but not this link."""
        project = tagger_project(request, project_id, LABELLERS)
        choice = _choice(request, project, checked(LikeQuery, request.query_params))
        found = like_mentions(project, signed_in(request), choice)
        return reply(LikeMentions(len(found), found[:MOST_SPANS]))

    @endpoint(MentionsLinked, body=LikeChoice)
    def post(self, request: Request, project_id: int) -> Response:
        """Link the chosen mentions of a preview. Each of your answers that changes gets a new revision."""
        project = tagger_project(request, project_id, LABELLERS)
        fields = checked(LikeChoice, request.data)
        choice = _choice(request, project, fields)
        linked, operation = link_like_mentions(
            project, signed_in(request), choice, fields["mentions"], fields["remember"]
        )
        return reply(MentionsLinked(linked, len(fields["mentions"]) - linked, operation.pk if operation else None))


class LinkingsView(APIView):
    @endpoint(Linking, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """List your latest 50 linkings of like mentions that have not been undone, the latest first."""
        project = tagger_project(request, project_id, LABELLERS)
        return reply(own_linkings(project, signed_in(request)))


class LikeMentionsUndoView(APIView):
    @endpoint(OperationInfo)
    def post(self, request: Request, project_id: int, linking_id: int) -> Response:
        """Undo one of your own linkings of like mentions, by its `operation`."""
        project = tagger_project(request, project_id, LABELLERS)
        user = signed_in(request)
        own = linking_operations(project, user)
        undo(get_object_or_404(own, pk=linking_id), user)
        return reply(operation_infos([own.get(pk=linking_id)])[0])


routes = [
    path("like-mentions/", LikeMentionsView.as_view()),
    path("linkings/", LinkingsView.as_view()),
    path("like-mentions/<int:linking_id>/undo/", LikeMentionsUndoView.as_view()),
]
