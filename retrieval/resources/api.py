"""Uploading a lexicon, a set of tagged poems or an outside corpus."""

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api_base.fields import EncodingField
from api_base.views import checked, endpoint, id_field, reply, site_admin
from corpus.api.imports import dry_run_field, received_upload
from jobs.actions import enqueue
from jobs.replies import JobInfo, job_infos
from poems.access import searchable_collection
from retrieval.indexes.job_kinds import ensure_index
from retrieval.models import Unit
from retrieval.ranking import Need
from retrieval.resources.job_kinds import import_resource, resource_subject


class NewResource(serializers.Serializer):
    kind = serializers.ChoiceField(
        [Need.LEXICON.value, Need.TAGGED_POEMS.value, Need.OUTSIDE_CORPUS.value], help_text="What the file holds."
    )
    upload = serializers.UUIDField(help_text="The id of an upload that has exactly one file.")
    encoding = EncodingField()
    source = id_field(  # type: ignore[assignment]
        allow_null=True,
        default=None,
        help_text="The id of another collection that the learned combination expands queries from.",
    )
    dry_run = dry_run_field()


class ResourcesView(APIView):
    @endpoint(JobInfo, body=NewResource, status=202)
    def post(self, request: Request, collection_id: int) -> Response:
        """Import a lexicon, tagged poems or an outside corpus. It replaces any of that kind that the collection has."""
        user = site_admin(request)
        fields = checked(NewResource, request.data)
        collection = searchable_collection(request, collection_id)
        source_index = None
        if fields["source"]:
            source = searchable_collection(request, fields["source"])
            source_index = ensure_index(source.pk, Unit.PAGES).pk
        arguments = {
            "collection": collection.pk,
            "kind": fields["kind"],
            "source": source_index,
            "upload": received_upload(fields["upload"]),
            "encoding": fields["encoding"],
            "dry_run": fields["dry_run"],
        }
        # A preview has its own subject, so that its failure is not shown as the collection's.
        subject = f"{resource_subject(collection)}/preview" if fields["dry_run"] else resource_subject(collection)
        job = enqueue(import_resource, subject, arguments, by=user)
        return reply(job_infos([job])[0], status=202)


routes = [
    path("collections/<int:collection_id>/search/aids/", ResourcesView.as_view()),
]
