"""Importing and exporting an authority list as a table."""

from dataclasses import dataclass
from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import tagger_project
from annotations.authorities.actions import waiting_to_be_shared
from annotations.authorities.csv_file import entity_lines
from annotations.blindness.feedback import note_download
from annotations.core.access import MANAGERS, READERS
from annotations.core.snapshot import Snapshot
from api_base.fields import EncodingField
from api_base.parsers import TextFileParser
from api_base.refusals import Refusal
from api_base.views import FileView, checked, download, endpoint, reply, signed_in
from corpus.api.imports import dry_run_field
from entities.authorities.importing import Plan, carry_out, plan_import
from entities.authorities.table import read_entities
from formats.errors import FormatError

_ROWS_SHOWN = 20  # of the added, and of the updated


class ListUpload(serializers.Serializer):
    dry_run = dry_run_field()
    encoding = EncodingField()


class ListExportQuery(serializers.Serializer):
    only_shared = serializers.BooleanField(default=False, help_text="This never counts as feedback.")


@dataclass
class ImportedEntity:
    name: str
    aliases: list[str]
    type: str
    note: str
    outside_ids: list[str]
    changed: list[str]  # the fields that an update changes; empty for a new entity


@dataclass
class ListImport:
    added: int
    updated: int
    unchanged: int
    examples: list[ImportedEntity]  # the first few that are updated, and then that are added
    notes: list[str]
    operation: int | None  # to undo; null if nothing changed


def _examples(plan: Plan) -> list[ImportedEntity]:
    examples = []
    for entity, fields in plan.updated[:_ROWS_SHOWN]:
        after = {name: fields.get(name, value) for name, value in vars(entity.description).items()}
        examples.append(ImportedEntity(**after, changed=[name for name in fields if name != "unshared_aliases"]))
    return examples + [ImportedEntity(**vars(row.description), changed=[]) for row in plan.added[:_ROWS_SHOWN]]


class ListImportView(APIView):
    parser_classes = [TextFileParser]

    @endpoint(ListImport, body={"application/octet-stream": bytes}, query=ListUpload)
    def post(self, request: Request, project_id: int) -> Response:
        """Add and update entities from the body, a table with a column of names. This turns `links_spans` on."""
        project = tagger_project(request, project_id, MANAGERS)
        dry_run = checked(ListUpload, request.query_params)["dry_run"]
        file: Any = request.data or {"text": "", "notes": []}
        try:
            table = read_entities(file["text"])
            plan = plan_import(project, table)
        except FormatError as error:
            raise Refusal(f"The list cannot be read: {error}.") from None
        if not table.rows:
            raise Refusal("The list has no entity: no row under its header has a name.")
        operation = None if dry_run else carry_out(project, plan, signed_in(request))
        counts = (len(plan.added), len(plan.updated), plan.unchanged)
        return reply(
            ListImport(*counts, _examples(plan), file["notes"] + plan.notes, operation.pk if operation else None)
        )


class ListExportView(FileView):
    @extend_schema(parameters=[ListExportQuery], responses={(200, "text/csv"): bytes})
    def get(self, request: Request, project_id: int) -> StreamingHttpResponse:
        """Download the whole authority list as CSV, which can be edited and imported again.

        Unshared entities show what annotators have linked. So if there are any, this counts as feedback, as exports do.
        """
        project = tagger_project(request, project_id, READERS)
        entities = project.entities.standing().order_by("name_key", "link")
        if checked(ListExportQuery, request.query_params)["only_shared"]:
            entities = entities.filter(shared=True)
        elif waiting_to_be_shared(project).exists():
            note_download(Snapshot.of(project), signed_in(request))
        return download(entity_lines(list(entities)), "entities.csv")


routes = [
    path("import/", ListImportView.as_view()),
    path("export/", ListExportView.as_view()),
]
