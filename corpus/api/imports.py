"""Uploading files and importing them."""

from dataclasses import dataclass
from uuid import UUID

from django.conf import settings
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api_base.refusals import Refusal
from api_base.views import checked, endpoint, reply, site_admin
from corpus.importing import Failure
from corpus.job_kinds import import_books
from corpus.models import Collection, UploadedFile
from corpus.uploads import body_of, receive_file
from jobs.actions import enqueue
from jobs.kinds import JobKind
from jobs.models import Job
from jobs.replies import JobInfo, job_infos

_IMPORTS_LISTED = 10


class UploadQuery(serializers.Serializer):
    path = serializers.CharField(max_length=1000, trim_whitespace=False, help_text="Such as mybook/p001.png.")


class NewImport(serializers.Serializer):
    upload = serializers.UUIDField(required=False)
    archive_items = serializers.ListField(child=serializers.CharField(max_length=500), max_length=10_000, default=list)
    ocr_language = serializers.RegexField(r"\A\w+(\+\w+)*\Z", max_length=80, default=settings.OCR_LANGUAGE)


@dataclass
class ImportInfo:
    job: JobInfo
    failed: list[Failure]
    notes: list[str]
    fixes: dict[str, str]  # the mapping that would likely repair malformed tags


def import_infos(jobs: list[Job]) -> list[ImportInfo]:
    return [
        ImportInfo(
            job=info,
            failed=[Failure(**failure) for failure in job.result.get("failed", [])],
            notes=job.result.get("notes", []),
            fixes=job.result.get("fixes", {}),
        )
        for job, info in zip(jobs, job_infos(jobs), strict=True)
    ]


def latest_imports(kind: JobKind, subject: str) -> list[ImportInfo]:
    return import_infos(list(Job.objects.filter(subject=subject, kind=kind.name).order_by("-pk")[:_IMPORTS_LISTED]))


def received_upload(upload: UUID) -> str:
    if not UploadedFile.objects.filter(upload=upload).exists():
        raise Refusal("That upload has no files.")
    return str(upload)


class UploadView(APIView):
    @extend_schema(parameters=[UploadQuery], request={"application/octet-stream": bytes}, responses={204: None})
    def put(self, request: Request, upload: UUID) -> Response:
        """Add a file, sent as the body, to the upload. The client makes up the upload's id."""
        site_admin(request)
        receive_file(upload, checked(UploadQuery, request.query_params)["path"], body_of(request))
        return reply()


class ImportsView(APIView):
    @endpoint(ImportInfo, many=True)
    def get(self, request: Request, collection_id: int) -> Response:
        """The latest imports, newest first."""
        site_admin(request)
        return reply(latest_imports(import_books, get_object_or_404(Collection, pk=collection_id).job_subject))

    @endpoint(ImportInfo, body=NewImport, status=202)
    def post(self, request: Request, collection_id: int) -> Response:
        """Import an upload, or items of the Internet Archive. A worker does it."""
        user, arguments = site_admin(request), checked(NewImport, request.data)
        collection = get_object_or_404(Collection, pk=collection_id)
        if "upload" in arguments:
            arguments["upload"] = received_upload(arguments["upload"])
        elif not arguments["archive_items"]:
            raise Refusal("Give an upload, or some Internet Archive identifiers.")
        job = enqueue(import_books, collection.job_subject, {"collection": collection.pk, **arguments}, by=user)
        return reply(import_infos([job])[0], status=202)
