"""Mending one error wherever a book has it, as one operation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex
from django.contrib.auth.models import User
from django.db import transaction
from more_itertools import chunked, map_reduce

from corpus.models import Book, Page
from corpus.text_versions.correcting import correct_pages
from corpus.text_versions.storing import PAGES_PER_TRANSACTION, lock_page
from formats.messages import counted
from operations.recording import record

MENDING = "mend_text"  # the kind of its operations


@dataclass(frozen=True)
class Place:
    page: int  # its id
    line: int
    start: int  # within the line, in code points
    text: str  # of the whole line


@dataclass
class Mended:
    places: int
    changed_since: int  # places that were left alone, because their line no longer reads as it did in the preview
    operation: int | None


def find_places(book: Book, error: str, whole_words: bool) -> Iterator[Place]:
    """Every place that has exactly these characters, in reading order."""
    pattern = regex.escape(error)
    if whole_words:
        pattern = rf"(?<!\w){pattern}(?!\w)"
    matcher = regex.compile(pattern)
    for page_id, text in book.pages.order_by("index").values_list("pk", "text"):
        if error in text:
            for number, line in enumerate(text.split("\n")):
                yield from (Place(page_id, number, found.start(), line) for found in matcher.finditer(line))


def mend(book: Book, error: str, replacement: str, places: Sequence[Place], by: User) -> Mended:
    """A retry changes nothing, since the lines no longer read as they did in the preview."""
    operation = record(book.collection.job_subject, MENDING, "", by)
    by_page = map_reduce(set(places), lambda place: place.page)
    page_ids = book.pages.filter(pk__in=by_page).order_by("pk").values_list("pk", flat=True)
    mended = 0
    for some in chunked(list(page_ids), PAGES_PER_TRANSACTION):
        with transaction.atomic():
            corrections = {}
            for page in map(lock_page, some):
                corrections[page], count = _mended_lines(page, error, replacement, by_page[page.pk])
                mended += count
            correct_pages(book, corrections, by, operation)
            operation.summarise(f"Changed “{error}” to “{replacement}” in {counted(mended, 'place')} of {book}.")
    if not mended:
        operation.delete()
    return Mended(mended, changed_since=len(set(places)) - mended, operation=operation.pk)


def _mended_lines(page: Page, error: str, replacement: str, places: list[Place]) -> tuple[dict[int, str], int]:
    """The new text of the lines that change, and the number of places that are mended in them."""
    present = dict(enumerate(page.text.split("\n")))
    lines: dict[int, str] = {}
    mended = 0
    for place in sorted(places, key=lambda place: -place.start):  # from the right, so that the other offsets hold
        text = lines.get(place.line, place.text)
        if present.get(place.line) == place.text and text.startswith(error, place.start):
            lines[place.line] = text[: place.start] + replacement + text[place.start + len(error) :]
            mended += 1
    return lines, mended
