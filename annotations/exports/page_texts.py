"""Downloading the text of all of a collection's pages."""

from collections.abc import Iterator

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from annotations.core.access import collections_edited_by
from api_base.views import FileView, download, signed_in
from corpus.models import Collection
from formats.annotated.records import json_line

_PAGES_AT_ONCE = 200
# Each key of a row, with its field.
_PAGE_FIELDS = {"leaf": "leaf", "page_index": "index", "printed_number": "printed_number", "text": "text"}


def _page_lines(collection: Collection) -> Iterator[bytes]:
    for book in list(collection.books.order_by("identifier").only("collection", "identifier", "page_count")):
        place = {"collection": collection.name, "book": book.identifier}
        for first in range(0, book.page_count, _PAGES_AT_ONCE):
            pages = book.pages.filter(index__gte=first, index__lt=first + _PAGES_AT_ONCE).order_by("index")
            rows = (dict(zip(_PAGE_FIELDS, page, strict=True)) for page in pages.values_list(*_PAGE_FIELDS.values()))
            yield "".join(json_line(place | row) for row in rows).encode()


class PageTextsView(FileView):
    @extend_schema(responses={(200, "application/octet-stream"): bytes})
    def get(self, request: Request, collection_id: int) -> StreamingHttpResponse:
        """Download the present text of every page of a collection, as JSON Lines. Annotators cannot."""
        collection = get_object_or_404(collections_edited_by(signed_in(request)), pk=collection_id)
        return download(_page_lines(collection), f"{collection.file_stem}-pages.jsonl")
