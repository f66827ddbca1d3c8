"""Plain text: cut into pages at paragraph ends, and laid out so that its words have boxes too."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from formats.errors import FormatError
from formats.fonts import width_in_ems
from formats.notes import PageNote, PageNotes
from formats.page import Box, PageText
from formats.text import read_text

_PAGE_SIZE = 2600  # in characters, counting a short line as a full row, since it takes the room of one
_ROW = 65
_LONGEST_PAGE = 3 * _PAGE_SIZE
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n")
# A paragraph too long for any page is cut at the best of these that it has.
_LESSER_ENDS = (re.compile(r"\n"), re.compile(r"[.!?\u3002]\W?\s"), re.compile(r"\s"))
_BLANK_LINES_BEFORE = re.compile(r"\A\s*\n")
_WORD = re.compile(r"\S+")
# What OCRmyPDF writes in place of a page or a run of pages.
_PLACEHOLDER = re.compile(r"\s*\[(?:OCR skipped on page(?:\(s\))? (\d{1,6})(?:-(\d{1,6}))?|skipped page)\]\s*")
_SKIPPED = PageNote("OCRmyPDF wrote no text for {}; import its PDF instead, to have all the text", "page")

_WIDTH, _SHORTEST_HEIGHT, _MARGIN, _TYPE_SIZE, _LEADING = 1300, 1900, 130, 32, 42


def read(path: Path) -> Iterator[PageText]:
    text = read_text(path)
    if not text.strip():
        raise FormatError("the file is empty")
    sheets = text.removesuffix("\n").removesuffix("\f").split("\f")
    is_sidecar = any(map(_PLACEHOLDER.fullmatch, sheets))  # then each sheet is a page of the PDF, however long
    offset = 0
    for sheet in sheets:
        for piece in [sheet] if is_sidecar else _cut(sheet):
            yield from _pages_of(piece, offset)
            offset += len(piece)
        offset += 1


def read_one_page(path: Path) -> Iterator[PageText]:
    """The text that goes with one page image."""
    yield next(_pages_of(read_text(path), 0))


def _pages_of(text: str, offset: int) -> Iterator[PageText]:
    """One, unless it stands for a run of skipped pages. They stay, empty, so that later leaves keep their numbers."""
    placeholder = _PLACEHOLDER.fullmatch(text)
    if not placeholder:
        yield _lay_out_trimmed(text, offset)
        return
    first, last = placeholder.groups()
    count = int(last) - int(first) + 1 if last else 1
    for _ in range(max(1, count)):
        yield replace(lay_out("", offset), notes=PageNotes({_SKIPPED: 1}))


def _cut(text: str) -> Iterator[str]:
    start = filled = previous = 0
    for end in _paragraph_ends(text):
        size = sum(max(len(line), _ROW) for line in text[previous:end].split("\n")) - _ROW
        if filled and filled + size > _PAGE_SIZE and text[previous:end].strip():
            yield text[start:previous]
            start, filled = previous, 0
        filled += size if text[previous:end].strip() else 0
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


def without_layout(text: str, offset: int) -> PageText:
    """With only its likely size. Placing every word is slow, and is left for when they are wanted."""
    rows, none = sum(len(line) // _ROW + 1 for line in text.split("\n")), np.empty(0, np.int32)
    height = max(_SHORTEST_HEIGHT, 2 * _MARGIN + rows * _LEADING)
    return PageText(text, _WIDTH, height, none, np.empty((0, 4)), none, text_offset=offset)


def lay_out_within(text: str, height: int) -> PageText:
    page = lay_out(text, 0)
    return replace(page, height=height, boxes=(page.boxes * min(1, height / page.height)).round(), text_offset=None)


def lay_out(text: str, offset: int) -> PageText:
    offsets: list[tuple[int, int]] = []
    boxes: list[Box] = []
    line_starts = [0]
    line_offset, top = 0, _MARGIN
    for line in text.split("\n") if text else []:
        left, previous_end = float(_MARGIN), 0
        for word in _WORD.finditer(line):
            gap = len(line[previous_end : word.start()].expandtabs(4))
            left += _TYPE_SIZE * (0.3 if previous_end and gap == 1 else 0.5 * gap)
            width = min(_TYPE_SIZE * width_in_ems(word[0]), _WIDTH - 2 * _MARGIN)
            if left + width > _WIDTH - _MARGIN:
                left, top = _MARGIN, top + _LEADING
            offsets.append((line_offset + word.start(), line_offset + word.end()))
            boxes.append((left, top, left + width, top + _TYPE_SIZE))
            left, previous_end = left + width, word.end()
        line_starts.append(len(offsets))
        line_offset, top = line_offset + len(line) + 1, top + _LEADING
    return PageText(
        text=text,
        width=_WIDTH,
        height=max(_SHORTEST_HEIGHT, top + _MARGIN),
        offsets=np.array(offsets, dtype=np.int32).reshape(-1, 2),
        boxes=np.array(boxes, dtype=np.float64).reshape(-1, 4),
        line_starts=np.array(line_starts, dtype=np.int32),
        text_offset=offset,
    )
