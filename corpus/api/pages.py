"""One page: its text, its words and its picture."""

import logging

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api_base.refusals import Refusal
from api_base.views import FileView, checked, endpoint, reply, signed_in
from corpus.access import page_for, pages_for
from corpus.page_images import SIZES, canvas_jpeg, page_jpeg
from corpus.replies import PageInfo, PageWords, page_info, page_words
from corpus.text_versions.pinning import rewind
from formats.errors import FormatError

logger = logging.getLogger(__name__)

_VERSION = OpenApiParameter("v", description="Changes with the image, so that browsers do not show an old one.")


class ImageQuery(serializers.Serializer):
    size = serializers.ChoiceField(
        [*SIZES, "canvas"], default="screen", help_text="canvas is the size that the page has in a IIIF manifest."
    )
    drawn = serializers.BooleanField(
        default=False, help_text="Draw the page from its word boxes, even if it has a scan."
    )


class WordsQuery(serializers.Serializer):
    text_version = serializers.IntegerField(
        min_value=0, max_value=10**6, required=False, help_text="The version of the text. By default, the present one."
    )


class ScanUnavailable(Refusal):
    status_code = status.HTTP_502_BAD_GATEWAY


class PageView(APIView):
    @endpoint(PageInfo)
    def get(self, request: Request, book_id: int, index: int) -> Response:
        """Get a page's text and the address of its image."""
        return reply(page_info(get_object_or_404(pages_for(signed_in(request)), book=book_id, index=index)))


class WordsView(APIView):
    @endpoint(PageWords, query=WordsQuery)
    def get(self, request: Request, page_id: int) -> Response:
        """Get a page's words: their code-point offsets in the text, and their boxes (left, top, right, bottom)."""
        page = page_for(signed_in(request), page_id)
        version = checked(WordsQuery, request.query_params).get("text_version", page.text_version)
        return reply(page_words(rewind(page, version)))


class ImageView(FileView):
    @extend_schema(parameters=[ImageQuery, _VERSION], responses={(200, "image/jpeg"): bytes})
    def get(self, request: Request, page_id: int) -> FileResponse:
        """Get a page's scan as a JPEG. A page with no scan is drawn from its text."""
        page = page_for(signed_in(request), page_id)
        query = checked(ImageQuery, request.query_params)
        try:
            path = canvas_jpeg(page, query["drawn"]) if query["size"] == "canvas" else page_jpeg(page, **query)
        except FormatError as error:
            logger.warning("No scan for leaf %s of %s: %s", page.leaf, page.book.identifier, error)
            raise ScanUnavailable(f"The scan could not be loaded: {error}.") from error
        except FileNotFoundError as error:
            raise ScanUnavailable("The scan is missing from the site's storage.") from error
        return FileResponse(
            path.open("rb"), content_type="image/jpeg", headers={"Cache-Control": "private, max-age=31536000"}
        )
