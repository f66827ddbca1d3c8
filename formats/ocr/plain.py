"""Plain text, cut into pages at the ends of paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from more_itertools import mark_ends

from formats.errors import FormatError
from formats.metadata import Metadata
from formats.notes import PageNote, PageNotes
from formats.ocr import gutenberg
from formats.ocr.plain_layout import ROW_LENGTH, lay_out
from formats.page import PageText
from formats.text import read_text

_PAGE_SIZE = 2600  # in characters, counting a short line as a full row, since it takes the room of one
_LONGEST_PAGE = 3 * _PAGE_SIZE
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n")
# A paragraph too long for any page is cut at the best of these that it has.
_LESSER_ENDS = (re.compile(r"\n"), re.compile(r"[.!?\u3002]\W?\s"), re.compile(r"\s"))
_BLANK_LINES_BEFORE = re.compile(r"\A\s*\n")
# What OCRmyPDF writes in place of a page or a run of pages.
_PLACEHOLDER = re.compile(r"\s*\[(?:OCR skipped on page(?:\(s\))? (\d{1,6})(?:-(\d{1,6}))?|skipped page)\]\s*")
_SKIPPED = PageNote("OCRmyPDF wrote no text for {}; import its PDF instead, to have all the text", "page")


def read(path: Path) -> Iterator[PageText]:
    """Without Project Gutenberg's boilerplate. A page's offset still counts from the start of the file."""
    text = _filled_text(path)
    ranges = gutenberg.book_ranges(text)
    if not any(text[start:end].strip() for start, end in ranges):
        raise FormatError("it holds nothing but Project Gutenberg's header and licence")
    left_out = [len(text[start:end].split()) for start, end in gutenberg.gaps_between(ranges, len(text))]
    for (start, end), (before, after) in zip(ranges, pairwise(left_out), strict=True):
        for is_first, is_last, page in mark_ends(_pages_in(text[start:end], start)):
            if is_first and before and start == ranges[0][0]:
                page.notes[gutenberg.BOILERPLATE] += before
            if is_last and after:
                page.notes[gutenberg.BOILERPLATE] += after
            yield page


def read_with_boilerplate(path: Path) -> Iterator[PageText]:
    return _pages_in(_filled_text(path), 0)


def read_metadata(path: Path) -> Metadata:
    return gutenberg.header_metadata(read_text(path))


def _filled_text(path: Path) -> str:
    text = read_text(path)
    if not text.strip():
        raise FormatError("the file is empty")
    return text


def _pages_in(text: str, offset: int) -> Iterator[PageText]:
    sheets = text.removesuffix("\n").removesuffix("\f").split("\f")
    is_sidecar = any(map(_PLACEHOLDER.fullmatch, sheets))  # then each sheet is a page of the PDF, however long
    for sheet in sheets:
        for piece in [sheet] if is_sidecar else cut_into_pages(sheet):
            yield from _pages_of(piece, offset)
            offset += len(piece)
        offset += 1


def read_one_page(path: Path) -> Iterator[PageText]:
    """The text that goes with one page image."""
    yield next(_pages_of(read_text(path), 0))


def _pages_of(text: str, offset: int) -> Iterator[PageText]:
    """One page, or several empty ones for a run of pages that OCRmyPDF skipped, so that leaf numbers stay right."""
    placeholder = _PLACEHOLDER.fullmatch(text)
    if not placeholder:
        yield _lay_out_trimmed(text, offset)
        return
    first, last = placeholder.groups()
    count = int(last) - int(first) + 1 if last else 1
    for _ in range(max(1, count)):
        yield replace(lay_out("", offset), notes=PageNotes({_SKIPPED: 1}))


def cut_into_pages(text: str) -> Iterator[str]:
    start = filled = previous = 0
    for end in _paragraph_ends(text):
        size = sum(max(len(line), ROW_LENGTH) for line in text[previous:end].split("\n")) - ROW_LENGTH
        if filled and filled + size > _PAGE_SIZE and text[previous:end].strip():
            yield text[start:previous]
            start = previous
            filled = 0
        if text[previous:end].strip():
            filled += size
        previous = end
    yield text[start:]


def _paragraph_ends(text: str) -> Iterator[int]:
    start = 0
    for end in [*(found.end() for found in _PARAGRAPH_END.finditer(text)), len(text)]:
        too_long = end - start > _LONGEST_PAGE
        while too_long and end - start > _PAGE_SIZE:
            limit = start + _PAGE_SIZE
            cuts = ([found.end() for found in pattern.finditer(text, start, limit)] for pattern in _LESSER_ENDS)
            start = next((places[-1] for places in cuts if places), limit)
            yield start
        yield end
        start = end


def _lay_out_trimmed(text: str, offset: int) -> PageText:
    trimmed = _BLANK_LINES_BEFORE.sub("", text)
    return lay_out(trimmed.rstrip(), offset + len(text) - len(trimmed))
