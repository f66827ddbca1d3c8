"""Progress and exports, for admins and researchers."""

from django.http import Http404, StreamingHttpResponse
from django.urls import path
from django.utils.text import slugify
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from annotations.blindness.feedback import note_download
from annotations.core.access import READERS, project_for
from annotations.core.snapshot import Snapshot
from annotations.exports.tables import EXPORTS
from api_base.views import FileView, download, signed_in

_WITHOUT_PEOPLES_ANSWERS = ("agreement.json", "machine-answers.jsonl")


class ExportView(FileView):
    @extend_schema(
        parameters=[
            OpenApiParameter("name", location=OpenApiParameter.PATH, enum=sorted(set().union(*EXPORTS.values())))
        ],
        responses={(200, "application/octet-stream"): bytes},
    )
    def get(self, request: Request, project_id: int, name: str) -> StreamingHttpResponse:
        """The answers as they are now, in the format that the file's name gives. Getting them is feedback."""
        project = project_for(request, project_id, READERS)
        if name not in EXPORTS[project.kind]:
            raise Http404
        snapshot = Snapshot.of(project)
        if name not in _WITHOUT_PEOPLES_ANSWERS:
            user = signed_in(request)
            note_download(project, user, last_annotation=snapshot.last_annotation, last_gold=snapshot.last_gold)
        return download(EXPORTS[project.kind][name](snapshot), f"{slugify(project.name) or 'project'}-{name}")


routes = [
    path("export/<str:name>", ExportView.as_view()),
]
