"""Merging and splitting entities."""

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import tagger_project
from annotations.authorities.actions import standing_entity
from annotations.authorities.descriptions import Description
from annotations.authorities.uses import draws_linked_to
from annotations.blindness.viewer import BlindQuery, Viewer
from annotations.core.access import MANAGERS, READERS
from annotations.core.limits import MOST_SPANS
from api_base.refusals import Refusal
from api_base.views import checked, endpoint, id_field, reply, signed_in
from entities.authorities.api.entities import EntityChanged, EntityChanges, changed
from entities.authorities.merging import merge_entity
from entities.authorities.splitting import Wording, split_entity, wordings_of


class EntityMerge(serializers.Serializer):
    into = id_field(help_text="The id of the entity that takes this one's place.")


class EntitySplit(serializers.Serializer):
    wordings = serializers.ListField(
        child=serializers.CharField(), min_length=1, max_length=MOST_SPANS, help_text="The `words` of those that move."
    )
    books = serializers.ListField(
        child=id_field(), max_length=MOST_SPANS, default=list, help_text="They move only in these. Empty for all."
    )
    into = id_field(required=False, help_text="The id of the entity that they move to.")
    new = EntityChanges(required=False, help_text="Or a new entity to move them to.")


class EntityMergeView(APIView):
    @endpoint(EntityChanged, body=EntityMerge)
    def post(self, request: Request, project_id: int, entity_id: int) -> Response:
        """Merge an entity into another, in every answer, gold answer and draft. Its names become aliases."""
        project = tagger_project(request, project_id, MANAGERS)
        into = checked(EntityMerge, request.data)["into"]
        return reply(changed(request, project, *merge_entity(project, entity_id, into, signed_in(request))))


class WordingsView(APIView):
    @endpoint(Wording, query=BlindQuery, many=True)
    def get(self, request: Request, project_id: int, entity_id: int) -> Response:
        """List the words of an entity's mentions, with counts by book. The reply is 409 if `blind` hides a page."""
        project = tagger_project(request, project_id, READERS)
        entity = standing_entity(project, entity_id)
        viewer = Viewer(project, signed_in(request), **checked(BlindQuery, request.query_params))
        viewer.see_or_refuse(pk__in=draws_linked_to(project, [entity.link]))
        return reply(wordings_of(project, entity))


class EntitySplitView(APIView):
    @endpoint(EntityChanged, body=EntitySplit)
    def post(self, request: Request, project_id: int, entity_id: int) -> Response:
        """Move the mentions that have some wordings to another entity, in every answer, gold answer and draft."""
        project = tagger_project(request, project_id, MANAGERS)
        fields = checked(EntitySplit, request.data)
        if ("into" in fields) == ("new" in fields):
            raise Refusal("Give either the entity that they move into, or a new one.")
        to = fields.get("into") or Description(**fields["new"])
        done = split_entity(project, entity_id, fields["wordings"], set(fields["books"]), to, signed_in(request))
        return reply(changed(request, project, *done))


routes = [
    path("<int:entity_id>/merge/", EntityMergeView.as_view()),
    path("<int:entity_id>/wordings/", WordingsView.as_view()),
    path("<int:entity_id>/split/", EntitySplitView.as_view()),
]
