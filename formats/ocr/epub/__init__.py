"""EPUB 2 and 3, in the order of the spine, with the printed edition's pages where the book marks them."""

from collections.abc import Iterator
from pathlib import Path

from formats.errors import FormatError
from formats.metadata import Metadata
from formats.ocr.epub.content import text_of
from formats.ocr.epub.metadata import package_metadata
from formats.ocr.epub.package import opened_package
from formats.page import PageText


def read(path: Path) -> Iterator[PageText]:
    with opened_package(path) as package:
        text, pages = text_of(package).finish()
    if not any(page.start < page.end for page in pages):
        raise FormatError("it has no text; if its pages are pictures, unpack it as a ZIP and import those")
    for page in pages:
        yield page.laid_out(text)


def read_metadata(path: Path) -> Metadata:
    with opened_package(path) as package:
        return package_metadata(package.root)
