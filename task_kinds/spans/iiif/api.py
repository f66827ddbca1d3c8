"""The manifests of a project's books, and the settled spans of their pages."""

from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, QuerySet
from django.http import JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.adjudication.cases import cases
from annotations.blindness.hidden_results import refuse_if_part_is_hidden
from annotations.blindness.viewer import BlindQuery, Viewer
from annotations.core.access import READERS, project_of_kinds
from annotations.core.snapshot import Snapshot
from annotations.models import LABELLED_WORK, Draw, Project, Task
from api_base.views import FileView, checked, endpoint, id_field, public_link, reply, signed_in
from corpus.models import Book, Page
from corpus.replies import BookInfo, book_info
from formats.iiif.writing.annotation_pages import SpanScheme, span_page
from poems.iiif.api import IIIF_REPLY, iiif_reply, site_canvas, site_manifest
from task_kinds.spans import NAME

_BOOKS_AT_ONCE = 60


class AnsweredBooksQuery(serializers.Serializer):
    offset = serializers.IntegerField(min_value=0, max_value=2**30, default=0)
    book = id_field(required=False, help_text="List only this book.")


@dataclass
class AnsweredBook:
    book: BookInfo
    answered: int  # pages
    hidden: int  # of those, the ones that `blind` hides from you


@dataclass
class AnsweredBooks:
    total: int
    books: list[AnsweredBook]  # at most 60, from `offset` on


def _viewer(request: Request, project_id: int, blind: bool) -> Viewer:
    project = project_of_kinds([NAME], request, project_id, READERS)
    refuse_if_part_is_hidden(project, signed_in(request))
    return Viewer(project, signed_in(request), blind)


def _answered(project: Project) -> QuerySet[Draw]:
    return project.draws.filter(Exists(Task.objects.filter(LABELLED_WORK, draw=OuterRef("pk"))))


def _count_by_book(draws: QuerySet[Draw]) -> dict[int, int]:
    return dict(draws.values_list("book").annotate(pages=Count("page", distinct=True)).order_by())


def _address(request: Request, viewer: Viewer, rest: str) -> str:
    query = "?blind=true" if viewer.blind else ""
    return public_link(request, f"api/projects/{viewer.project.pk}/iiif/{rest}{query}")


def _spans_address(request: Request, viewer: Viewer, page_id: int) -> str:
    return _address(request, viewer, f"pages/{page_id}/spans.json")


class AnsweredBooksView(APIView):
    @endpoint(AnsweredBooks, query=AnsweredBooksQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """List the books in which pages have been answered. Each has a IIIF manifest with its settled spans."""
        viewer = _viewer(request, project_id, blind=True)
        query = checked(AnsweredBooksQuery, request.query_params)
        answered = _answered(viewer.project)
        if "book" in query:
            answered = answered.filter(book=query["book"])
        books = Book.objects.filter(pk__in=answered.values("book")).order_by("title", "identifier", "pk")
        shown = list(books[query["offset"] : query["offset"] + _BOOKS_AT_ONCE])
        answered = answered.filter(book__in=shown)
        pages = _count_by_book(answered)
        hidden = _count_by_book(answered.filter(pk__in=viewer.hidden.filter(book__in=shown)))
        listed = [AnsweredBook(book_info(book), pages.get(book.pk, 0), hidden.get(book.pk, 0)) for book in shown]
        return reply(AnsweredBooks(books.count(), listed))


class AnnotatedManifestView(FileView):
    @extend_schema(parameters=[BlindQuery], responses=IIIF_REPLY)
    def get(self, request: Request, project_id: int, book_id: int) -> JsonResponse:
        """Get a book as a IIIF Presentation 3 manifest, in which each answered page refers to its settled spans."""
        viewer = _viewer(request, project_id, **checked(BlindQuery, request.query_params))
        book = get_object_or_404(Book, collection__projects=viewer.project, pk=book_id)
        shown = _answered(viewer.project).filter(book=book).exclude(pk__in=viewer.hidden.filter(book=book))
        span_pages = {page: _spans_address(request, viewer, page) for page in shown.values_list("page", flat=True)}
        address = _address(request, viewer, f"books/{book.pk}/manifest.json")
        return iiif_reply(site_manifest(request, book, address, span_pages))


class SettledSpansView(FileView):
    @extend_schema(parameters=[BlindQuery], responses=IIIF_REPLY)
    def get(self, request: Request, project_id: int, page_id: int) -> JsonResponse:
        """Get a page's settled spans as a IIIF annotation page. It is empty until the page is settled."""
        viewer = _viewer(request, project_id, **checked(BlindQuery, request.query_params))
        project = viewer.project
        page = get_object_or_404(Page, book__collection__projects=project, pk=page_id)
        snapshot = Snapshot.of(project)
        viewer.see_or_refuse(page=page)
        snapshot.text_versions.rewind([page])
        its_cases = cases(snapshot, project.draws.filter(page=page).values_list("pk", flat=True))
        spans = next((list(case.settled_answer.spans) for case in its_cases if case.settled_answer), [])
        scheme = SpanScheme(
            colours={label.name: label.colour for label in snapshot.labels.values()},
            entities=snapshot.entities({span.link for span in spans if span.link}),
            authority_list=public_link(request, f"projects/{project.pk}/entities"),
        )
        address = _spans_address(request, viewer, page.pk)
        return iiif_reply(span_page(address, site_canvas(request, page), page.with_layout(), spans, scheme))


routes = [
    path("iiif/books/", AnsweredBooksView.as_view()),
    path("iiif/books/<int:book_id>/manifest.json", AnnotatedManifestView.as_view()),
    path("iiif/pages/<int:page_id>/spans.json", SettledSpansView.as_view()),
]
