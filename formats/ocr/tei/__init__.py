"""Reading TEI as a book. `formats.annotated.tei` reads the names and verse that are marked on the same pages."""

from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path

from formats.errors import FormatError
from formats.metadata import Metadata
from formats.notes import PageNote
from formats.ocr.tei.header import header_metadata
from formats.ocr.tei.text import transcribe
from formats.page import PageText
from formats.xml import local_name, read_xml

_ANNOTATIONS = frozenset({"l", "persName", "placeName", "orgName", "name", "rs"})
_MARKUP = PageNote("{} of names and verse will come in only if you also import the file into a span project", "tag")


def read(path: Path) -> Iterator[PageText]:
    transcript = transcribe(read_xml(path))
    if not any(page.start < page.end for page in transcript.pages):
        raise FormatError("it has no text: its <text> is missing or empty")
    starts = [page.start for page in transcript.pages]
    for element, (_, end) in transcript.extents.items():
        if local_name(element) in _ANNOTATIONS:
            transcript.pages[max(0, bisect_left(starts, end) - 1)].notes[_MARKUP] += 1
    for page in transcript.pages:
        yield page.laid_out(transcript.text)


def read_metadata(path: Path) -> Metadata:
    return header_metadata(read_xml(path))
