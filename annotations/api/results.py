"""Progress and exports, for admins and researchers."""

from django.http import Http404, StreamingHttpResponse
from django.urls import path
from django.utils.text import slugify
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.access import MANAGERS, READERS, project_for
from annotations.actions.feedback import note_download
from annotations.actions.skips import Offered, offer_skipped_pages
from annotations.reports.export import EXPORTS
from annotations.reports.progress import Progress, progress_report
from annotations.reports.snapshot import Snapshot
from api_base.views import FileView, download, endpoint, reply, signed_in

_WITHOUT_PEOPLES_ANSWERS = ("agreement.json", "machine-answers.jsonl")


class ProgressView(APIView):
    @endpoint(Progress)
    def get(self, request: Request, project_id: int) -> Response:
        """Counts of pages and labels."""
        return reply(progress_report(project_for(request, project_id, READERS)))


class OfferSkippedView(APIView):
    @endpoint(Offered)
    def post(self, request: Request, project_id: int) -> Response:
        """Give each page that has only been skipped to one more person: by the open queue or, without it, a batch."""
        return reply(offer_skipped_pages(project_for(request, project_id, MANAGERS)))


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
    path("offer-skipped/", OfferSkippedView.as_view()),
    path("progress/", ProgressView.as_view()),
    path("export/<str:name>", ExportView.as_view()),
]
