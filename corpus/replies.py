"""Collections, books and pages as the API shows them."""

from dataclasses import dataclass
from typing import Any

from django.urls import get_script_prefix

from corpus.models import Book, Page
from corpus.page_images import image_version
from formats.page import dehyphenate
from formats.tokens import tokenize


@dataclass
class CollectionInfo:
    id: int
    name: str
    books: int
    pages: int


@dataclass
class BookInfo:
    id: int
    collection: int
    identifier: str
    title: str
    creator: str
    year: int | None
    language: str  # ISO 639-1, from its metadata or else its text; empty while it is not known
    page_count: int
    has_scans: bool
    credit: str  # the words in which its holder asks to be credited, as plain text
    rights: str  # its licence or rights statement, often an address
    manifest: str  # the address of the IIIF manifest that it came from, if any


@dataclass
class PageInfo:
    id: int
    book: BookInfo
    index: int
    leaf: int
    canvas_label: str  # what its library calls it, such as Frontispiece
    width: int
    height: int
    has_scan: bool
    image: str  # add &size=thumb or &size=full for other sizes
    text: str
    text_version: int  # 0 as imported; it grows with each correction
    printed_number: str  # such as 43 or xii; empty if it has none, or none is known
    number_source: str  # files, inferred or corrected


@dataclass
class PageWords:
    offsets: list[list[int]]
    boxes: list[list[int]]
    line_starts: list[int]
    tokens: list[list[int]]  # what a selection snaps to
    dehyphenated: str
    boxes_made_up: bool  # the page came as plain text, so it has no offsets, boxes or line starts
    text_version: int  # of the text that the offsets refer to


def page_words(page: Page) -> PageWords:
    tokens: list[Any] = page.own_tokens or tokenize(page.text)
    if page.text_offset is not None:
        return PageWords(
            offsets=[],
            boxes=[],
            line_starts=[],
            tokens=tokens,
            dehyphenated=dehyphenate(page.text),
            boxes_made_up=True,
            text_version=page.text_version,
        )
    layout = page.with_layout()
    return PageWords(
        offsets=layout.offsets.astype(int).tolist(),
        boxes=layout.boxes.astype(int).tolist(),
        line_starts=layout.line_starts.astype(int).tolist(),
        tokens=tokens,
        dehyphenated=dehyphenate(page.text),
        boxes_made_up=False,
        text_version=page.text_version,
    )


def book_info(book: Book) -> BookInfo:
    return BookInfo(
        id=book.pk,
        collection=book.collection_id,
        identifier=book.identifier,
        title=book.title,
        creator=book.creator,
        year=book.year,
        language=book.language or book.text_language or "",
        page_count=book.page_count,
        has_scans=bool(book.scan_count or book.archive_id),
        credit=book.credit,
        rights=book.rights,
        manifest=book.manifest,
    )


def image_url(page: Page) -> str:
    return f"{get_script_prefix()}api/pages/{page.pk}/image.jpg?v={image_version(page)}"


def page_info(page: Page) -> PageInfo:
    return PageInfo(
        id=page.pk,
        book=book_info(page.book),
        index=page.index,
        leaf=page.leaf,
        canvas_label=page.canvas_label,
        width=page.width,
        height=page.height,
        has_scan=page.has_scan,
        image=image_url(page),
        text=page.text,
        text_version=page.text_version,
        printed_number=page.printed_number,
        number_source=page.number_source,
    )
