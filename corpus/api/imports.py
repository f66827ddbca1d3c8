"""Uploading files and importing them."""

from dataclasses import dataclass
from itertools import islice
from uuid import UUID

from django.conf import settings
from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api_base.fields import EncodingField
from api_base.refusals import Refusal
from api_base.views import checked, endpoint, reply, site_admin
from corpus.import_report import Failure
from corpus.job_kinds import import_books
from corpus.models import Collection, UploadedFile
from corpus.previews import awaits_decision, discard_preview, import_previewed, is_open_preview, is_preview
from corpus.uploads import body_of, receive_file
from jobs.actions import enqueue
from jobs.kinds import JobKind
from jobs.models import Job
from jobs.replies import JobInfo, job_infos
from operations.models import Operation, OperationState

_IMPORTS_LISTED = 10
_OCR_LANGUAGES = r"\A\w[\w-]*([/+]\w[\w-]*)*\Z"  # such as deu+eng or script/Fraktur
_CHANGES = ("added", "updated", "texts", "machine_answers")  # the keys of an import's report that count changes


def dry_run_field() -> serializers.BooleanField:
    return serializers.BooleanField(default=False, help_text="Report what it would do, and save nothing.")


class UploadQuery(serializers.Serializer):
    path = serializers.CharField(
        max_length=1000, trim_whitespace=False, help_text="The file's path within the upload, such as mybook/p001.png."
    )


class NewImport(serializers.Serializer):
    upload = serializers.UUIDField(required=False, help_text="The id of the upload that holds the files.")
    archive_items = serializers.ListField(
        child=serializers.CharField(max_length=500),
        max_length=10_000,
        default=list,
        help_text="Internet Archive identifiers, or the addresses of items' pages.",
    )
    iiif_urls = serializers.ListField(
        child=serializers.CharField(max_length=2000),
        max_length=10_000,
        default=list,
        help_text="The addresses of IIIF manifests or collections, on hosts that SCANSION_IIIF_HOSTS lists.",
    )
    ocr_language = serializers.RegexField(
        _OCR_LANGUAGES,
        max_length=80,
        default=settings.OCR_LANGUAGE,
        help_text="Tesseract's language for scans with no text, such as deu+eng.",
    )
    encoding = EncodingField()
    new_version = serializers.BooleanField(
        default=False,
        help_text="If a book is here already with other text, make this its new version. Corrections are kept.",
    )
    dry_run = dry_run_field()


@dataclass
class ImportInfo:
    job: JobInfo
    failed: list[Failure]
    notes: list[str]
    warnings: list[str]  # those notes that say what was left out or assumed
    passed_over: list[Failure]  # the files that are part of no book
    fixes: dict[str, str]  # the mapping that would likely repair malformed tags
    dry_run: bool
    awaits_decision: bool  # a finished dry run, which can be imported or discarded
    changes_something: bool
    undone: bool


def import_infos(jobs: list[Job]) -> list[ImportInfo]:
    undone = set(Operation.objects.filter(job__in=jobs, state=OperationState.UNDONE).values_list("job", flat=True))
    return [
        ImportInfo(
            job=info,
            failed=[Failure(**failure) for failure in job.result.get("failed", [])],
            notes=job.result.get("notes", []),
            warnings=job.result.get("warnings", []),
            passed_over=[Failure(**file) for file in job.result.get("passed_over", [])],
            fixes=job.result.get("fixes", {}),
            dry_run=is_preview(job),
            awaits_decision=awaits_decision(job),
            changes_something=any(job.result.get(what) for what in _CHANGES),
            undone=job.pk in undone,
        )
        for job, info in zip(jobs, job_infos(jobs), strict=True)
    ]


def latest_imports(kind: JobKind, subject: str, viewer: User) -> list[ImportInfo]:
    """A dry run is listed only for the person who asked for it, until they import or discard it."""
    jobs = Job.objects.filter(subject=subject, kind=kind.name).order_by("-pk").iterator()
    listed = (job for job in jobs if not is_preview(job) or is_open_preview(job, viewer))
    return import_infos(list(islice(listed, _IMPORTS_LISTED)))


def received_upload(upload: UUID) -> str:
    if not UploadedFile.objects.filter(upload=upload).exists():
        raise Refusal("That upload has no files.")
    return str(upload)


class UploadView(APIView):
    @extend_schema(parameters=[UploadQuery], request={"application/octet-stream": bytes}, responses={204: None})
    def put(self, request: Request, upload: UUID) -> Response:
        """Add a file to an upload. Send the file as the body, and choose a new UUID for each upload."""
        site_admin(request)
        query = checked(UploadQuery, request.query_params)
        receive_file(upload, query["path"], body_of(request))
        return reply()


class ImportsView(APIView):
    @endpoint(ImportInfo, many=True)
    def get(self, request: Request, collection_id: int) -> Response:
        """List the collection's latest imports, newest first."""
        user = site_admin(request)
        collection = get_object_or_404(Collection, pk=collection_id)
        return reply(latest_imports(import_books, collection.job_subject, user))

    @endpoint(ImportInfo, body=NewImport, status=202)
    def post(self, request: Request, collection_id: int) -> Response:
        """Start importing books from an upload, the Internet Archive or IIIF. The reply has the job that does it."""
        user = site_admin(request)
        arguments = checked(NewImport, request.data)
        collection = get_object_or_404(Collection, pk=collection_id)
        if "upload" in arguments:
            arguments["upload"] = received_upload(arguments["upload"])
        elif not arguments["archive_items"] and not arguments["iiif_urls"]:
            raise Refusal("Give an upload, some Internet Archive identifiers, or some IIIF addresses.")
        job = enqueue(import_books, collection.job_subject, {"collection": collection.pk, **arguments}, by=user)
        return reply(import_infos([job])[0], status=202)


class ReportView(APIView):
    @endpoint(ImportInfo)
    def get(self, request: Request, job_id: int) -> Response:
        """Get the job of an import of books or answers, with what it refused or left out. This is for site admins."""
        site_admin(request)
        return reply(import_infos([get_object_or_404(Job, pk=job_id)])[0])


class PreviewedImportView(APIView):
    @endpoint(ImportInfo, status=202)
    def post(self, request: Request, job_id: int) -> Response:
        """Import what a finished dry run previewed, with the same files and options."""
        user = site_admin(request)
        job = import_previewed(get_object_or_404(Job, pk=job_id), user)
        return reply(import_infos([job])[0], status=202)

    @endpoint()
    def delete(self, request: Request, job_id: int) -> Response:
        """Discard a finished dry run, and its uploaded files."""
        site_admin(request)
        discard_preview(get_object_or_404(Job, pk=job_id))
        return reply()
