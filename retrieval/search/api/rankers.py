"""The state of a collection's search, and the documents that it searches."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from django.conf import settings
from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.blindness.hidden_results import collections_with_results
from api_base.views import FileView, checked, download, endpoint, reply, signed_in, site_admin
from corpus.models import Collection
from jobs.models import Job, JobState
from jobs.replies import JobInfo, job_infos
from poems.access import searchable_collection
from retrieval.indexes.documents import documents_of, names_of
from retrieval.indexes.encoder import installed_encoder
from retrieval.indexes.job_kinds import ENCODER_SUBJECT, ensure_index, request_encoder, request_update
from retrieval.indexes.loading import is_ready
from retrieval.models import SearchResource, Unit
from retrieval.ranking import RANKERS
from retrieval.resources.job_kinds import resource_subject
from retrieval.search.searching import Searcher


class UnitQuery(serializers.Serializer):
    unit = serializers.ChoiceField(
        Unit.choices, default=Unit.POEMS, help_text="Whether to search poems or whole pages."
    )


@dataclass
class RankerInfo:
    name: str
    title: str
    options: list[str]
    lack: str  # why the ranker cannot be used yet; empty if it can


@dataclass
class ResourceInfo:
    kind: str
    name: str
    summary: str


@dataclass
class OtherCollection:
    id: int
    name: str


@dataclass
class SearchState:
    ready: bool
    documents: int
    encoded: int
    unsearched: int  # books whose poems are yet to be found
    default_ranker: str
    rankers: list[RankerInfo]
    sources: list[OtherCollection]
    sentence_model: str  # empty if the site uses none
    sentence_model_installed: bool
    aids: list[ResourceInfo]
    jobs: list[JobInfo]  # the latest of each kind, unless it succeeded


class RankersView(APIView):
    @endpoint(SearchState, query=UnitQuery)
    def get(self, request: Request, collection_id: int) -> Response:
        """List the rankers, and say which can be used. The first request starts the building of the index."""
        collection = searchable_collection(request, collection_id)
        stored = ensure_index(collection.pk, **checked(UnitQuery, request.query_params))
        request_encoder()
        searcher = Searcher(stored) if is_ready(stored) else None
        jobs = Job.objects.exclude(state=JobState.CANCELLED).order_by("-pk")
        subjects = (stored.job_subject, ENCODER_SUBJECT, resource_subject(collection))
        latest = [jobs.filter(subject=subject).first() for subject in subjects]
        others = collections_with_results(signed_in(request)).exclude(pk=collection.pk).order_by("name")
        return reply(
            SearchState(
                ready=searcher is not None,
                documents=stored.documents,
                encoded=stored.encoded,
                unsearched=collection.books.filter(finding=None).count() if stored.unit == Unit.POEMS else 0,
                default_ranker=searcher.default_ranker if searcher else "",
                rankers=[
                    RankerInfo(name, each.title, list(each.options), searcher.why_unavailable(name) if searcher else "")
                    for name, each in RANKERS.items()
                ],
                sources=[OtherCollection(each.pk, each.name) for each in others],
                sentence_model=settings.SEARCH_MODEL,
                sentence_model_installed=installed_encoder() is not None,
                aids=[
                    ResourceInfo(resource.kind, resource.name, resource.summary)
                    for _, resource in sorted(SearchResource.in_use(collection.pk).items())
                ],
                jobs=job_infos(job for job in latest if job and job.state != JobState.DONE),
            )
        )

    @endpoint()
    def post(self, request: Request, collection_id: int) -> Response:
        """Try again to fetch the sentence model and to update the indexes, after a failure."""
        site_admin(request)
        request_encoder(again=True)
        for stored in searchable_collection(request, collection_id).indexes.all():
            request_update(stored)
        return reply()


def _document_lines(collection: Collection, unit: str) -> Iterator[bytes]:
    for book in list(collection.books.order_by("pk").values_list("pk", flat=True)):
        documents = documents_of(unit, book)
        names = names_of(unit, [each.id for each in documents])
        rows = ({"id": names[each.id], "text": each.text.strip()} for each in documents if each.id in names)
        yield "".join(json.dumps(row) + "\n" for row in rows).encode()


class DocumentsView(FileView):
    @extend_schema(parameters=[UnitQuery], responses={(200, "application/jsonl"): bytes})
    def get(self, request: Request, collection_id: int) -> StreamingHttpResponse:
        """Download every document with its id in TREC files, so that you can run a ranker of your own."""
        collection = searchable_collection(request, collection_id)
        unit = checked(UnitQuery, request.query_params)["unit"]
        name = f"{collection.file_stem}-documents.jsonl"
        return download(_document_lines(collection, unit), name)


routes = [
    path("collections/<int:collection_id>/search/rankers/", RankersView.as_view()),
    path("collections/<int:collection_id>/search/documents.jsonl", DocumentsView.as_view()),
]
