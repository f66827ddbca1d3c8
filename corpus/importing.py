"""One import: every book that some files and Archive items hold, each kept whole or reported."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from api_base.outages import outage_in
from corpus import archive
from corpus.actions import Outcome
from corpus.destinations import Destination
from corpus.metadata_rows import MetadataRows
from corpus.models import Book
from formats.books.files import Inventory, Kind, Reason, SourceFile, take_inventory
from formats.books.grouping import BookFiles, books_of
from formats.books.pairing import arrange_leaves
from formats.books.reading import BookPage, digest_of_files, needs_ocr, read_page
from formats.encodings import text_encoding
from formats.errors import FormatError, errors_naming
from formats.messages import counted, first_few
from formats.metadata import Metadata, read_meta_xml, read_metadata_table
from formats.ocr import DJVU, HOCR, PLAIN, tesseract
from jobs.progress import ProgressCallback, Stopped
from jobs.waiting import wait_for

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
    passed_over: list[Failure] = field(default_factory=list)  # all of them, where a note names only the first few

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
        """For the list of operations."""
        changes = {"Added": self.added, "Updated": self.updated}
        return " ".join(
            f"{verb} {counted(len(books), 'book')} in {collection}: {first_few(books)}."
            for verb, books in changes.items()
            if books
        )


class BookImport:
    """`on_progress` gets the share done and what is happening; it may raise Stopped to end the import."""

    def __init__(
        self, destination: Destination, scratch: Path, ocr_language: str, encoding: str, on_progress: ProgressCallback
    ) -> None:
        self.destination = destination
        self.scratch = scratch
        self.ocr_language = ocr_language if tesseract.is_installed() else None
        self.on_progress = on_progress
        self.report = ImportReport()
        self._encoding = encoding
        self._outcomes: dict[str, Outcome] = {}
        self._table = MetadataRows()
        self._done, self._total = 0, 1

    def run(self, paths: list[Path], archive_items: list[str], upload_folder: Path | None = None) -> None:
        self.on_progress(0, "Looking through the files")
        inventory = take_inventory([*paths, *filter(None, [upload_folder])], self.scratch, upload_folder)
        with text_encoding(self._encoding) as encodings:
            self._import(inventory, archive_items, upload_folder)
        names = {file.path: file.shown for file in inventory.files}
        self.report.warn(*encodings.notes(names.__getitem__))
        if not (self._outcomes or self._table.unused or self.report.failed):
            asked = ", ".join(map(str, paths)) or "The upload"
            self._fail(FormatError("no books were found here", file=asked))

    def _import(self, inventory: Inventory, archive_items: list[str], upload_folder: Path | None) -> None:
        for failure in inventory.failures:
            self._fail(failure)
        books = books_of(inventory, upload_folder)
        self._name_passed_over(inventory)
        for file in inventory.files:
            if file.kind is Kind.TABLE:
                self._attempt(file.shown, partial(self._read_table, file))

        self._total = max(1, len(books) + len(archive_items))
        for book in books:
            self._attempt(book.shown, partial(self._import_files, book))
            self._done += 1
        for item in archive_items:
            self._attempt(archive.PREFIX + item.removeprefix(archive.PREFIX), partial(self._import_item, item))
            self._done += 1

        used = {book.meta for book in books}
        for file in inventory.files:
            if file.kind is Kind.META and file not in used:
                self._attempt(file.shown, partial(self._describe_by_meta_xml, file))
        self._describe_by_table()
        if self.destination.dry_run:
            self._list_changes()

    def _name_passed_over(self, inventory: Inventory) -> None:
        self.report.passed_over = [Failure(name, str(reason)) for name, reason in inventory.passed_over.items()]
        for reason, note in inventory.notes().items():
            if reason is Reason.SYSTEM:
                self.report.notes.append(note)
            else:
                self.report.warn(note)

    def _attempt(self, shown: str, step: Callable[[], None]) -> None:
        try:
            with errors_naming(shown):
                step()
        except FormatError as error:
            self._fail(error)
        except Stopped:
            raise
        except Exception as error:  # whatever goes wrong with one book, the others go on
            logger.exception("Importing %s failed", shown)
            self._fail(
                FormatError(
                    f"it could not be imported ({outage_in(error) or f'{type(error).__name__}: {error}'})", file=shown
                )
            )

    def _fail(self, error: FormatError) -> None:
        self.report.failed.append(Failure(error.file, error.placed_cause))

    def _record(self, identifier: str, outcome: Outcome) -> None:
        earlier = self._outcomes.get(identifier)
        if earlier is Outcome.UNCHANGED and outcome is not earlier:
            self.report.unchanged.remove(identifier)
        elif earlier:
            return
        self._outcomes[identifier] = outcome
        getattr(self.report, outcome).append(identifier)

    def _read_table(self, file: SourceFile) -> None:
        unread: set[str] = set()
        rows, remarks = read_metadata_table(file.path, unread.add)
        if unread:
            remarks.append(f"these columns were left out: {first_few(sorted(unread))}")
        self._table.add(rows)
        self.report.warn(*(f"{file.shown}: {remark}" for remark in remarks))

    def _import_files(self, files: BookFiles, archive_id: str = "") -> None:
        self.on_progress(self._done / self._total, files.identifier)
        metadata = Metadata()
        if files.meta:
            with errors_naming(files.meta.shown):
                metadata = read_meta_xml(files.meta.path)
        digest = digest_of_files(files)
        here = self.destination.book(files.identifier)
        # In another encoding, the same files hold other text.
        may_differ = self._encoding and any(file.format in (PLAIN, HOCR) for file in files.ocr)
        if here and here.source_digest == digest and not archive_id and not may_differ:
            self._keep(here)
        else:
            # A dry run reads no scan, unless their text must be compared with a book's that is here.
            pages = self._pages(files, read_scans=bool(here) or not self.destination.dry_run)
            self._record(files.identifier, self.destination.store(files.identifier, pages, digest, archive_id))
        self._describe(files.identifier, metadata)

    def _keep(self, book: Book) -> None:
        self.destination.keep(book)
        self._record(book.identifier, Outcome.UNCHANGED)

    def _pages(self, files: BookFiles, read_scans: bool) -> Iterator[BookPage]:
        leaves = arrange_leaves(files)
        for done, leaf in enumerate(leaves):
            progress = (self._done + done / len(leaves)) / self._total
            self.on_progress(progress, f"{files.identifier}, page {done + 1} of {len(leaves)}")
            yield read_page(leaf, self.ocr_language if read_scans else None)
        if self.ocr_language and not read_scans and (bare := sum(map(needs_ocr, leaves))):
            plan = f"Tesseract will read {counted(bare, 'page')}, in the language {self.ocr_language}"
            self.report.notes.append(f"{files.identifier}: {plan}")
        if not self.ocr_language and (unread := sum(map(needs_ocr, leaves))):
            files.notes.append(f"{unread} of {len(leaves)} pages have no text, since Tesseract is not installed")
        self.report.warn(*(f"{files.identifier}: {note}" for note in files.notes))

    def _import_item(self, text: str) -> None:
        identifier = archive.identifier_in(text)
        report = partial(self.on_progress, self._done / self._total, f"Fetching {identifier}")
        report()
        here = self.destination.book(identifier)
        if here and here.archive_id == identifier:
            self._keep(here)
            return
        item = wait_for(partial(archive.look_up, identifier), report)
        if self.destination.dry_run and not here:  # its OCR is fetched only once, by the import itself
            self._record(identifier, self.destination.store(identifier, [], "", identifier))
            self._describe(identifier, item.metadata)
            return
        path, shown = self.scratch / "archive_djvu.xml", f"{archive.PREFIX}{identifier}/{item.ocr_file}"
        wait_for(partial(archive.download_ocr, item, path), report)
        ocr = SourceFile(path, path, path, shown, Kind.OCR, DJVU)
        self._import_files(BookFiles(identifier, shown, whole=True, ocr=[ocr]), archive_id=identifier)
        self._describe(identifier, item.metadata)

    def _describe(self, identifier: str, metadata: Metadata) -> None:
        """A book's own metadata only fills blanks, so that it never undoes a table's corrections."""
        book = self.destination.book(identifier)
        if book and self.destination.describe(book, metadata, overwrite=False):
            self._record(identifier, Outcome.UPDATED)

    def _describe_by_meta_xml(self, file: SourceFile) -> None:
        if self.destination.book(file.stem):
            self._describe(file.stem, read_meta_xml(file.path))
        else:
            self.report.warn(f"{file.shown}: the collection has no book {file.stem} for it to describe")

    def _describe_by_table(self) -> None:
        for identifier, changed in self._table.apply_to(self.destination):
            self._record(identifier, Outcome.UPDATED if changed else Outcome.UNCHANGED)
        if unused := list(self._table.unused.values()):
            self.report.warn(f"Metadata rows that match no book in the collection: {first_few(unused)}")

    def _list_changes(self) -> None:
        lines = [f"To add: {_outline(book)}" for name in self.report.added if (book := self.destination.book(name))]
        lines += [
            f"To update: {_outline(book)}" for name in self.report.updated if (book := self.destination.book(name))
        ]
        self.report.notes[:0] = lines


def _outline(book: Book) -> str:
    """Such as: walden (Walden, Henry David Thoreau, 1854), 312 pages, 312 scans."""
    about = ", ".join(str(each) for each in (book.title, book.creator, book.year) if each)
    parts = [f"{book.identifier} ({about})" if about else book.identifier]
    parts += [counted(count, noun) for noun, count in (("page", book.page_count), ("scan", book.scan_count)) if count]
    return ", ".join(parts)
