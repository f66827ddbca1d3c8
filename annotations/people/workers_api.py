"""Paid workers and their completion codes."""

from dataclasses import astuple, dataclass, fields
from datetime import datetime

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.core.access import ANYONE, MANAGERS, project_for
from annotations.models import Project
from annotations.people.workers import give_code, workers_of
from api_base.views import FileView, download, endpoint, reply, signed_in
from formats.tables import csv_lines


@dataclass
class PaidWorker:
    worker_id: str
    cohort: str
    username: str
    member: int
    joined_at: datetime
    quota: int
    labelled: int
    skipped: int
    completed_at: datetime | None
    code: str  # empty until they have it
    set_aside: bool


@dataclass
class Completion:
    code: str | None  # null until you have earned it, and for anyone who is not a paid worker


def _worker_infos(project: Project) -> list[PaidWorker]:
    return [
        PaidWorker(
            worker_id=worker.worker_id,
            cohort=worker.cohort.name,
            username=worker.member.user.username,
            member=worker.member_id,
            joined_at=worker.joined_at,
            quota=worker.cohort.quota or 0,
            labelled=worker.member.labelled,
            skipped=worker.member.skipped,
            completed_at=worker.completed_at,
            code=worker.earned_code or "",
            set_aside=worker.member.set_aside_at is not None,
        )
        for worker in workers_of(project).select_related("cohort", "member__user").order_by("pk")
    ]


class WorkersView(APIView):
    @endpoint(PaidWorker, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """List the paid workers, with their ids and the codes that they have earned."""
        return reply(_worker_infos(project_for(request, project_id, MANAGERS)))


class WorkersFileView(FileView):
    @extend_schema(responses={(200, "text/csv"): bytes})
    def get(self, request: Request, project_id: int) -> StreamingHttpResponse:
        """Download the list of paid workers and their codes."""
        project = project_for(request, project_id, MANAGERS)
        headings = [field.name for field in fields(PaidWorker)]
        rows = [map(_cell, astuple(worker)) for worker in _worker_infos(project)]
        return download(csv_lines(headings, rows), f"{project.file_stem}-workers.csv")


def _cell(value: object) -> object:
    return value.isoformat(timespec="seconds") if isinstance(value, datetime) else value


class WorkerCodeView(APIView):
    @endpoint()
    def post(self, request: Request, project_id: int, member_id: int) -> Response:
        """Give a worker their completion code now, however few items they have labelled. They get no more."""
        give_code(get_object_or_404(workers_of(project_for(request, project_id, MANAGERS)), member=member_id))
        return reply()


class CompletionView(APIView):
    @endpoint(Completion)
    def get(self, request: Request, project_id: int) -> Response:
        """Get your completion code, if you are a paid worker and have earned it."""
        project = project_for(request, project_id, ANYONE)
        worker = workers_of(project).filter(member__user=signed_in(request)).first()
        return reply(Completion(worker.earned_code if worker else None))


routes = [
    path("workers/", WorkersView.as_view()),
    path("workers/workers.csv", WorkersFileView.as_view()),
    path("workers/<int:member_id>/code/", WorkerCodeView.as_view()),
    path("completion/", CompletionView.as_view()),
]
