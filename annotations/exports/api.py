"""Downloading the files that a project's kind can export."""

from django.http import Http404, StreamingHttpResponse
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from annotations.blindness.feedback import note_download
from annotations.blindness.hidden_results import refuse_if_part_is_hidden
from annotations.core.access import READERS, project_for
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import all_kinds, kind_of
from api_base.views import FileView, download, signed_in

_NAMES = sorted({name for kind in all_kinds() for name in kind.exports})
_WITHOUT_PEOPLES_ANSWERS = ("agreement.json", "machine-answers.jsonl")


class ExportView(FileView):
    @extend_schema(
        parameters=[OpenApiParameter("name", location=OpenApiParameter.PATH, enum=_NAMES)],
        responses={(200, "application/octet-stream"): bytes},
    )
    def get(self, request: Request, project_id: int, name: str) -> StreamingHttpResponse:
        """Download the project's answers as they are now, in the format that the file's name gives.

        This counts as feedback: whatever you answer to those pages afterwards is left out of agreement.
        """
        project = project_for(request, project_id, READERS)
        exports = kind_of(project).exports
        if name not in exports:
            raise Http404
        refuse_if_part_is_hidden(project, signed_in(request))
        snapshot = Snapshot.of(project)
        if name not in _WITHOUT_PEOPLES_ANSWERS:
            note_download(snapshot, signed_in(request))
        return download(exports[name](snapshot), f"{project.file_stem}-{name}")


routes = [
    path("export/<str:name>", ExportView.as_view()),
]
