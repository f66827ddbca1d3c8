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
    region = serializers.BooleanField(required=False)
    colour = serializers.RegexField(
        r"\A#[0-9a-fA-F]{6}\Z", required=False, error_messages={"invalid": "Write it as #2f7fc1."}
    )
    key = serializers.CharField(max_length=1, allow_blank=True, required=False)
    description = serializers.CharField(max_length=200, allow_blank=True, required=False)
    positive = serializers.BooleanField(required=False)
    archived = serializers.BooleanField(required=False)


class LabelChanges(NewLabel):
    pass


class Merge(serializers.Serializer):
    into = id_field()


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
        label.pk,
        label.name,
        label.key,
        label.description,
        label.positive,
        label.archived,
        label.colour,
        label.region,
        label.merged_into_id,
    )


class LabelsView(APIView):
    @endpoint(LabelInfo, body=NewLabel)
    def post(self, request: Request, project_id: int) -> Response:
        """The label of that name, made if it does not exist. Only admins may give more than `name` and `region`."""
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
        """Change a label. A new name reaches every answer."""
        label = get_object_or_404(project_for(request, project_id, MANAGERS).labels, pk=label_id, merged_into=None)
        return reply(label_info(update_label(label, **checked(LabelChanges, request.data, partial=True))))

    @endpoint()
    def delete(self, request: Request, project_id: int, label_id: int) -> Response:
        """Refused for a label that has been used."""
        label = get_object_or_404(project_for(request, project_id, MANAGERS).labels, pk=label_id, merged_into=None)
        delete_label(label, signed_in(request))
        return reply()


class MergeView(APIView):
    @endpoint(body=Merge)
    def post(self, request: Request, project_id: int, label_id: int) -> Response:
        """All that has this label gets the other instead. It is listed among the operations, with an undo."""
        label = get_object_or_404(project_for(request, project_id, MANAGERS).labels, pk=label_id, merged_into=None)
        merge_label(label, checked(Merge, request.data)["into"], signed_in(request))
        return reply()


routes = [
    path("labels/", LabelsView.as_view()),
    path("labels/<int:label_id>/", LabelView.as_view()),
    path("labels/<int:label_id>/merge/", MergeView.as_view()),
]
