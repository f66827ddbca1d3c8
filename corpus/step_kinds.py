"""Undoing corrections, and an import's changes to books that were already there.

Removing a new book is left to `annotations`, which knows whether it has answers.
"""

import base64
from functools import partial
from typing import Any

from django.db import transaction

from corpus.actions import announce_description, delete_files
from corpus.iiif.linking import set_canvases
from corpus.models import Book, Page
from corpus.numbering.correcting import undo_correction
from corpus.numbering.storing import restore_pagination
from corpus.text_versions.correcting import undo_versions
from corpus.text_versions.storing import layout_in_size, lock_page
from operations.steps import STEP_KINDS, Undone, taken_back


def restore_description(book_id: int, before: dict[str, Any], after: dict[str, Any]) -> Undone:
    """A field that has been changed again since keeps its newer value."""
    book = Book.objects.filter(pk=book_id)
    restored = [name for name in after if book.filter(**{name: after[name]}).update(**{name: before[name]})]
    announce_description(book_id, restored)
    return taken_back("description", 1 if restored else 0)


def remove_added_scans(book_id: int, before: dict[str, Any], pages: list[dict[str, Any]]) -> Undone:
    """This is always safe, since answers refer to the text, which stays."""
    book = Book.objects.filter(pk=book_id).first()
    if not book:
        return Undone()
    scans: set[str] = set()
    for earlier in pages:
        page = lock_page(earlier["id"])
        scans.add(page.scan)
        layout = base64.b64decode(earlier["layout"])
        if page.text_version != earlier.get("text_version", 0):  # those boxes are of an older text
            layout = layout_in_size(page, earlier["width"], earlier["height"])
        Page.objects.filter(pk=page.pk).update(scan="", width=earlier["width"], height=earlier["height"], layout=layout)
    Book.objects.filter(pk=book_id).update(scan_count=book.count_scans(), **before)
    transaction.on_commit(partial(delete_files, scans))
    return taken_back("scan", len(pages))


def restore_canvases(book_id: int, pages: list[dict[str, Any]]) -> Undone:
    book = Book.objects.filter(pk=book_id).first()
    if not book:
        return Undone()
    set_canvases(book, {page["id"]: page["before"] for page in pages})
    return taken_back("scan", len(pages))


def undo_corrections(book_id: int, version_ids: list[int]) -> Undone:
    return undo_versions(book_id, version_ids, "corrected page")


def undo_new_ocr(book_id: int, version_ids: list[int]) -> Undone:
    return undo_versions(book_id, version_ids, "page of new OCR")


STEP_KINDS.update(
    book_described=restore_description,
    scans_added=remove_added_scans,
    canvases_changed=restore_canvases,
    text_corrected=undo_corrections,
    ocr_replaced=undo_new_ocr,
    numbers_imported=restore_pagination,
    numbers_corrected=undo_correction,
)
