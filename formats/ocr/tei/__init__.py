"""Reading TEI as a book. `formats.annotated.tei` reads the names and verse that are marked on the same pages."""

from collections.abc import Iterator
from pathlib import Path

from formats.errors import FormatError
from formats.metadata import Metadata
from formats.ocr.tei.header import header_metadata
from formats.ocr.tei.text import transcribe
from formats.page import PageText
from formats.xml import read_xml


def read(path: Path) -> Iterator[PageText]:
    transcript = transcribe(read_xml(path))
    if not transcript.text.strip():
        raise FormatError("it has no text: its <text> is missing or empty")
    for page in transcript.pages:
        yield page.laid_out(transcript.text)


def read_metadata(path: Path) -> Metadata:
    return header_metadata(read_xml(path))
