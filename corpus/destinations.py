"""Where an import's books go: into the collection or, in a dry run, nowhere."""

from collections.abc import Iterable
from typing import Protocol

from django.db import transaction

from corpus.actions import (
    Outcome,
    announce_again,
    describe_book,
    metadata_changes,
    pages_gaining_scans,
    store_book,
    unsaved_page,
)
from corpus.iiif.linking import changed_canvases, link_to_manifest
from corpus.models import Book, Collection, Page
from corpus.numbering.storing import states_other_numbers
from corpus.text_versions.new_ocr import NewOcrReport, preview_new_ocr, store_new_ocr
from formats.books.reading import BookPage
from formats.iiif.reading.manifests import Canvas
from formats.metadata import Metadata
from operations.models import Operation


class Destination(Protocol):
    dry_run: bool
    collection: Collection

    def book(self, identifier: str) -> Book | None: ...

    def books(self) -> Iterable[Book]: ...

    def store(self, identifier: str, pages: Iterable[BookPage], source_digest: str, archive_id: str) -> Outcome: ...

    def store_new_version(
        self, book: Book, pages: Iterable[BookPage], source_digest: str, archive_id: str
    ) -> tuple[Outcome, NewOcrReport]:
        """Like `store`, for a book that is there already. Other text becomes its new version."""

    def describe(self, book: Book, metadata: Metadata, *, overwrite: bool) -> bool:
        """Update a book's metadata. Returns whether anything changed."""

    def link(self, book: Book, manifest: str, canvases: list[Canvas]) -> bool:
        """Give a book its manifest's address, and its pages their canvases. Returns whether any page changed."""

    def keep(self, book: Book) -> None:
        """Called for a book that is imported again with no change."""


class CollectionDestination:
    """Saves each change as a step of the import's operation."""

    dry_run = False

    def __init__(self, collection: Collection, operation: Operation) -> None:
        self.collection = collection
        self._operation = operation
        self._added: set[str] = set()  # an undo deletes these books, so their metadata needs no undo step

    def book(self, identifier: str) -> Book | None:
        return self.collection.books.filter(identifier=identifier).first()

    def books(self) -> Iterable[Book]:
        return self.collection.books.all()

    def store(self, identifier: str, pages: Iterable[BookPage], source_digest: str, archive_id: str) -> Outcome:
        outcome = store_book(self.collection, identifier, pages, source_digest, archive_id, self._operation)
        if outcome is Outcome.ADDED:
            self._added.add(identifier)
        return outcome

    def store_new_version(
        self, book: Book, pages: Iterable[BookPage], source_digest: str, archive_id: str
    ) -> tuple[Outcome, NewOcrReport]:
        report = NewOcrReport()

        def replace_text(read: list[Page]) -> None:
            nonlocal report
            report = store_new_ocr(book, read, self._operation)

        outcome = store_book(
            self.collection, book.identifier, pages, source_digest, archive_id, self._operation, replace_text
        )
        return Outcome.UPDATED if report.pages else outcome, report

    @transaction.atomic
    def describe(self, book: Book, metadata: Metadata, *, overwrite: bool) -> bool:
        changes = describe_book(book, metadata, overwrite=overwrite)
        if changes and book.identifier not in self._added:
            before = {name: getattr(book, name) for name in changes}
            self._operation.add_step("book_described", book_id=book.pk, before=before, after=changes)
        return bool(changes)

    def link(self, book: Book, manifest: str, canvases: list[Canvas]) -> bool:
        return link_to_manifest(book, manifest, canvases, self._operation)

    def keep(self, book: Book) -> None:
        announce_again(book)


class DryRunDestination:
    """Holds in memory what the collection's books would be."""

    dry_run = True

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self._books = {book.identifier: book for book in collection.books.all()}

    def book(self, identifier: str) -> Book | None:
        return self._books.get(identifier)

    def books(self) -> Iterable[Book]:
        return self._books.values()

    def store(self, identifier: str, pages: Iterable[BookPage], source_digest: str, archive_id: str) -> Outcome:
        texts = []
        numbers = []
        has_scan = []
        for page in pages:
            texts.append(page.text.text)
            numbers.append(page.printed_number)
            has_scan.append(page.scan is not None)
        book = self._books.get(identifier)
        if not book:
            counts = {"page_count": len(texts), "scan_count": sum(has_scan)}
            self._books[identifier] = Book(identifier=identifier, archive_id=archive_id, **counts)
            return Outcome.ADDED
        gains_scans = book.pk and pages_gaining_scans(book, texts, has_scan, source_digest)
        changes = gains_scans or (book.pk and states_other_numbers(book, numbers))
        return Outcome.UPDATED if changes or (archive_id and not book.archive_id) else Outcome.UNCHANGED

    def store_new_version(
        self, book: Book, pages: Iterable[BookPage], source_digest: str, archive_id: str
    ) -> tuple[Outcome, NewOcrReport]:
        read = []
        has_scan = []
        for index, page in enumerate(pages):
            read.append(unsaved_page(page, index))
            has_scan.append(page.scan is not None)
        report = preview_new_ocr(book, read)
        changes = report.pages or pages_gaining_scans(book, [page.text for page in read], has_scan, source_digest)
        changes = changes or states_other_numbers(book, [page.printed_number for page in read])
        return Outcome.UPDATED if changes or (archive_id and not book.archive_id) else Outcome.UNCHANGED, report

    def describe(self, book: Book, metadata: Metadata, *, overwrite: bool) -> bool:
        changes = metadata_changes(book, metadata, overwrite=overwrite)
        for name, value in changes.items():
            setattr(book, name, value)
        return bool(changes)

    def link(self, book: Book, manifest: str, canvases: list[Canvas]) -> bool:
        book.manifest = book.manifest or manifest
        if not book.pk:
            book.scan_count = sum(canvas.image is not None for canvas in canvases)
            return False
        return bool(changed_canvases(book, canvases))

    def keep(self, book: Book) -> None:
        """A dry run starts no jobs."""
