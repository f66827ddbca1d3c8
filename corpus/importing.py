"""One import of books from files, the Internet Archive and libraries. Each book is stored whole, or fails."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from corpus import archive
from corpus.actions import Outcome
from corpus.destinations import Destination
from corpus.earlier_imports import BOILERPLATE_KEPT, ORDER_KEPT, is_stored_in_another_order, is_stored_with_boilerplate
from corpus.iiif.importing import LibraryImport
from corpus.import_report import Failure, ImportRecorder
from corpus.metadata_rows import MetadataRows
from corpus.models import Book
from corpus.numbering.storing import states_other_numbers
from formats.books.book_metadata import metadata_of
from formats.books.files import Inventory, Kind, Reason, SourceFile, take_inventory
from formats.books.grouping import BookFiles, books_of
from formats.books.pairing import arrange_leaves
from formats.books.reading import BookPage, digest_of_files, needs_ocr, read_page
from formats.encodings import text_encoding
from formats.errors import FormatError
from formats.messages import counted, first_few
from formats.metadata import read_meta_xml, read_metadata_table
from formats.ocr import DJVU, HOCR, PLAIN, tesseract
from formats.tables import UnreadColumns
from jobs.progress import ProgressCallback
from jobs.waiting import wait_for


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
        self._recorder = ImportRecorder(destination)
        self.report = self._recorder.report
        self._encoding = encoding
        self._new_version = new_version
        self._metadata_rows = MetadataRows()
        self._done = 0
        self._total = 1

    def run(
        self, paths: list[Path], archive_items: list[str], iiif_urls: list[str], upload_folder: Path | None
    ) -> None:
        self.on_progress(0, "Looking through the files")
        roots = [*paths, upload_folder] if upload_folder else paths
        inventory = take_inventory(roots, self.scratch, upload_folder)
        with text_encoding(self._encoding) as encodings:
            self._import(inventory, archive_items, iiif_urls, upload_folder)
        names = {file.path: file.shown for file in inventory.files}
        self.report.warn(*encodings.notes(names.__getitem__))
        if self._recorder.met_nothing and not self._metadata_rows.unused:
            asked = ", ".join(map(str, paths)) or "The upload"
            self._recorder.fail(FormatError("no books were found here", file=asked))

    def _import(
        self, inventory: Inventory, archive_items: list[str], iiif_urls: list[str], upload_folder: Path | None
    ) -> None:
        for failure in inventory.failures:
            self._recorder.fail(failure)
        books = books_of(inventory, upload_folder)
        self._name_passed_over(inventory)
        for file in inventory.files:
            if file.kind is Kind.TABLE:
                self._recorder.attempt(file.shown, partial(self._read_table, file))

        self._total = max(1, len(books) + len(archive_items) + len(iiif_urls))
        for book in books:
            self._recorder.attempt(book.shown, partial(self._import_files, book))
            self._done += 1
        for item in archive_items:
            self._recorder.attempt(archive.PREFIX + item.removeprefix(archive.PREFIX), partial(self._import_item, item))
            self._done += 1
        for url in iiif_urls:
            self._recorder.attempt(url, partial(self._import_from_library, url))
            self._done += 1

        used = {book.meta for book in books}
        for file in inventory.files:
            if file.kind is Kind.META and file not in used:
                self._recorder.attempt(file.shown, partial(self._describe_by_meta_xml, file))
        self._describe_by_table()
        if self.destination.dry_run:
            self._recorder.list_changes()

    def _name_passed_over(self, inventory: Inventory) -> None:
        self.report.passed_over = [Failure(name, str(reason)) for name, reason in inventory.passed_over.items()]
        for reason, note in inventory.notes().items():
            if reason is Reason.SYSTEM:
                self.report.notes.append(note)
            else:
                self.report.warn(note)

    def _read_table(self, file: SourceFile) -> None:
        unread = UnreadColumns()
        rows, remarks = read_metadata_table(file.path, unread.add)
        self._metadata_rows.add(rows)
        self.report.warn(*(f"{file.shown}: {remark}" for remark in remarks + unread.notes()))

    def _import_files(self, files: BookFiles, archive_id: str = "") -> None:
        self.on_progress(self._done / self._total, files.identifier)
        metadata = metadata_of(files)
        digest = digest_of_files(files)
        existing = self.destination.book(files.identifier)
        if existing and existing.pk and is_stored_with_boilerplate(existing, files):
            files.keeps_boilerplate = True
            self.report.warn(f"{files.identifier}: {BOILERPLATE_KEPT}")
        # In another encoding, the same files hold other text.
        may_differ = self._encoding and any(file.format in (PLAIN, HOCR) for file in files.ocr)
        if existing and existing.pk and is_stored_in_another_order(existing, files):
            self.report.warn(f"{files.identifier}: {ORDER_KEPT}")
            self._recorder.keep(existing)
        elif existing and existing.pk and self._new_version:
            self._recorder.store_new_version(existing, self._pages(files, read_scans=True), digest, archive_id)
        elif (
            existing
            and existing.source_digest == digest
            and not (archive_id or may_differ or _brings_numbers(files, existing))
        ):
            self._recorder.keep(existing)
        else:
            # A dry run reads no scan, unless their text must be compared with a book's that is here.
            pages = self._pages(files, read_scans=bool(existing) or not self.destination.dry_run)
            self._recorder.store(files.identifier, pages, digest, archive_id)
        self._recorder.describe(files.identifier, metadata)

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
            self._recorder.keep(existing)
            return
        item = wait_for(partial(archive.look_up, identifier), report)
        if self.destination.dry_run and not existing:  # its OCR is fetched only once, by the import itself
            self._recorder.store(identifier, [], "", identifier)
            self._recorder.describe(identifier, item.metadata)
            return
        path = self.scratch / "archive_djvu.xml"
        shown = f"{archive.PREFIX}{identifier}/{item.ocr_file}"
        wait_for(partial(archive.download, item, item.ocr_file, path), report)
        ocr = SourceFile(path, path, path, shown, Kind.OCR, DJVU)
        files = BookFiles(identifier, shown, whole=True, ocr=[ocr], number_files=list(self._number_files(item, report)))
        self._import_files(files, archive_id=identifier)
        self._recorder.describe(identifier, item.metadata)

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

    def _import_from_library(self, url: str) -> None:
        def on_progress(share: float, message: str) -> None:
            self.on_progress((self._done + share) / self._total, message)

        library = LibraryImport(
            self._recorder, self.scratch, self.ocr_language, self._encoding, on_progress, new_version=self._new_version
        )
        library.run(url)

    def _describe_by_meta_xml(self, file: SourceFile) -> None:
        if self.destination.book(file.stem):
            self._recorder.describe(file.stem, read_meta_xml(file.path))
        else:
            self.report.warn(f"{file.shown}: the collection has no book {file.stem} for it to describe")

    def _describe_by_table(self) -> None:
        for identifier, changed in self._metadata_rows.apply_to(self.destination):
            self._recorder.record(identifier, Outcome.UPDATED if changed else Outcome.UNCHANGED)
        if unused := list(self._metadata_rows.unused.values()):
            self.report.warn(f"Metadata rows that match no book in the collection: {first_few(unused)}")


def _brings_numbers(files: BookFiles, book: Book) -> bool:
    """Whether files whose text and scans are stored already state page numbers that the book lacks."""
    if not files.number_files or not book.pk:
        return False
    leaves = arrange_leaves(replace(files, notes=[]), lines_only=True)
    return states_other_numbers(book, [leaf.printed_number for leaf in leaves])
