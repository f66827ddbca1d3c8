"""Browsing and exporting the poems found."""

from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet
from django.http import Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.text import slugify
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.blindness.hidden_results import collections_with_results
from api_base.views import FileView, checked, download, endpoint, id_field, reply, signed_in, site_admin
from corpus.access import books_for
from corpus.api.library import PagingQuery
from corpus.highlighting import Highlighter, highlight_boxes
from corpus.matching import matching
from corpus.replies import BookInfo, PageInfo, book_info, page_info
from jobs.models import Job
from jobs.replies import JobInfo, job_infos
from poems.access import searchable_collection
from poems.export import EXPORTS
from poems.job_kinds import find_poems, request_poems, search_books
from poems.lines import boxes_on
from poems.models import Poem, PoemPart

_OPENING_LINES = 4
_REPRINTS_LISTED = 50


class PoemQuery(PagingQuery):
    q = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=200,
        help_text="In the poem or its book's name. Words in quotation marks are whole words, in that order.",
    )
    book = id_field(required=False)
    only = serializers.ChoiceField(["embedded", "reprinted"], allow_blank=True, default="")


class HighlightQuery(serializers.Serializer):
    q = serializers.CharField(default="", allow_blank=True, max_length=500, help_text="Words to light on its pages.")


@dataclass
class PoemSummary:
    book: BookInfo
    number: int
    title: str
    opening: str
    lines: int
    leaves: list[int]
    printings: int


@dataclass
class Poems:
    total: int
    poems: list[PoemSummary]
    unsearched: int  # books
    job: JobInfo | None  # the search that is under way, or next
    models: list[str]  # that found them


@dataclass
class PoemPage:
    page: PageInfo
    boxes: list[list[int]]
    title_boxes: list[list[int]]
    asked_boxes: list[list[int]]  # of the words of `q`


@dataclass
class PoemInfo:
    id: int  # until a new search of its book cuts it otherwise
    summary: PoemSummary
    text: str
    score: float
    model: str
    pages: list[PoemPage]
    reprints: list[PoemSummary]
    poems_in_book: int


def _visible(request: Request) -> QuerySet[Poem]:
    return Poem.objects.filter(book__collection__in=collections_with_results(signed_in(request)))


def _summaries(poems: QuerySet[Poem], visible: QuerySet[Poem]) -> list[PoemSummary]:
    shown = list(poems.select_related("book"))
    leaves: dict[int, list[int]] = {poem.pk: [] for poem in shown}
    for poem_id, leaf in PoemPart.objects.filter(poem__in=leaves).values_list("poem", "page__leaf"):
        leaves[poem_id].append(leaf)
    reprints = visible.filter(reprint__in={poem.reprint for poem in shown})
    printings = dict(reprints.values_list("reprint").annotate(Count("pk")))
    summaries = []
    for poem in shown:
        lines = list(filter(None, poem.text.split("\n")))
        about = (book_info(poem.book), poem.number, poem.title, "\n".join(lines[:_OPENING_LINES]), len(lines))
        summaries.append(PoemSummary(*about, leaves[poem.pk], printings.get(poem.reprint, 1)))
    return summaries


class PoemsView(APIView):
    @endpoint(Poems, query=PoemQuery)
    def get(self, request: Request, collection_id: int) -> Response:
        """The poems found in a collection."""
        books, query = searchable_collection(request, collection_id).books, checked(PoemQuery, request.query_params)
        poems = Poem.objects.filter(book__in=books.filter(pk=query["book"]) if "book" in query else books.all())
        poems = poems.filter(matching(query["q"], "title", "text", "book__title", "book__creator", "book__identifier"))
        poems = poems.filter(
            {"embedded": Q(embedded=True), "reprinted": Q(reprint__isnull=False)}.get(query["only"], Q())
        )
        order = ["reprint"] * (query["only"] == "reprinted") + ["book__identifier", "number"]
        shown = poems.order_by(*order)[query["offset"] : query["offset"] + query["limit"]]
        waiting = Job.objects.filter(kind__in=[find_poems.name, search_books.name], finished_at=None).order_by("pk")
        return reply(
            Poems(
                total=poems.count(),
                poems=_summaries(shown, _visible(request)),
                unsearched=books.filter(finding=None).count(),
                job=next(iter(job_infos(waiting[:1])), None),
                models=sorted(books.exclude(finding=None).values_list("finding__model", flat=True).distinct()),
            )
        )

    @endpoint()
    def post(self, request: Request, collection_id: int) -> Response:
        """Search every book again, with the starter model. A new book is searched without being asked."""
        site_admin(request)
        request_poems(searchable_collection(request, collection_id).books.values_list("pk", flat=True))
        return reply()


class PoemView(APIView):
    @endpoint(PoemInfo, query=HighlightQuery)
    def get(self, request: Request, book_id: int, number: int) -> Response:
        """A poem with its place on each page, and its reprints."""
        book = get_object_or_404(books_for(signed_in(request)), pk=book_id)
        searchable_collection(request, book.collection_id)
        poem, visible = get_object_or_404(book.poems, number=number), _visible(request)
        others = visible.filter(reprint=poem.reprint or 0).exclude(pk=poem.pk).order_by("book__year", "pk")
        highlighter = Highlighter.for_query(checked(HighlightQuery, request.query_params)["q"])
        pages = []
        for part in poem.parts.select_related("page__book"):
            lines = highlighter.lines(part.page.text, [*part.title_lines, *part.lines])
            asked_boxes = highlight_boxes(part.page.with_layout(), (each for line in lines for each in line.highlights))
            boxes, title_boxes = boxes_on(part.page, part.lines, part.title_lines)
            pages.append(PoemPage(page_info(part.page), boxes, title_boxes, asked_boxes))
        (summary,) = _summaries(book.poems.filter(pk=poem.pk), visible)
        reprints = _summaries(others[:_REPRINTS_LISTED], visible)
        return reply(
            PoemInfo(poem.pk, summary, poem.text, poem.score, book.finding.model, pages, reprints, book.poems.count())
        )


class PoemExportView(FileView):
    @extend_schema(
        parameters=[OpenApiParameter("name", location=OpenApiParameter.PATH, enum=list(EXPORTS))],
        responses={(200, "application/octet-stream"): bytes},
    )
    def get(self, request: Request, collection_id: int, name: str) -> StreamingHttpResponse:
        """The poems found, as `poems.jsonl` or `poems.csv`."""
        collection = searchable_collection(request, collection_id)
        if name not in EXPORTS:
            raise Http404
        content = EXPORTS[name](Poem.objects.filter(book__collection=collection))
        return download(content, f"{slugify(collection.name) or 'collection'}-{name}")


routes = [
    path("collections/<int:collection_id>/poems/", PoemsView.as_view()),
    path("collections/<int:collection_id>/export/<str:name>", PoemExportView.as_view()),
    path("books/<int:book_id>/poems/<int:number>/", PoemView.as_view()),
]
