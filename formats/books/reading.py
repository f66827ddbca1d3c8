"""A book's pages, one at a time, so that its scans need not fit in memory."""

import hashlib
from dataclasses import dataclass
from typing import cast

from formats import images
from formats.books.grouping import BookFiles
from formats.books.pairing import Frame, Leaf, arrange_leaves, refusing_the_book
from formats.errors import errors_naming
from formats.geometry import fitted_to
from formats.images import Scan
from formats.lines import PageLines, lines_of
from formats.ocr import PDF, pdf, tesseract
from formats.page import PageText, build_page
from formats.tokens import Token


@dataclass(frozen=True)
class BookPage:
    leaf: int
    text: PageText
    scan: Scan | None = None
    name: str = ""
    tokens: list[Token] | None = None
    document_digest: str = ""


def needs_ocr(leaf: Leaf[PageText]) -> bool:
    """An image with no OCR file, or a PDF page with no text layer."""
    if leaf.text is None:
        return True
    return leaf.frame is not None and leaf.frame.file.format is PDF and not leaf.text.text.strip()


def read_page(leaf: Leaf[PageText], ocr_language: str | None) -> BookPage:
    """With no `ocr_language`, a page that has only an image is left without text."""
    text, scan = leaf.text or build_page([], 0, 0), None
    if leaf.frame:
        with errors_naming(leaf.frame.file.shown):
            scan = _read_scan(leaf.frame)
            if ocr_language and needs_ocr(leaf):
                text = tesseract.recognise(scan, ocr_language)
        text = fitted_to(text, scan)
    return BookPage(leaf.number, text, scan, leaf.name)


def read_lines(book: BookFiles, ocr_language: str | None) -> dict[int, PageLines]:
    """By leaf, in the book's order. A scan is opened only where it has no text."""
    pages = {}
    for leaf in arrange_leaves(book, lines_only=True):
        bare = leaf.text is None or (leaf.frame and leaf.frame.file.format is PDF and not any(leaf.text.texts))
        if bare:
            leaf.text = lines_of(read_page(Leaf("", frame=leaf.frame if ocr_language else None), ocr_language).text)
        pages[leaf.number] = cast(PageLines, leaf.text)
    return pages


def _read_scan(frame: Frame) -> Scan:
    if frame.file.format is PDF:
        return pdf.render(frame.file.path, frame.index)
    with refusing_the_book():
        return images.read_scan(frame.file.path, frame.index)


def digest_of_files(book: BookFiles) -> str:
    """The same for the same files, wherever they lie."""
    digest = hashlib.sha256()
    for file in book.sources:
        with errors_naming(file.shown), file.path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
