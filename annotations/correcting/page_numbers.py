"""The route for a book's printed page numbers."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from django.urls import path
from more_itertools import split_when
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.correcting.access import book_to_correct, may_correct
from api_base.views import checked, endpoint, reply, signed_in
from corpus.access import books_for
from corpus.models import Book, Page
from corpus.numbering.correcting import correct_numbers
from formats.printed_numbers import Numeral
from operations.models import Operation
from operations.replies import OperationInfo, operation_infos


class NumberedLeaves(serializers.Serializer):
    first_leaf = serializers.IntegerField(min_value=0, max_value=2**31 - 1)
    last_leaf = serializers.IntegerField(min_value=0, max_value=2**31 - 1)
    first_number = serializers.RegexField(
        r"^[\w .*/\u2013-]*$",
        max_length=20,
        allow_blank=True,
        error_messages={"invalid": "A page number is made of digits and letters, such as 43, xii or 3r."},
        help_text="Such as 43, xii or 3r. The later pages are counted on from it. Empty if they have no numbers.",
    )


@dataclass
class NumberRun:
    first_leaf: int
    last_leaf: int
    first_number: str  # empty if the pages have none
    last_number: str
    source: str  # files, inferred or corrected; empty if nothing is known


@dataclass
class PageNumbers:
    runs: list[NumberRun]
    can_correct: bool
    corrections: list[OperationInfo]  # those in force, newest first; only for those who can correct


def _ends_a_run(page: Page, following: Page) -> bool:
    numeral = Numeral.parse(page.printed_number)
    expected = str(numeral + 1) if numeral else page.printed_number
    return (following.printed_number, following.number_source) != (expected, page.number_source)


def _page_numbers(book: Book, user: User) -> PageNumbers:
    pages = book.pages.only("book", "leaf", "printed_number", "number_source").order_by("index")
    runs = [
        NumberRun(run[0].leaf, run[-1].leaf, run[0].printed_number, run[-1].printed_number, run[0].number_source)
        for run in split_when(pages, _ends_a_run)
    ]
    if not may_correct(user, book):
        return PageNumbers(runs, can_correct=False, corrections=[])
    operations = Operation.objects.filter(pk__in=book.number_corrections.values("operation")).order_by("-pk")
    return PageNumbers(runs, can_correct=True, corrections=operation_infos(list(operations)))


class PageNumbersView(APIView):
    @endpoint(PageNumbers)
    def get(self, request: Request, book_id: int) -> Response:
        """List a book's printed page numbers as runs of leaves, each with where it came from."""
        user = signed_in(request)
        return reply(_page_numbers(get_object_or_404(books_for(user), pk=book_id), user))

    @endpoint(PageNumbers, body=NumberedLeaves)
    def post(self, request: Request, book_id: int) -> Response:
        """Correct the printed numbers of a run of leaves. This is an operation, and can be undone."""
        user = signed_in(request)
        book = book_to_correct(user, book_id)
        correct_numbers(book, **checked(NumberedLeaves, request.data), by=user)
        return reply(_page_numbers(book, user))


routes = [path("page-numbers/", PageNumbersView.as_view())]
