"""A book's manifest, and the text of its pages."""

from collections.abc import Mapping
from dataclasses import replace

from django.http import JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from annotations.blindness.hidden_results import collections_with_results
from api_base.views import FileView, public_link, signed_in
from corpus.access import books_for, page_for
from corpus.models import Book, Page
from corpus.page_images import canvas_size, image_version
from formats.iiif.writing.annotation_pages import text_page
from formats.iiif.writing.manifests import Manifest, ManifestPage, jpeg, manifest_json
from formats.iiif.writing.resources import MEDIA_TYPE, Canvas, Resource
from poems.iiif.books import canvas_of, label_of, metadata_of, poem_ranges

IIIF_REPLY = {(200, "application/ld+json"): dict}


def iiif_reply(resource: Resource) -> JsonResponse:
    return JsonResponse(resource, content_type=MEDIA_TYPE, headers={"Cache-Control": "private, no-cache"})


def site_canvas(request: Request, page: Page) -> Canvas:
    return canvas_of(page, public_link(request, f"api/books/{page.book_id}/iiif/"), canvas_size(page))


def site_manifest(request: Request, book: Book, address: str, span_pages: Mapping[int, str]) -> Resource:
    """`span_pages` are the addresses of further annotations, by page. It opens at the first page that has one."""
    in_order = book.pages.defer("text", "layout", "tokens").order_by("index")
    pages = {page.pk: _manifest_page(request, page, span_pages.get(page.pk)) for page in in_order}
    canvases = {page_id: page.canvas for page_id, page in pages.items()}
    start = next((canvas for page_id, canvas in canvases.items() if page_id in span_pages), None)
    manifest = Manifest(address, metadata_of(book), list(pages.values()), start=start)
    if collections_with_results(signed_in(request)).filter(pk=book.collection_id).exists():
        manifest = replace(manifest, ranges=poem_ranges(book, canvases))
    return manifest_json(manifest)


def _manifest_page(request: Request, page: Page, span_page: str | None) -> ManifestPage:
    canvas = site_canvas(request, page)
    version = f"{image_version(page)}-{canvas.width}x{canvas.height}"
    image = public_link(request, f"api/pages/{page.pk}/image.jpg?v={version}")
    return ManifestPage(
        canvas,
        label_of(page),
        image=jpeg(f"{image}&size=canvas") | {"width": canvas.width, "height": canvas.height},
        annotation_pages=[_text_address(request, page), *filter(None, [span_page])],
        thumbnail=jpeg(f"{image}&size=thumb"),
    )


def _text_address(request: Request, page: Page) -> str:
    return public_link(request, f"api/pages/{page.pk}/iiif/text.json")


class BookManifestView(FileView):
    @extend_schema(responses=IIIF_REPLY)
    def get(self, request: Request, book_id: int) -> JsonResponse:
        """Get a book as a IIIF Presentation 3 manifest. Its poems are ranges, unless they are hidden from you."""
        book = get_object_or_404(books_for(signed_in(request)), pk=book_id)
        address = public_link(request, f"api/books/{book.pk}/iiif/manifest.json")
        return iiif_reply(site_manifest(request, book, address, {}))


class TextAnnotationsView(FileView):
    @extend_schema(responses=IIIF_REPLY)
    def get(self, request: Request, page_id: int) -> JsonResponse:
        """Get a page's present text as a IIIF annotation page, with an annotation for each line."""
        page = page_for(signed_in(request), page_id)
        canvas = site_canvas(request, page)
        return iiif_reply(text_page(_text_address(request, page), canvas, page.with_layout(), page.book.language))


routes = [
    path("books/<int:book_id>/iiif/manifest.json", BookManifestView.as_view()),
    path("pages/<int:page_id>/iiif/text.json", TextAnnotationsView.as_view()),
]
