"""What became of each book of an import, wherever it came from."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from api_base.outages import outage_in
from corpus.actions import Outcome
from corpus.destinations import Destination
from corpus.models import Book
from formats.books.reading import BookPage
from formats.errors import FormatError, errors_naming
from formats.iiif.reading.manifests import Canvas
from formats.messages import counted, first_few
from formats.metadata import Metadata
from jobs.progress import Stopped

logger = logging.getLogger(__name__)


@dataclass
class Failure:
    file: str
    cause: str


@dataclass
class ImportReport:
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    failed: list[Failure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # those notes that say what was left out or assumed
    passed_over: list[Failure] = field(default_factory=list)  # every ignored file; the notes name only the first few

    def warn(self, *notes: str) -> None:
        self.notes += notes
        self.warnings += notes

    def summary(self, dry_run: bool) -> str:
        counts = {
            "to add" if dry_run else "added": len(self.added),
            "to update" if dry_run else "updated": len(self.updated),
            "unchanged": len(self.unchanged),
            "failed": len(self.failed),
        }
        return ", ".join(f"{count} {name}" for name, count in counts.items() if count) or "Nothing to import"

    def description(self, collection: str) -> str:
        """A summary for the list of operations."""
        changes = {"Added": self.added, "Updated": self.updated}
        return " ".join(
            f"{verb} {counted(len(books), 'book')} in {collection}: {first_few(books)}."
            for verb, books in changes.items()
            if books
        )


class ImportRecorder:
    """Hands books to the destination, and reports the outcome of each."""

    def __init__(self, destination: Destination) -> None:
        self.destination = destination
        self.report = ImportReport()
        self._outcomes: dict[str, Outcome] = {}

    @property
    def met_nothing(self) -> bool:
        return not (self._outcomes or self.report.failed)

    def attempt(self, shown: str, step: Callable[[], None]) -> None:
        try:
            with errors_naming(shown):
                step()
        except FormatError as error:
            self.fail(error)
        except Stopped:
            raise
        except Exception as error:  # whatever goes wrong with one book, the others go on
            logger.exception("Importing %s failed", shown)
            cause = outage_in(error) or f"{type(error).__name__}: {error}"
            self.fail(FormatError(f"it could not be imported ({cause})", file=shown))

    def fail(self, error: FormatError) -> None:
        self.report.failed.append(Failure(error.file, error.placed_cause))

    def record(self, identifier: str, outcome: Outcome) -> None:
        """A book is listed once. A later change replaces "unchanged", but nothing else."""
        earlier = self._outcomes.get(identifier)
        if earlier is Outcome.UNCHANGED and outcome is not earlier:
            self.report.unchanged.remove(identifier)
        elif earlier:
            return
        self._outcomes[identifier] = outcome
        getattr(self.report, outcome).append(identifier)

    def store(self, identifier: str, pages: Iterable[BookPage], digest: str, archive_id: str) -> None:
        self.record(identifier, self.destination.store(identifier, pages, digest, archive_id))

    def store_new_version(self, book: Book, pages: Iterator[BookPage], digest: str, archive_id: str) -> None:
        outcome, new_ocr = self.destination.store_new_version(book, pages, digest, archive_id)
        self.record(book.identifier, outcome)
        if new_ocr.pages:
            self.report.notes.append(f"{book.identifier}: {new_ocr.note(book)}")
            self.report.warn(*(f"{book.identifier}: {warning}" for warning in new_ocr.warnings()))

    def keep(self, book: Book) -> None:
        self.destination.keep(book)
        self.record(book.identifier, Outcome.UNCHANGED)

    def describe(self, identifier: str, metadata: Metadata, *, overwrite: bool = False) -> None:
        """By default it only fills blanks, so that a book's own metadata never undoes a table's corrections."""
        book = self.destination.book(identifier)
        if book and self.destination.describe(book, metadata, overwrite=overwrite):
            self.record(identifier, Outcome.UPDATED)

    def link(self, identifier: str, manifest: str, canvases: list[Canvas]) -> None:
        book = self.destination.book(identifier)
        if book and self.destination.link(book, manifest, canvases):
            self.record(identifier, Outcome.UPDATED)

    def list_changes(self) -> None:
        lines = []
        for heading, identifiers in (("To add", self.report.added), ("To update", self.report.updated)):
            for identifier in identifiers:
                if book := self.destination.book(identifier):
                    lines.append(f"{heading}: {_outline(book)}")
        self.report.notes = lines + self.report.notes


def _outline(book: Book) -> str:
    """Such as: walden (Walden, Henry David Thoreau, 1854), 312 pages, 312 scans."""
    about = ", ".join(str(each) for each in (book.title, book.creator, book.year) if each)
    parts = [f"{book.identifier} ({about})" if about else book.identifier]
    parts += [counted(count, noun) for noun, count in (("page", book.page_count), ("scan", book.scan_count)) if count]
    return ", ".join(parts)
