"""The routes that import answers from files, and that correct earlier imports."""

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.core.access import MANAGERS, project_for
from annotations.core.task_kind import kind_of
from annotations.imports.job_kinds import import_annotations
from annotations.imports.machine_answers import mark_as_machines
from annotations.imports.withdrawal import withdraw_imported_answers
from api_base.fields import EncodingField
from api_base.refusals import Refusal
from api_base.views import checked, endpoint, reply, signed_in, site_admin
from corpus.api.imports import ImportInfo, dry_run_field, import_infos, latest_imports, received_upload
from formats.annotated import READABLE
from formats.annotated.documents import MAKERS, PEOPLE
from jobs.actions import enqueue
from operations.replies import listed_operations


class AnnotationImport(serializers.Serializer):
    upload = serializers.UUIDField(help_text="The id of the upload that holds the files.")
    mapping = serializers.DictField(
        child=serializers.CharField(max_length=60),
        default=dict,
        help_text="Renames tags and labels: each key is a name in the files, and its value the name to use.",
    )
    people = serializers.DictField(
        child=serializers.CharField(max_length=150),
        default=dict,
        help_text="Says who is who: each key is an annotator's name in the files, and its value their name here.",
    )
    annotator = serializers.CharField(
        max_length=150, allow_blank=True, default="", help_text="The annotator of any file that names none."
    )
    format = serializers.ChoiceField(
        READABLE, allow_blank=True, default="", help_text="By default, each file's format is recognised."
    )
    encoding = EncodingField()
    empty_is_done = serializers.BooleanField(
        default=False, help_text="Take a text with no spans as an answer in which nothing was found."
    )
    made_by = serializers.ChoiceField(
        MAKERS, default=PEOPLE, help_text="A machine's answers are kept apart, and never enter gold or agreement."
    )
    dry_run = dry_run_field()


class AnnotationImportsView(APIView):
    @endpoint(ImportInfo, many=True)
    def get(self, request: Request, project_id: int) -> Response:
        """List the project's latest imports, newest first."""
        project = project_for(request, project_id, MANAGERS)
        return reply(latest_imports(import_annotations, project.job_subject, signed_in(request)))

    @endpoint(ImportInfo, body=AnnotationImport, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Start importing answers or texts from an upload. The reply has the job that does it."""
        project = project_for(request, project_id, MANAGERS)
        user = site_admin(request)
        options = checked(AnnotationImport, request.data)
        if not kind_of(project).importer():
            raise Refusal(f"Answers cannot be imported into a {project.kind} project.")
        upload = received_upload(options.pop("upload"))
        dry_run = options.pop("dry_run")
        arguments = {"project": project.pk, "upload": upload, "dry_run": dry_run, "options": options}
        job = enqueue(import_annotations, project.job_subject, arguments, by=user)
        return reply(import_infos([job])[0], status=202)


class MemberAnswersView(APIView):
    @endpoint()
    def delete(self, request: Request, project_id: int, member_id: int) -> Response:
        """Withdraw all the answers of an imported author who cannot sign in."""
        members = project_for(request, project_id, MANAGERS).memberships
        withdraw_imported_answers(get_object_or_404(members, pk=member_id), signed_in(request))
        return reply()


class MarkAsMachinesView(APIView):
    @endpoint()
    def post(self, request: Request, project_id: int, operation_id: int) -> Response:
        """Mark the answers of an earlier import as a machine's. They leave gold, agreement and training."""
        project = project_for(request, project_id, MANAGERS)
        imported = get_object_or_404(listed_operations(), subject=project.job_subject, pk=operation_id)
        mark_as_machines(project, imported, signed_in(request))
        return reply()


routes = [
    path("imports/", AnnotationImportsView.as_view()),
    path("members/<int:member_id>/answers/", MemberAnswersView.as_view()),
    path("operations/<int:operation_id>/made-by-machine/", MarkAsMachinesView.as_view()),
]
