"""The OCR quality of a book's pages."""

from dataclasses import dataclass

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api_base.views import endpoint, reply, signed_in
from corpus.access import books_for
from corpus.replies import image_url
from poems.models import FoundRoles
from poetry_model.ocr_quality import ocr_quality


@dataclass
class PageQuality:
    index: int
    leaf: int
    image: str
    ocr_quality: float | None  # from 0 to 1; a page with no words has none
    printed_number: str


class PageQualityView(APIView):
    @endpoint(PageQuality, many=True)
    def get(self, request: Request, book_id: int) -> Response:
        """List a book's pages, each with its OCR quality: the share of its text that is shaped like words."""
        book = get_object_or_404(books_for(signed_in(request)), pk=book_id)
        stored = dict(FoundRoles.objects.filter(page__book=book).values_list("page", "ocr_quality"))
        listed = []
        for page in book.pages.defer("layout", "tokens").order_by("index"):
            quality = stored[page.pk] if page.pk in stored else ocr_quality(page.text)
            listed.append(PageQuality(page.index, page.leaf, image_url(page), quality, page.printed_number))
        return reply(listed)


routes = [path("books/<int:book_id>/ocr-quality/", PageQualityView.as_view())]
