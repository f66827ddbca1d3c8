"""A release's gold pages as IIIF files that any web server can serve."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from more_itertools import map_reduce

from annotations.core.kind_parts import FileOptions
from annotations.core.snapshot import Snapshot
from api_base.refusals import Conflict
from corpus.models import Book, Page
from corpus.page_images import canvas_jpeg, canvas_size, page_jpeg
from formats.annotated import native
from formats.annotated.documents import Document
from formats.annotated.reading import Reading
from formats.file_names import FileNames
from formats.iiif.writing.annotation_pages import SpanScheme, span_page, text_page
from formats.iiif.writing.manifests import Manifest, ManifestPage, collection_json, jpeg, library_image, manifest_json
from formats.iiif.writing.resources import Resource
from formats.images import size_of
from formats.notes import Notes
from poems.iiif.books import canvas_of, label_of, metadata_of, poem_ranges

_COLLECTION = "collection.json"

GoldPage = tuple[Page, Document]


class StaticFiles:
    """They are made from the gold files that were just written, so the two cannot differ."""

    def __init__(self, snapshot: Snapshot, release_folder: Path, options: FileOptions) -> None:
        self._snapshot = snapshot
        self._folder = release_folder
        self._options = options
        self._notes = Notes()
        self._book_folders = FileNames(lambda name: name.lower() == _COLLECTION)
        colours = dict(snapshot.project.labels.values_list("pk", "colour"))
        self._colours = {label.name: colours.get(label.pk, label.colour) for label in snapshot.labels.values()}

    def write(self) -> list[str]:
        """Returns notes for the data card."""
        titles = {}
        for book, gold in groupby(self._gold_pages(), lambda each: each[0].book):
            manifest = self._write_book(book, gold)
            titles[manifest.id] = manifest.metadata.title
        name = f"iiif/{_COLLECTION}"
        self._put(name, collection_json(self._address(name), self._snapshot.project.name, titles))
        return [f"Once this release's folder is on the web, open {self._address(name)} in a viewer", *self._notes.notes]

    def _gold_pages(self) -> Iterator[GoldPage]:
        """Each book's pages come together, and in their order."""
        books = Book.objects.filter(pk__in=self._snapshot.project.draws.values("book")).select_related("collection")
        by_name = map_reduce(books, lambda book: (book.collection.name, self._released(book, book.identifier)))
        for split in sorted((self._folder / "gold").glob("*.jsonl")):
            for document in native.read_jsonl(split, Reading()):
                named = by_name.get((document.meta["collection"], document.meta["book"]), [])
                yield self._page_of(document, named), document

    def _page_of(self, document: Document, books: list[Book]) -> Page:
        """Under pseudonyms, several imported books may have one name."""
        pages = [page for book in books for page in book.pages.filter(leaf=document.meta["leaf"])]
        self._snapshot.text_versions.rewind(pages)
        for page in pages:
            if page.text == document.text:
                return page
        raise Conflict(f"{document.meta['book']} was renamed while the release was written. Make the release again.")

    def _released(self, book: Book, name: str) -> str:
        return self._snapshot.text_name(book.collection.name, name)

    def _write_book(self, book: Book, gold: Iterator[GoldPage]) -> Manifest:
        folder = f"iiif/{self._book_folders.name(book.pk, self._released(book, book.identifier))}/"
        (self._folder / folder).mkdir(parents=True)
        pages = {page.pk: self._write_page(folder, page, document) for page, document in gold}
        name = f"{folder}manifest.json"
        manifest = Manifest(
            self._address(name),
            replace(metadata_of(book), title=self._released(book, str(book))),
            list(pages.values()),
            poem_ranges(book, {page_id: page.canvas for page_id, page in pages.items()}),
            more_metadata={"Annotations": self._snapshot.project.name, "Their licence": self._options.licence},
        )
        self._put(name, manifest_json(manifest))
        return manifest

    def _write_page(self, folder: str, page: Page, gold: Document) -> ManifestPage:
        image, size = self._image(folder, page, gold)
        canvas = canvas_of(page, self._address(folder), size)
        layout = page.with_layout()
        text_name = f"{folder}{page.leaf:04}-text.json"
        spans_name = f"{folder}{page.leaf:04}-spans.json"
        scheme = SpanScheme(self._colours, gold.entities, self._address("authority.csv"))
        self._put(text_name, text_page(self._address(text_name), canvas, layout, page.book.language))
        self._put(spans_name, span_page(self._address(spans_name), canvas, layout, gold.spans, scheme))
        return ManifestPage(canvas, label_of(page), image, [self._address(text_name), self._address(spans_name)])

    def _image(self, folder: str, page: Page, gold: Document) -> tuple[Resource, tuple[int, int]]:
        """The image, and the size that its canvas must have. Scans are there only if the release was asked for them."""
        if released := gold.meta.get("image"):
            return jpeg(self._address(released)), size_of(page_jpeg(page, self._options.images), 0)
        if page.library_image and not page.library_image.place:
            self._notes.note("Pages shown from their library's server, whose images Mirador may not fit to the boxes")
            return library_image(page.library_image), (page.width, page.height)
        self._notes.note("Pages drawn from their text, since the release has no scan of them")
        name = f"{folder}{page.leaf:04}.jpg"
        shutil.copyfile(canvas_jpeg(page, drawn=True), self._folder / name)
        return jpeg(self._address(name)), canvas_size(page)

    def _address(self, name: str) -> str:
        return f"{self._options.iiif_address}/{quote(name)}"

    def _put(self, name: str, resource: Resource) -> None:
        (self._folder / name).write_text(json.dumps(resource, ensure_ascii=False) + "\n", encoding="utf-8")
