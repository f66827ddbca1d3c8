"""Lasting addresses. They name a book by its identifier and a poem by its lines, since ids and numbers change.

A page's place is its leaf, such as 57. A poem's is its first and last lines, such as 57.4-58.12. A line of a text that
has been changed also has that text's version, as in 57.4v2.
"""

import re
from collections import Counter
from dataclasses import dataclass
from urllib.parse import quote

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api_base.views import checked, endpoint, reply, signed_in
from corpus.access import collections_for
from corpus.models import Book, Page
from poems.access import visible_poems
from poems.corrections.carrying import LineMoves
from poems.models import Poem, PoemPart
from poetry_model.finder.roles import Place

_LEAF = r"[0-9]{1,10}"
_LINE = rf"({_LEAF})\.([0-9]{{1,6}})(?:v([0-9]{{1,6}}))?"


def poem_address(book: Book, parts: list[PoemPart]) -> str:
    """Its path within the site."""

    def line(page: Page, number: int) -> str:
        version = f"v{page.text_version}" if page.text_version else ""
        return f"{page.leaf}.{number}{version}"

    first = line(parts[0].page, parts[0].lines[0])
    last = line(parts[-1].page, parts[-1].lines[-1])
    return f"cite/{book.collection_id}/{quote(book.identifier, safe='')}/{first}-{last}"


class CitedQuery(serializers.Serializer):
    book = serializers.CharField(max_length=255, trim_whitespace=False, help_text="Its identifier.")
    place = serializers.RegexField(
        rf"^({_LEAF}|{_LINE}-{_LINE})$",
        error_messages={"invalid": "The end of this address is neither a leaf nor the lines of a poem."},
        help_text="The last part of a lasting address, such as 57 or 57.4-58.12.",
    )


@dataclass
class Cited:
    book: int
    index: int  # of the page, or of the page on which the lines begin
    poem: int | None  # the number of the poem that now has most of the lines; null if none has, or poems are hidden


def _page(book: Book, leaf: str) -> Page:
    page = book.pages.only("index", "text_version").filter(leaf=int(leaf)).first()
    if not page:
        raise NotFound(f"{book} has no leaf {leaf}.")
    return page


def _present_place(book: Book, leaf: str, line: str, version: str) -> Place:
    page = _page(book, leaf)
    return Place(page.index, LineMoves(Q(page=page)).line(page.pk, int(version or 0), int(line)))


def _poem_between(poems: QuerySet[Poem], first: Place, last: Place) -> int | None:
    parts = PoemPart.objects.filter(poem__in=poems, page__index__range=(first.page, last.page))
    shared = Counter(
        number
        for number, page, lines in parts.order_by("poem__number").values_list("poem__number", "page__index", "lines")
        for line in lines
        if first <= Place(page, line) <= last
    )
    return max(shared, key=shared.__getitem__, default=None)


class CitedView(APIView):
    @endpoint(Cited, query=CitedQuery)
    def get(self, request: Request, collection_id: int) -> Response:
        """Find the page or poem that a lasting address names."""
        user = signed_in(request)
        collection = get_object_or_404(collections_for(user), pk=collection_id)
        query = checked(CitedQuery, request.query_params)
        book = collection.books.filter(identifier=query["book"]).first()
        if not book:
            raise NotFound(f"The collection {collection} has no book “{query['book']}”.")
        lines = [_present_place(book, *line) for line in re.findall(_LINE, query["place"])]
        if not lines:
            return reply(Cited(book.pk, _page(book, query["place"]).index, poem=None))
        return reply(Cited(book.pk, lines[0].page, _poem_between(visible_poems(user).filter(book=book), *lines)))


routes = [path("collections/<int:collection_id>/cited/", CitedView.as_view())]
