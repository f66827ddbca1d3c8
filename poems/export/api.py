"""Downloading a collection's poems."""

from django.http import Http404, StreamingHttpResponse
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from api_base.views import FileView, checked, download, public_link, signed_in
from poems.access import searchable_collection
from poems.export.corpus import PoetryCorpus
from poems.export.files import EXPORTS
from poems.filters import PoemFilter


def requested_corpus(request: Request, collection_id: int) -> PoetryCorpus:
    """The poems that the filters in the request's query choose."""
    collection = searchable_collection(request, collection_id)
    filters = checked(PoemFilter, request.query_params)
    return PoetryCorpus(collection, filters, public_link(request, ""), viewer=signed_in(request))


class PoemExportView(FileView):
    @extend_schema(
        parameters=[OpenApiParameter("name", location=OpenApiParameter.PATH, enum=list(EXPORTS)), PoemFilter],
        responses={(200, "application/octet-stream"): bytes},
    )
    def get(self, request: Request, collection_id: int, name: str) -> StreamingHttpResponse:
        """Download the poems that pass the filters: as TEI, a ZIP of plain texts, or a table of poems or works."""
        corpus = requested_corpus(request, collection_id)
        if name not in EXPORTS:
            raise Http404
        return download(EXPORTS[name](corpus), f"{corpus.collection.file_stem}-{name}")


routes = [path("collections/<int:collection_id>/export/<str:name>", PoemExportView.as_view())]
