"""Browsing and exporting the poems found."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api_base.views import checked, endpoint, reply, signed_in, site_admin
from corpus.access import books_for
from corpus.api.library import PagingQuery
from corpus.highlighting import Highlighter, highlight_boxes
from corpus.models import Book
from corpus.replies import BookInfo, PageInfo, book_info, page_info
from jobs.models import Job
from jobs.replies import JobInfo, job_infos
from poems.access import searchable_collection, visible_poems
from poems.citing import poem_address
from poems.corrections.credits import Credit, poem_credits
from poems.filters import PoemFilter, filter_poems
from poems.job_kinds import find_poems, find_poems_in_books, find_reprints, request_finding_in_books
from poems.lines import boxes_on
from poems.models import Poem, PoemPart
from poems.poem_pages import pages_of_poems
from poems.works.listing import books_by_work

_OPENING_LINES = 4
_REPRINTS_LISTED = 50


class PoemQuery(PoemFilter, PagingQuery):
    pass


class HighlightQuery(serializers.Serializer):
    q = serializers.CharField(default="", allow_blank=True, max_length=500, help_text="The words to highlight.")


@dataclass
class PoemSummary:
    book: BookInfo
    number: int
    title: str
    opening: str
    lines: int
    leaves: list[int]
    printings: int  # the poems in its cluster of reprints, fragments included
    work: int
    books: int  # that print its work
    excerpt: bool  # it is much shorter than its work
    author: str
    author_source: str  # signature, heading, book or person; empty if it has no author
    checked_by: str | None  # who found it right, as it is now
    checked_at: datetime | None
    changed_since_check: bool
    ocr_quality: float | None  # that of its worst page, from 0 to 1
    printed_numbers: list[str]  # one for each of its leaves; empty where none is known


@dataclass
class Poems:
    total: int
    checked: int  # of the total
    poems: list[PoemSummary]
    unsearched: int  # books that the finder has not read yet
    job: JobInfo | None  # the finder's job that is running, or is next
    grouping: bool  # whether reprints and works are about to be worked out again
    models: list[str]  # the finders that found these poems


@dataclass
class PoemPage:
    page: PageInfo
    boxes: list[list[int]]
    title_boxes: list[list[int]]
    asked_boxes: list[list[int]]  # around the words of `q`


@dataclass
class PoemInfo:
    id: int  # it changes with the poem's lines, title, author or text
    summary: PoemSummary
    text: str
    score: float
    model: str
    pages: list[PoemPage]
    reprints: list[PoemSummary]
    poems_in_book: int
    first_line: int  # its number on the first page, from 0
    corrections: list[Credit]
    address: str  # its lasting address, within the site


def _summaries(poems: QuerySet[Poem], visible: QuerySet[Poem]) -> list[PoemSummary]:
    shown = list(poems.select_related("book", "checked_by"))
    pages = pages_of_poems(PoemPart.objects.filter(poem__in=[poem.pk for poem in shown]))
    reprints = visible.filter(reprint__in={poem.reprint for poem in shown})
    printings = dict(reprints.values_list("reprint").annotate(Count("pk")))
    books = books_by_work(visible, {poem.work_id for poem in shown})
    summaries = []
    for poem in shown:
        assert poem.work_id
        lines = list(filter(None, poem.text.split("\n")))
        summary = PoemSummary(
            book=book_info(poem.book),
            number=poem.number,
            title=poem.title,
            opening="\n".join(lines[:_OPENING_LINES]),
            lines=len(lines),
            leaves=pages[poem.pk].leaves,
            printings=printings.get(poem.reprint, 1),
            work=poem.work_id,
            books=books.get(poem.work_id, 1),
            excerpt=poem.excerpt,
            author=poem.author,
            author_source=poem.author_source,
            checked_by=poem.checked_by.username if poem.checked_by else None,
            checked_at=poem.checked_at,
            changed_since_check=poem.changed_since_check,
            ocr_quality=poem.ocr_quality,
            printed_numbers=pages[poem.pk].printed_numbers,
        )
        summaries.append(summary)
    return summaries


def _poem_page(part: PoemPart, highlighter: Highlighter) -> PoemPage:
    page = part.page
    lines = highlighter.lines(page.text, page.book.read_as, [*part.title_lines, *part.lines])
    highlights = [highlight for line in lines for highlight in line.highlights]
    boxes, title_boxes = boxes_on(page, part.lines, part.title_lines)
    return PoemPage(page_info(page), boxes, title_boxes, highlight_boxes(page.with_layout(), highlights))


def _matching_poems(books: QuerySet[Book], query: dict[str, Any], visible: QuerySet[Poem]) -> QuerySet[Poem]:
    poems = filter_poems(Poem.objects.filter(book__in=books), query, visible)
    if query["only"] == "reprinted":
        return poems.order_by("work", "book__identifier", "number")
    return poems.order_by("book__identifier", "number")


class PoemsView(APIView):
    @endpoint(Poems, query=PoemQuery)
    def get(self, request: Request, collection_id: int) -> Response:
        """List the poems that were found in a collection."""
        books = searchable_collection(request, collection_id).books.all()
        query = checked(PoemQuery, request.query_params)
        visible = visible_poems(signed_in(request))
        poems = _matching_poems(books, query, visible)
        shown = poems[query["offset"] : query["offset"] + query["limit"]]
        unfinished = Job.objects.filter(kind__in=[find_poems.name, find_poems_in_books.name], finished_at=None)
        next_jobs = job_infos(unfinished.order_by("pk")[:1])
        return reply(
            Poems(
                **poems.aggregate(total=Count("pk"), checked=Count("checked_by")),
                poems=_summaries(shown, visible),
                unsearched=books.filter(finding=None).count(),
                job=next_jobs[0] if next_jobs else None,
                grouping=Job.objects.filter(kind=find_reprints.name, finished_at=None).exists(),
                models=sorted(books.exclude(finding=None).values_list("finding__model", flat=True).distinct()),
            )
        )

    @endpoint()
    def post(self, request: Request, collection_id: int) -> Response:
        """Find the poems of every book again, with the starter model. New books are read without this request."""
        site_admin(request)
        request_finding_in_books(searchable_collection(request, collection_id).books.values_list("pk", flat=True))
        return reply()


class PoemView(APIView):
    @endpoint(PoemInfo, query=HighlightQuery)
    def get(self, request: Request, book_id: int, number: int) -> Response:
        """Get a poem, with its place on each page and its reprints."""
        book = get_object_or_404(books_for(signed_in(request)), pk=book_id)
        searchable_collection(request, book.collection_id)
        poem = get_object_or_404(book.poems, number=number)
        visible = visible_poems(signed_in(request))
        reprints = visible.filter(reprint=poem.reprint or 0).exclude(pk=poem.pk).order_by("book__year", "pk")
        highlighter = Highlighter.for_query(checked(HighlightQuery, request.query_params)["q"], book.read_as)
        parts = list(poem.parts.select_related("page__book"))
        return reply(
            PoemInfo(
                id=poem.pk,
                summary=_summaries(book.poems.filter(pk=poem.pk), visible)[0],
                text=poem.text,
                score=poem.score,
                model=book.finding.model,
                pages=[_poem_page(part, highlighter) for part in parts],
                reprints=_summaries(reprints[:_REPRINTS_LISTED], visible),
                poems_in_book=book.poems.count(),
                first_line=parts[0].lines[0],
                corrections=poem_credits(book.pk).get(poem.pk, []),
                address=poem_address(book, parts),
            )
        )


routes = [
    path("collections/<int:collection_id>/poems/", PoemsView.as_view()),
    path("books/<int:book_id>/poems/<int:number>/", PoemView.as_view()),
]
