"""Making other OCR the new version of a book's text, with people's corrections kept."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from django.db import transaction
from more_itertools import chunked
from rapidfuzz.distance import Indel

from corpus.models import Book, Page, TextVersion, VersionSource
from corpus.text_versions.edits import find_edits
from corpus.text_versions.reading import ocr_text
from corpus.text_versions.refinding import with_corrections
from corpus.text_versions.storing import (
    PAGES_PER_TRANSACTION,
    Wording,
    add_version,
    announce_change,
    lock_page,
    present_wording,
)
from formats.errors import FormatError
from formats.messages import counted, first_few
from jobs.pacing import let_others_write
from operations.models import Operation

_LEAST_LIKENESS = 0.55  # two unrelated pages in one language have about 0.45
_SHORTEST_COMPARED = 200


@dataclass
class NewOcrReport:
    pages: int = 0  # whose text changes
    kept: int = 0  # corrected lines that were found again
    lost: list[str] = field(default_factory=list)  # the others, each with its place and its text
    unlike: list[str] = field(default_factory=list)  # the leaves whose old and new texts have little in common

    def note(self, book: Book) -> str:
        note = f"a new version of the text on {self.pages:,} of {counted(book.page_count, 'page')}"
        if self.kept or self.lost:
            return f"{note}; corrected lines kept: {self.kept:,} of {self.kept + len(self.lost):,}"
        return f"{note}; none of them has a correction"

    def warnings(self) -> Iterator[str]:
        for line in self.lost:
            yield f"the new text has no line for this correction, which stays only in the page's history: {line}"
        if self.unlike:
            yield f"the new text is very unlike the old on these leaves, so check the pages: {first_few(self.unlike)}"


def preview_new_ocr(book: Book, read: Sequence[Page]) -> NewOcrReport:
    """`read` are the unsaved pages of the other OCR."""
    _check_fits(book, read)
    report = NewOcrReport()
    for page in book.pages.order_by("index").iterator():
        _merged(page, read[page.index], report)
    return report


def store_new_ocr(book: Book, read: Sequence[Page], operation: Operation) -> NewOcrReport:
    """If this is interrupted, running it again does the pages that are left."""
    _check_fits(book, read)
    report = NewOcrReport()
    for page_ids in chunked(list(book.pages.order_by("index").values_list("pk", flat=True)), PAGES_PER_TRANSACTION):
        began = time.monotonic()
        with transaction.atomic():
            versions = []
            for page in map(lock_page, page_ids):
                if new := _merged(page, read[page.index], report):
                    versions.append(_add_ocr_version(page, new, read[page.index].text, operation))
            if versions:
                operation.add_step("ocr_replaced", book_id=book.pk, version_ids=[each.pk for each in versions])
            announce_change(book.pk, [each.page_id for each in versions])
        let_others_write(began)
    return report


def _check_fits(book: Book, read: Sequence[Page]) -> None:
    if len(read) != book.page_count:
        raise FormatError(
            f"it has {counted(len(read), 'page')} and the book {book.identifier} has {book.page_count:,}, "
            "so it cannot be a new version of that book"
        )
    if not any(page.text.strip() for page in read) and book.pages.exclude(text="").exists():
        raise FormatError(f"it has no text, so it cannot be a new version of the book {book.identifier}")


def _merged(page: Page, read: Page, report: NewOcrReport) -> Wording | None:
    """The new OCR with the page's corrections in it. None if the page has that OCR already."""
    if read.text == ocr_text(page):
        return None
    present = present_wording(page)
    lines = present.lines
    merged = with_corrections(page, present_wording(read).fitted_to(page), present, sorted(present.corrected_lines))
    report.pages += 1
    report.kept += merged.kept
    report.lost += [f"leaf {page.leaf}, line {line + 1}, “{lines[line].strip()}”" for line in merged.lost]
    if _is_unlike(page.text, read.text):
        report.unlike.append(str(page.leaf))
    return merged.wording


def _is_unlike(old: str, new: str) -> bool:
    """A page that gains text is no cause for a warning, but one that loses its text is."""
    return len(old) >= _SHORTEST_COMPARED and Indel.normalized_similarity(old, new) < _LEAST_LIKENESS


def _add_ocr_version(page: Page, new: Wording, text_as_read: str, operation: Operation) -> TextVersion:
    return add_version(
        page,
        new,
        find_edits(page.text, new.text),
        source=VersionSource.NEW_OCR,
        keeps_lines=False,
        ocr_text=text_as_read,
        author=operation.done_by,
        operation=operation,
    )
