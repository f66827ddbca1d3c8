"""Mending one error wherever a book has it, as one operation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex
from django.contrib.auth.models import User
from django.db import transaction
from more_itertools import map_reduce

from corpus.models import Book, Page
from corpus.text_versions.correcting import correct_lines
from corpus.text_versions.storing import lock_page
from formats.messages import counted
from operations.models import Operation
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
    """Each page is changed in a transaction of its own, so that nobody waits. A retry changes nothing."""
    operation = record(book.collection.job_subject, MENDING, "", by)
    in_book = set(book.pages.values_list("pk", flat=True))
    mended = 0
    for page_id, on_page in map_reduce(dict.fromkeys(places), lambda place: place.page).items():
        if page_id in in_book:
            with transaction.atomic():
                mended += _mend_page(lock_page(page_id), error, replacement, on_page, operation, by)
                operation.summarise(f"Changed “{error}” to “{replacement}” in {counted(mended, 'place')} of {book}.")
    if not mended:
        operation.delete()
    return Mended(mended, changed_since=len(set(places)) - mended, operation=operation.pk)


def _mend_page(page: Page, error: str, replacement: str, places: list[Place], operation: Operation, by: User) -> int:
    present = dict(enumerate(page.text.split("\n")))
    lines: dict[int, str] = {}
    mended = 0
    for place in sorted(places, key=lambda place: -place.start):  # from the right, so that the other offsets hold
        text = lines.get(place.line, place.text)
        if present.get(place.line) == place.text and text.startswith(error, place.start):
            lines[place.line] = text[: place.start] + replacement + text[place.start + len(error) :]
            mended += 1
    correct_lines(page, page.text_version, lines, by, operation)
    return mended
