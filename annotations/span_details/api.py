"""Adding, changing and deleting a project's attributes and relation labels."""

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.core.access import MANAGERS, project_for
from annotations.models import AttributeType
from annotations.span_details import actions
from annotations.span_details.choices import MOST_CHOICES
from annotations.span_details.replies import AttributeInfo, RelationLabelInfo, attribute_info, relation_label_info
from api_base.views import checked, endpoint, reply, signed_in


class NewRelationLabel(serializers.Serializer):
    name = serializers.CharField()
    description = serializers.CharField(max_length=200, allow_blank=True, required=False)
    archived = serializers.BooleanField(required=False, help_text="It is no longer offered. Its answers stay.")


class RelationLabelChanges(NewRelationLabel):
    pass


class NewAttribute(NewRelationLabel):
    type = serializers.ChoiceField(AttributeType.choices, help_text="Later, only a choice can become a text.")
    choices = serializers.ListField(
        child=serializers.CharField(),
        max_length=MOST_CHOICES,
        required=False,
        help_text="All that are offered. One that is taken out stays in the answers that have it.",
    )


class AttributeChanges(NewAttribute):
    renamed_choices = serializers.DictField(
        child=serializers.CharField(), required=False, help_text="The new name of each choice, by its old one."
    )


class AttributesView(APIView):
    @endpoint(AttributeInfo, body=NewAttribute, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        """Define an attribute that spans may have: a choice, a flag or a text."""
        project = project_for(request, project_id, MANAGERS)
        attribute = actions.add_attribute(project, **checked(NewAttribute, request.data))
        return reply(attribute_info(attribute), status=201)


class AttributeView(APIView):
    @endpoint(AttributeInfo, body=AttributeChanges)
    def patch(self, request: Request, project_id: int, attribute_id: int) -> Response:
        """Change an attribute. A new name, or a choice's, shows in every answer that uses it."""
        attribute = get_object_or_404(project_for(request, project_id, MANAGERS).attributes, pk=attribute_id)
        changes = checked(AttributeChanges, request.data, partial=True)
        return reply(attribute_info(actions.update_attribute(attribute, **changes)))

    @endpoint()
    def delete(self, request: Request, project_id: int, attribute_id: int) -> Response:
        """Delete an attribute. This is refused if it has been used."""
        attribute = get_object_or_404(project_for(request, project_id, MANAGERS).attributes, pk=attribute_id)
        actions.delete_definition(attribute, signed_in(request))
        return reply()


class RelationLabelsView(APIView):
    @endpoint(RelationLabelInfo, body=NewRelationLabel, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        """Define a label for relations between spans."""
        project = project_for(request, project_id, MANAGERS)
        label = actions.add_relation_label(project, **checked(NewRelationLabel, request.data))
        return reply(relation_label_info(label), status=201)


class RelationLabelView(APIView):
    @endpoint(RelationLabelInfo, body=RelationLabelChanges)
    def patch(self, request: Request, project_id: int, relation_label_id: int) -> Response:
        """Change a relation label. A new name shows in every answer that uses it."""
        label = get_object_or_404(project_for(request, project_id, MANAGERS).relation_labels, pk=relation_label_id)
        changes = checked(RelationLabelChanges, request.data, partial=True)
        return reply(relation_label_info(actions.update_relation_label(label, **changes)))

    @endpoint()
    def delete(self, request: Request, project_id: int, relation_label_id: int) -> Response:
        """Delete a relation label. This is refused if it has been used."""
        label = get_object_or_404(project_for(request, project_id, MANAGERS).relation_labels, pk=relation_label_id)
        actions.delete_definition(label, signed_in(request))
        return reply()


routes = [
    path("attributes/", AttributesView.as_view()),
    path("attributes/<int:attribute_id>/", AttributeView.as_view()),
    path("relation-labels/", RelationLabelsView.as_view()),
    path("relation-labels/<int:relation_label_id>/", RelationLabelView.as_view()),
]
