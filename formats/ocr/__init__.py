"""The formats that a book's text can come in."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from formats.metadata import Metadata
from formats.ocr import abbyy, alto, djvu, epub, hocr, pagexml, pdf, plain, tei
from formats.page import PageText


@dataclass(frozen=True)
class OcrFormat:
    name: str
    read: Callable[[Path], Iterator[PageText]]
    root: str = ""  # the root element that marks it
    endings: tuple[str, ...] = ()  # of file names that indicate this format
    read_metadata: Callable[[Path], Metadata] | None = None

    def __reduce__(self) -> tuple[Callable[[str], "OcrFormat"], tuple[str]]:
        """Unpickle as the same object, since formats are compared with `is`, in worker processes too."""
        return _named, (self.name,)


def _named(name: str) -> OcrFormat:
    return next(known for known in FORMATS if known.name == name)


DJVU = OcrFormat("DjVu XML", djvu.read, root="djvuxml", endings=("_djvu.xml",))
HOCR = OcrFormat("hOCR", hocr.read, root="html", endings=(".hocr", "_hocr.html"))
PDF = OcrFormat("PDF", pdf.read, endings=(".pdf",))
PLAIN = OcrFormat("plain text", plain.read, endings=(".txt",), read_metadata=plain.read_metadata)
TEI = OcrFormat("TEI", tei.read, root="tei", endings=(".tei", ".tei.xml"), read_metadata=tei.read_metadata)
EPUB = OcrFormat("EPUB", epub.read, endings=(".epub",), read_metadata=epub.read_metadata)

# Where the same pages come in several formats, the earliest here is read.
FORMATS = (
    DJVU,
    OcrFormat("ALTO", alto.read, root="alto", endings=(".alto", ".alto.xml")),
    OcrFormat("PAGE XML", pagexml.read, root="pcgts", endings=(".page.xml",)),
    HOCR,
    OcrFormat("ABBYY XML", abbyy.read, root="document", endings=("_abbyy", "_abbyy.xml", ".abbyy.xml")),
    PDF,
    PLAIN,
    TEI,
    EPUB,
)
