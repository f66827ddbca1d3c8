"""One import of books from files and Internet Archive items. Each book is stored whole, or reported as failed."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from api_base.outages import outage_in
from corpus import archive
from corpus.actions import Outcome
from corpus.destinations import Destination
from corpus.metadata_rows import MetadataRows
from corpus.models import Book
from corpus.numbering.storing import states_other_numbers
from formats.books.files import Inventory, Kind, Reason, SourceFile, take_inventory
from formats.books.grouping import BookFiles, books_of
from formats.books.pairing import arrange_leaves
from formats.books.reading import BookPage, digest_of_files, needs_ocr, read_page
from formats.encodings import text_encoding
from formats.errors import FormatError, errors_naming
from formats.messages import counted, first_few
from formats.metadata import Metadata, read_meta_xml, read_metadata_table
from formats.ocr import DJVU, HOCR, PLAIN, tesseract
from formats.tables import UnreadColumns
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


class BookImport:
    """`on_progress` gets the share done and what is happening; it may raise Stopped to end the import.

    With `new_version`, other text for a book that is there already becomes its new version.
    """

    def __init__(
        self,
        destination: Destination,
        scratch: Path,
        ocr_language: str,
        encoding: str,
        on_progress: ProgressCallback,
        *,
        new_version: bool = False,
    ) -> None:
        self.destination = destination
        self.scratch = scratch
        self.ocr_language = ocr_language if tesseract.is_installed() else None
        self.on_progress = on_progress
        self.report = ImportReport()
        self._encoding = encoding
        self._new_version = new_version
        self._outcomes: dict[str, Outcome] = {}
        self._metadata_rows = MetadataRows()
        self._done = 0
        self._total = 1

    def run(self, paths: list[Path], archive_items: list[str], upload_folder: Path | None = None) -> None:
        self.on_progress(0, "Looking through the files")
        roots = [*paths, upload_folder] if upload_folder else paths
        inventory = take_inventory(roots, self.scratch, upload_folder)
        with text_encoding(self._encoding) as encodings:
            self._import(inventory, archive_items, upload_folder)
        names = {file.path: file.shown for file in inventory.files}
        self.report.warn(*encodings.notes(names.__getitem__))
        if not (self._outcomes or self._metadata_rows.unused or self.report.failed):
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
            cause = outage_in(error) or f"{type(error).__name__}: {error}"
            self._fail(FormatError(f"it could not be imported ({cause})", file=shown))

    def _fail(self, error: FormatError) -> None:
        self.report.failed.append(Failure(error.file, error.placed_cause))

    def _record(self, identifier: str, outcome: Outcome) -> None:
        """A book is listed once. A later change replaces "unchanged", but nothing else."""
        earlier = self._outcomes.get(identifier)
        if earlier is Outcome.UNCHANGED and outcome is not earlier:
            self.report.unchanged.remove(identifier)
        elif earlier:
            return
        self._outcomes[identifier] = outcome
        getattr(self.report, outcome).append(identifier)

    def _read_table(self, file: SourceFile) -> None:
        unread = UnreadColumns()
        rows, remarks = read_metadata_table(file.path, unread.add)
        self._metadata_rows.add(rows)
        self.report.warn(*(f"{file.shown}: {remark}" for remark in remarks + unread.notes()))

    def _import_files(self, files: BookFiles, archive_id: str = "") -> None:
        self.on_progress(self._done / self._total, files.identifier)
        metadata = Metadata()
        if files.meta:
            with errors_naming(files.meta.shown):
                metadata = read_meta_xml(files.meta.path)
        digest = digest_of_files(files)
        existing = self.destination.book(files.identifier)
        # In another encoding, the same files hold other text.
        may_differ = self._encoding and any(file.format in (PLAIN, HOCR) for file in files.ocr)
        if existing and existing.pk and self._new_version:
            self._store_new_version(existing, self._pages(files, read_scans=True), digest, archive_id)
        elif (
            existing
            and existing.source_digest == digest
            and not (archive_id or may_differ or _brings_numbers(files, existing))
        ):
            self._keep(existing)
        else:
            # A dry run reads no scan, unless their text must be compared with a book's that is here.
            pages = self._pages(files, read_scans=bool(existing) or not self.destination.dry_run)
            self._record(files.identifier, self.destination.store(files.identifier, pages, digest, archive_id))
        self._describe(files.identifier, metadata)

    def _store_new_version(self, book: Book, pages: Iterator[BookPage], digest: str, archive_id: str) -> None:
        outcome, new_ocr = self.destination.store_new_version(book, pages, digest, archive_id)
        self._record(book.identifier, outcome)
        if new_ocr.pages:
            self.report.notes.append(f"{book.identifier}: {new_ocr.note(book)}")
            self.report.warn(*(f"{book.identifier}: {warning}" for warning in new_ocr.warnings()))

    def _keep(self, book: Book) -> None:
        self.destination.keep(book)
        self._record(book.identifier, Outcome.UNCHANGED)

    def _pages(self, files: BookFiles, read_scans: bool) -> Iterator[BookPage]:
        leaves = arrange_leaves(files)
        for done, leaf in enumerate(leaves):
            progress = (self._done + done / len(leaves)) / self._total
            self.on_progress(progress, f"{files.identifier}, page {done + 1} of {len(leaves)}")
            yield read_page(leaf, self.ocr_language if read_scans else None)
        without_text = sum(map(needs_ocr, leaves))
        if without_text and self.ocr_language and not read_scans:
            plan = f"Tesseract will read {counted(without_text, 'page')}, in the language {self.ocr_language}"
            self.report.notes.append(f"{files.identifier}: {plan}")
        if without_text and not self.ocr_language:
            files.notes.append(f"{without_text} of {len(leaves)} pages have no text, since Tesseract is not installed")
        self.report.warn(*(f"{files.identifier}: {note}" for note in files.notes))

    def _import_item(self, text: str) -> None:
        identifier = archive.identifier_in(text)
        report = partial(self.on_progress, self._done / self._total, f"Fetching {identifier}")
        report()
        existing = self.destination.book(identifier)
        if existing and existing.archive_id == identifier and not self._new_version:
            self._keep(existing)
            return
        item = wait_for(partial(archive.look_up, identifier), report)
        if self.destination.dry_run and not existing:  # its OCR is fetched only once, by the import itself
            self._record(identifier, self.destination.store(identifier, [], "", identifier))
            self._describe(identifier, item.metadata)
            return
        path = self.scratch / "archive_djvu.xml"
        shown = f"{archive.PREFIX}{identifier}/{item.ocr_file}"
        wait_for(partial(archive.download, item, item.ocr_file, path), report)
        ocr = SourceFile(path, path, path, shown, Kind.OCR, DJVU)
        files = BookFiles(identifier, shown, whole=True, ocr=[ocr], number_files=list(self._number_files(item, report)))
        self._import_files(files, archive_id=identifier)
        self._describe(identifier, item.metadata)

    def _number_files(self, item: archive.Item, report: Callable[[], None]) -> Iterator[SourceFile]:
        """A book is still imported if these cannot be fetched."""
        for place, name in enumerate(item.number_files):
            path = self.scratch / f"archive_numbers_{place}"
            try:
                wait_for(partial(archive.download, item, name, path), report)
            except FormatError as error:
                self.report.warn(f"{item.identifier}: no page numbers were taken from {name}: {error.cause}")
                continue
            kind = Kind.SCANDATA if name.endswith(".xml") else Kind.PAGE_NUMBERS
            yield SourceFile(path, Path(name), path, f"{archive.PREFIX}{item.identifier}/{name}", kind)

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
        for identifier, changed in self._metadata_rows.apply_to(self.destination):
            self._record(identifier, Outcome.UPDATED if changed else Outcome.UNCHANGED)
        if unused := list(self._metadata_rows.unused.values()):
            self.report.warn(f"Metadata rows that match no book in the collection: {first_few(unused)}")

    def _list_changes(self) -> None:
        lines = []
        for heading, identifiers in (("To add", self.report.added), ("To update", self.report.updated)):
            for identifier in identifiers:
                if book := self.destination.book(identifier):
                    lines.append(f"{heading}: {_outline(book)}")
        self.report.notes = lines + self.report.notes


def _brings_numbers(files: BookFiles, book: Book) -> bool:
    """Whether files whose text and scans are stored already state page numbers that the book lacks."""
    if not files.number_files or not book.pk:
        return False
    leaves = arrange_leaves(replace(files, notes=[]), lines_only=True)
    return states_other_numbers(book, [leaf.printed_number for leaf in leaves])


def _outline(book: Book) -> str:
    """Such as: walden (Walden, Henry David Thoreau, 1854), 312 pages, 312 scans."""
    about = ", ".join(str(each) for each in (book.title, book.creator, book.year) if each)
    parts = [f"{book.identifier} ({about})" if about else book.identifier]
    parts += [counted(count, noun) for noun, count in (("page", book.page_count), ("scan", book.scan_count)) if count]
    return ", ".join(parts)
