"""Keeping a stored book in step with its manifest, whose canvases may get new images or labels."""

from dataclasses import asdict
from typing import Any

from django.db import transaction

from corpus.locking import lock_book
from corpus.models import Book, Page
from corpus.text_versions.storing import layout_in_size, lock_page
from formats.iiif.reading.manifests import Canvas
from operations.models import Operation

Fields = dict[str, Any]


def changed_canvases(book: Book, canvases: list[Canvas]) -> dict[int, tuple[Fields, Fields]]:
    """By page id, the fields as they are and as the manifest has them."""
    changes = {}
    for page, canvas in zip(book.pages.defer("text", "layout").order_by("index"), canvases, strict=True):
        image = asdict(canvas.image) if canvas.image else None
        after: Fields = {"canvas": canvas.id, "canvas_label": canvas.label, "remote_image": image}
        if canvas.size and not page.scan:
            after["width"], after["height"] = canvas.size
        before = {name: getattr(page, name) for name in after}
        if before != after:
            changes[page.pk] = before, after
    return changes


@transaction.atomic
def link_to_manifest(book: Book, address: str, canvases: list[Canvas], operation: Operation) -> bool:
    """Returns whether any page changed."""
    Book.objects.filter(pk=book.pk, manifest="").update(manifest=address)
    changes = changed_canvases(book, canvases)
    if changes:
        set_canvases(book, {page_id: after for page_id, (_, after) in changes.items()})
        pages = [{"id": page_id, "before": before} for page_id, (before, _) in changes.items()]
        operation.add_step("canvases_changed", book_id=book.pk, pages=pages)
    return bool(changes)


def set_canvases(book: Book, fields_by_page: dict[int, Fields]) -> None:
    lock_book(book.pk)
    for page_id, fields in fields_by_page.items():
        page = lock_page(page_id)
        layout = layout_in_size(page, fields.get("width", page.width), fields.get("height", page.height))
        Page.objects.filter(pk=page_id).update(layout=layout, **fields)
    Book.objects.filter(pk=book.pk).update(scan_count=book.count_scans())
