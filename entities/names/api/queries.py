"""The filters that the index's routes share, and who may use them."""

from dataclasses import fields
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from active_learning.access import tagger_project
from annotations.blindness.feedback import note_download
from annotations.blindness.viewer import BlindQuery, Viewer
from annotations.core.access import READERS
from annotations.core.snapshot import Snapshot
from api_base.views import Input, checked, id_field, signed_in
from entities.indexing.job_kinds import update_now
from entities.models import Name
from entities.models.index import UNDATED, Measure, Sources
from entities.names.selection import Access, Filters, Selection


class MentionFilter(BlindQuery):
    sources = serializers.ChoiceField(Sources.choices, default=Sources.ALL, help_text="Whose mentions count.")
    book = id_field(required=False, help_text="The id of the only book to count.")
    decade = serializers.RegexField(
        rf"^(-?\d{{0,4}}0|{UNDATED})$", required=False, help_text="The only decade to count, such as 1850, or undated."
    )


class EntryFilter(MentionFilter):
    q = serializers.CharField(
        max_length=200, allow_blank=True, default="", help_text="Part of a name, an alias or a wording."
    )
    label = id_field(required=False, help_text="The id of a label.")  # type: ignore[assignment]
    phrases = serializers.BooleanField(
        default=False, help_text="Whether to include unlinked spans that are not proper names, such as “the room”."
    )


def measure_field(default: Measure) -> serializers.ChoiceField:
    return serializers.ChoiceField(Measure.choices, default=default, help_text="What to rank by.")


def selection_for(request: Request, project_id: int, serializer: Input) -> tuple[Selection, dict[str, Any]]:
    """Without `blind`, whatever is read of the index counts as feedback on all the answers in it."""
    project = tagger_project(request, project_id, READERS)
    query = checked(serializer, request.query_params)
    access = Access(Viewer(project, signed_in(request), query["blind"]))
    if not query["blind"]:
        note_download(Snapshot.of(project), signed_in(request))
    if not access.index:  # as after an upgrade
        update_now(project)
    given = {field.name: query[field.name] for field in fields(Filters) if field.name in query}
    given["sources"] = Sources(query.get("sources", Sources.ALL))
    return Selection(access, Filters(**given)), query


def visible_name(access: Access, name_id: int) -> Name:
    """A name with no mention that the viewer may see does not exist for them."""
    mentioned = Selection(access, Filters()).mentions_of([name_id]).exists()
    return get_object_or_404(access.project.names.filter(pk__in=[name_id] if mentioned else []))
