"""Adding, changing, merging and deleting a project's labels."""

from dataclasses import dataclass

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.core.access import LABELLERS, MANAGERS, project_for
from annotations.core.locking import locked
from annotations.labels.actions import add_label, delete_label, update_label
from annotations.labels.merging import merge_label
from annotations.models import Label
from api_base.views import checked, endpoint, id_field, reply, signed_in


class NewLabel(serializers.Serializer):
    name = serializers.CharField()
    region = serializers.BooleanField(required=False, help_text="Its spans cover whole lines.")
    colour = serializers.RegexField(
        r"\A#[0-9a-fA-F]{6}\Z", required=False, error_messages={"invalid": "Write it as #2f7fc1."}
    )
    key = serializers.CharField(max_length=1, allow_blank=True, required=False)
    description = serializers.CharField(max_length=200, allow_blank=True, required=False)
    positive = serializers.BooleanField(required=False, help_text="Its pages are what the project is looking for.")
    archived = serializers.BooleanField(required=False, help_text="It is no longer offered. Its answers stay.")


class LabelChanges(NewLabel):
    pass


class Merge(serializers.Serializer):
    into = id_field(help_text="The id of the label that takes this one's place.")


@dataclass
class LabelInfo:
    id: int
    name: str
    key: str
    description: str
    positive: bool
    archived: bool
    colour: str
    region: bool
    merged_into: int | None


def label_info(label: Label) -> LabelInfo:
    return LabelInfo(
        id=label.pk,
        name=label.name,
        key=label.key,
        description=label.description,
        positive=label.positive,
        archived=label.archived,
        colour=label.colour,
        region=label.region,
        merged_into=label.merged_into_id,
    )


def _label_to_change(request: Request, project_id: int, label_id: int) -> Label:
    project = project_for(request, project_id, MANAGERS)
    return get_object_or_404(project.labels, pk=label_id, merged_into=None)


class LabelsView(APIView):
    @endpoint(LabelInfo, body=NewLabel)
    def post(self, request: Request, project_id: int) -> Response:
        """Add a label, or get the one that already has this name.

        Only admins may give more than `name` and `region`.
        """
        project = project_for(request, project_id, LABELLERS)
        details = checked(NewLabel, request.data)
        name = details.pop("name")
        region = details.pop("region", False)
        if details:
            project_for(request, project_id, MANAGERS)
        with locked(project):
            label = add_label(project, signed_in(request), name, region)
            if details:
                label = update_label(label, **details)
        return reply(label_info(label))


class LabelView(APIView):
    @endpoint(LabelInfo, body=LabelChanges)
    def patch(self, request: Request, project_id: int, label_id: int) -> Response:
        """Change a label. A new name shows in every answer that uses it."""
        label = _label_to_change(request, project_id, label_id)
        return reply(label_info(update_label(label, **checked(LabelChanges, request.data, partial=True))))

    @endpoint()
    def delete(self, request: Request, project_id: int, label_id: int) -> Response:
        """Delete a label. This is refused if the label has been used."""
        label = _label_to_change(request, project_id, label_id)
        delete_label(label, signed_in(request))
        return reply()


class MergeView(APIView):
    @endpoint(body=Merge)
    def post(self, request: Request, project_id: int, label_id: int) -> Response:
        """Merge a label into another, in every answer, gold answer and rule. This can be undone under Activity."""
        label = _label_to_change(request, project_id, label_id)
        merge_label(label, checked(Merge, request.data)["into"], signed_in(request))
        return reply()


routes = [
    path("labels/", LabelsView.as_view()),
    path("labels/<int:label_id>/", LabelView.as_view()),
    path("labels/<int:label_id>/merge/", MergeView.as_view()),
]
