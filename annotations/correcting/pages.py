"""The routes for one page: its lines, its doubtful words and its history."""

from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.correcting.access import may_correct, page_to_correct
from api_base.views import checked, endpoint, reply, signed_in, site_admin
from corpus.access import page_for
from corpus.correcting.doubtful_words import DoubtfulWord, doubtful_words, vocabulary_of
from corpus.correcting.lines import line_boxes
from corpus.models import Page, VersionSource
from corpus.text_versions.correcting import correct_lines, undo_version
from corpus.text_versions.reading import TextVersionInfo, history, ocr_text

LONGEST_LINE = 100_000  # a line of plain text may be a whole paragraph


def line_text(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_LINE, allow_blank=True, trim_whitespace=False, **options)


class CorrectedLine(serializers.Serializer):
    line = serializers.IntegerField(min_value=0, max_value=2**30, help_text="Its number on the page, from 0.")
    text = line_text()


class Correction(serializers.Serializer):
    base_version = serializers.IntegerField(
        min_value=0, max_value=2**30, help_text="The `text_version` of the lines that you corrected."
    )
    lines = serializers.ListField(child=CorrectedLine(), min_length=1, max_length=10_000)


@dataclass
class LineInfo:
    text: str
    ocr: str  # as it was last imported, before the corrections made since
    box: list[int] | None  # left, top, right, bottom; null if the line has no place on the page's image


@dataclass
class PageLinesInfo:
    text_version: int
    can_correct: bool
    lines: list[LineInfo]


def _editable_lines(text: str) -> list[str]:
    """A browser would show the carriage return of a Windows line end as a second line. A correction puts it back."""
    return [line.removesuffix("\r") for line in text.split("\n")]


def _lines_info(user: User, page: Page) -> PageLinesInfo:
    texts = _editable_lines(page.text)
    ocr = _editable_lines(ocr_text(page))
    if len(ocr) != len(texts):  # new OCR arrived between the two queries
        ocr = texts
    lines = [LineInfo(*line) for line in zip(texts, ocr, line_boxes(page), strict=True)]
    return PageLinesInfo(page.text_version, may_correct(user, page.book), lines)


class LinesView(APIView):
    @endpoint(PageLinesInfo)
    def get(self, request: Request, page_id: int) -> Response:
        """Get a page's lines, each with its box on the page's image."""
        user = signed_in(request)
        return reply(_lines_info(user, page_for(user, page_id)))

    @endpoint(PageLinesInfo, body=Correction)
    def post(self, request: Request, page_id: int) -> Response:
        """Correct lines of a page. This adds a version of its text.

        If one of those lines has been changed since `base_version`, the reply is 409. Sending the same body again is
        safe.
        """
        user = signed_in(request)
        page = page_to_correct(user, page_id)
        fields = checked(Correction, request.data)
        lines = {each["line"]: each["text"] for each in fields["lines"]}
        return reply(_lines_info(user, correct_lines(page, fields["base_version"], lines, user)))


class DoubtfulWordsView(APIView):
    @endpoint(DoubtfulWord, many=True)
    def get(self, request: Request, page_id: int) -> Response:
        """List the words of a page that may be misread, by the OCR's confidence and by the book's vocabulary."""
        page = page_to_correct(signed_in(request), page_id)
        return reply(list(doubtful_words(page, vocabulary_of(page.book))))


class VersionsView(APIView):
    @endpoint(TextVersionInfo, many=True)
    def get(self, request: Request, page_id: int) -> Response:
        """List the changes to a page's text, newest first, each with its author and the lines that it changed."""
        return reply(history(page_to_correct(signed_in(request), page_id)))


class UndoVersionView(APIView):
    @endpoint(PageLinesInfo)
    def post(self, request: Request, page_id: int, number: int) -> Response:
        """Undo one change to a page's text. This adds a version, and keeps later changes to other lines.

        New OCR came with an import, so only a site admin can undo it.
        """
        user = signed_in(request)
        page = page_to_correct(user, page_id)
        if page.versions.filter(number=number, source=VersionSource.NEW_OCR).exists():
            site_admin(request)
        return reply(_lines_info(user, undo_version(page, number, user)))


routes = [
    path("lines/", LinesView.as_view()),
    path("doubtful-words/", DoubtfulWordsView.as_view()),
    path("versions/", VersionsView.as_view()),
    path("versions/<int:number>/undo/", UndoVersionView.as_view()),
]
