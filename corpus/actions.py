"""Changes to collections and books."""

import hashlib
from base64 import b64encode
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from dataclasses import asdict
from enum import StrEnum
from functools import partial
from typing import Any

from botocore.exceptions import BotoCoreError, ClientError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import ProtectedError

from api_base.refusals import Conflict, Refusal
from corpus.locking import lock_book
from corpus.models import Book, Collection, Page, TextVersion, VersionSource
from corpus.naming import find_named, lock_name
from corpus.numbering.storing import number_pages, pagination_of, update_pagination
from corpus.signals import book_added, book_described, book_imported_again, language_changed
from corpus.text_versions.reading import imported_text, ocr_text
from corpus.text_versions.storing import layout_in_size, lock_page
from formats.books.reading import BookPage
from formats.errors import FormatError
from formats.metadata import Metadata
from jobs.models import Job
from operations.models import Operation
from operations.recording import forget_operations

_LONGEST_NAME = 120


class Outcome(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"


def collection_named(name: str) -> Collection:
    """Find the collection with that name, ignoring case, or make it."""
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise Refusal(f"A collection's name must have 1 to {_LONGEST_NAME} printable characters.")
    with transaction.atomic():
        lock_name(Collection, name)
        return find_named(Collection.objects.all(), name) or Collection.objects.create(name=name)


def store_book(
    collection: Collection,
    identifier: str,
    pages: Iterable[BookPage],
    source_digest: str,
    archive_id: str = "",
    operation: Operation | None = None,
    replace_text: Callable[[list[Page]], None] | None = None,
) -> Outcome:
    """Store a whole book or none of it. A book that is already there can gain scans.

    Other text for it is refused, unless `replace_text`, which is given the unsaved pages, makes that its new version.
    """
    # Named for the source, so that a job run again after a crash writes over what it left.
    folder = "scans/" + hashlib.sha256(f"{collection.pk}/{identifier}/{source_digest}".encode()).hexdigest()[:24]
    rows: list[Page] = []
    try:
        rows.extend(unsaved_page(page, index, _stored_scan(page, index, folder)) for index, page in enumerate(pages))
        pagination = pagination_of(rows)
        number_pages(rows, pagination)
        if replace_text:
            replace_text(rows)
        with transaction.atomic():
            book, created = Book.objects.get_or_create(
                collection=collection, identifier=identifier, defaults={"page_count": len(rows), "scan_count": 0}
            )
            if created:
                for row in rows:
                    row.book_id = book.pk
                Page.objects.bulk_create(rows, batch_size=500)
                if any(row.printed_number for row in rows):
                    pagination.book = book
                    pagination.save(force_insert=True)
                if operation:
                    operation.add_step("book_added", book_id=book.pk)
            changed = False
            if not created:
                lock_book(book.pk)
                changed = _add_scans(book, rows, source_digest, archive_id, operation)
                changed |= update_pagination(book, pagination, operation)
            book.archive_id = book.archive_id or archive_id
            if created or not _has_new_ocr(book):  # new OCR can be undone, so its files are compared each time
                book.source_digest = source_digest
            book.scan_count = book.count_scans()
            book.save()
            if created:
                transaction.on_commit(lambda: book_added.send(Book, book=book))
    finally:
        kept = Page.objects.filter(book__collection=collection, book__identifier=identifier)
        delete_files({row.scan for row in rows} - set(kept.values_list("scan", flat=True)))
    if created:
        return Outcome.ADDED
    return Outcome.UPDATED if changed else Outcome.UNCHANGED


def announce_again(book: Book) -> None:
    """Its first import may have died between storing it and announcing it."""
    book_imported_again.send(Book, book=book)


def _has_new_ocr(book: Book) -> bool:
    return TextVersion.objects.filter(page__book=book, source=VersionSource.NEW_OCR).exists()


def _stored_scan(page: BookPage, index: int, folder: str) -> str:
    if not page.scan:
        return ""
    return default_storage.save(f"{folder}/{index}{page.scan.suffix}", ContentFile(page.scan.content))


def unsaved_page(page: BookPage, index: int, scan: str = "") -> Page:
    text = page.text
    return Page(
        index=index,
        leaf=page.leaf,
        printed_number=page.printed_number,
        name=page.name,
        width=text.width,
        height=text.height,
        scan=scan,
        canvas=page.canvas,
        canvas_label=page.canvas_label,
        remote_image=asdict(page.remote_image) if page.remote_image else None,
        text=text.text,
        text_offset=text.text_offset,
        document_digest=page.document_digest,
        tokens=page.tokens,
        layout=text.pack_layout(),
    )


def pages_gaining_scans(book: Book, texts: list[str], has_scan: list[bool], source_digest: str) -> list[Page]:
    """Return the pages that would gain a scan if the book were imported again. Other text is refused."""
    stored = list(book.pages.order_by("index"))
    # Two books of bare images have the same text, so their scans must tell them apart.
    other_images = book.scan_count and book.source_digest != source_digest and not any(texts)
    if other_images or len(stored) != len(texts) or not all(map(_was_imported_as, stored, texts)):
        raise FormatError(
            f"the collection already has a book {book.identifier} with other pages; if this is better OCR of that "
            "book, import it as a new version (--new-version); otherwise delete that one, rename this one, "
            "or choose another collection"
        )
    return [page for page in stored if has_scan[page.index] and not page.scan]


def _was_imported_as(page: Page, text: str) -> bool:
    return text == imported_text(page) or text == ocr_text(page)


def _add_scans(book: Book, rows: list[Page], source_digest: str, archive_id: str, operation: Operation | None) -> bool:
    """Returns whether the book gained scans, either stored here or at the Internet Archive."""
    gaining = pages_gaining_scans(book, [row.text for row in rows], [bool(row.scan) for row in rows], source_digest)
    gaining = [lock_page(page.pk) for page in gaining]
    for page in gaining:
        row = rows[page.index]
        layout = layout_in_size(page, row.width, row.height) if page.text_version else row.layout
        Page.objects.filter(pk=page.pk).update(scan=row.scan, width=row.width, height=row.height, layout=layout)
    changed = bool(gaining or (archive_id and not book.archive_id))
    if changed and operation:
        before = {"archive_id": book.archive_id, "source_digest": book.source_digest}
        pages = [
            {
                "id": page.pk,
                "width": page.width,
                "height": page.height,
                "layout": b64encode(page.layout).decode(),
                "text_version": page.text_version,
            }
            for page in gaining
        ]
        operation.add_step("scans_added", book_id=book.pk, before=before, pages=pages)
    return changed


def metadata_changes(book: Book, metadata: Metadata, *, overwrite: bool) -> dict[str, Any]:
    """Return the fields that the metadata would change. A blank value never erases one."""
    return {
        name: value
        for name, value in asdict(metadata).items()
        if value and value != getattr(book, name) and (overwrite or not getattr(book, name))
    }


def describe_book(book: Book, metadata: Metadata, *, overwrite: bool) -> dict[str, Any]:
    """Update the book from the metadata. Returns the fields that changed."""
    changes = metadata_changes(book, metadata, overwrite=overwrite)
    if changes:
        Book.objects.filter(pk=book.pk).update(**changes)
        announce_description(book.pk, changes)
    return changes


def announce_description(book_id: int, changed_fields: Container[str]) -> None:
    if "language" in changed_fields:
        transaction.on_commit(partial(language_changed.send, Book, book_id=book_id))
    if any(name in changed_fields for name in ("title", "creator", "year")):
        transaction.on_commit(partial(book_described.send, Book, book_id=book_id))


@transaction.atomic
def delete_book(book: Book) -> None:
    scans = set(book.pages.values_list("scan", flat=True))
    book.delete()
    transaction.on_commit(partial(delete_files, scans))


@transaction.atomic
def delete_collection(collection: Collection) -> None:
    if Job.objects.filter(subject=collection.job_subject, finished_at=None).exists():
        raise Conflict("Books are being imported into it. Cancel that first.")
    forget_operations(collection.job_subject)
    try:
        collection.delete()
    except ProtectedError:
        raise Conflict("Only a collection with no books, which no project uses, can be deleted.") from None


def delete_files(names: set[str]) -> None:
    for name in names - {""}:
        # A leftover file does no harm, and an error here would hide the one that led to the clean-up.
        with suppress(OSError, BotoCoreError, ClientError):
            default_storage.delete(name)
