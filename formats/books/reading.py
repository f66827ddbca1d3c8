"""A book's pages, one at a time, so that its scans need not fit in memory."""

import hashlib
from dataclasses import dataclass

from formats import images
from formats.books.grouping import BookFiles
from formats.books.leaves import Frame, Leaf, refusing_whole_book
from formats.books.pairing import arrange_leaves
from formats.errors import errors_naming
from formats.geometry import fitted_to
from formats.images import Scan
from formats.lines import PageLines, lines_of
from formats.ocr import PDF, pdf, tesseract
from formats.page import PageText, build_page
from formats.remote_images import RemoteImage
from formats.tokens import Token


@dataclass(frozen=True)
class BookPage:
    leaf: int
    text: PageText
    scan: Scan | None = None
    name: str = ""
    tokens: list[Token] | None = None
    document_digest: str = ""
    printed_number: str = ""
    canvas: str = ""  # its id in a IIIF manifest
    canvas_label: str = ""
    remote_image: RemoteImage | None = None


def needs_ocr(leaf: Leaf[PageText]) -> bool:
    """Whether the leaf is an image with no OCR file, or a PDF page with no text layer."""
    if leaf.text is None:
        return True
    return leaf.frame is not None and leaf.frame.file.format is PDF and not leaf.text.text.strip()


def read_page(leaf: Leaf[PageText], ocr_language: str | None) -> BookPage:
    """With no `ocr_language`, a page that has only an image is left without text."""
    text = leaf.text or build_page([], 0, 0)
    scan = None
    if leaf.frame:
        with errors_naming(leaf.frame.file.shown):
            scan = _read_scan(leaf.frame)
            if ocr_language and needs_ocr(leaf):
                text = tesseract.recognise(scan, ocr_language)
        text = fitted_to(text, scan)
    return BookPage(leaf.number, text, scan, leaf.name, printed_number=leaf.printed_number)


def read_lines(book: BookFiles, ocr_language: str | None) -> dict[int, PageLines]:
    """Each page's lines, by leaf and in the book's order. A scan is opened only for a page with no text."""
    pages = {}
    for leaf in arrange_leaves(book, lines_only=True):
        is_pdf = leaf.frame is not None and leaf.frame.file.format is PDF
        if leaf.text is None or (is_pdf and not any(leaf.text.texts)):
            scan_only = Leaf[PageText]("", frame=leaf.frame if ocr_language else None)
            leaf.text = lines_of(read_page(scan_only, ocr_language).text)
        pages[leaf.number] = leaf.text
    return pages


def _read_scan(frame: Frame) -> Scan:
    if frame.file.format is PDF:
        return pdf.render(frame.file.path, frame.index)
    with refusing_whole_book():
        return images.read_scan(frame.file.path, frame.index)


def digest_of_files(book: BookFiles) -> str:
    """A digest of the contents of the book's files, whatever their names and places."""
    digest = hashlib.sha256()
    for file in book.sources:
        with errors_naming(file.shown), file.path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
