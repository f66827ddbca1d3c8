"""The text of markup that has paragraphs but no word boxes, as TEI and EPUB do, and its division into pages."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import pairwise

from formats.notes import PageNote, PageNotes
from formats.ocr import gutenberg
from formats.ocr.plain import cut_into_pages
from formats.ocr.plain_layout import lay_out
from formats.page import SOFT_HYPHENS, PageText
from formats.tokens import trimmed

_LONGEST_PAGE = 15_000  # in characters. A longer one is several pages, whose beginnings were not marked

_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_REST_OF_WORD = re.compile(r"(?<=\S)\S{1,40}(?!\S)")
_HYPHENS = ("-", "\u2010", "\u2e17", *SOFT_HYPHENS)


class Gap(IntEnum):
    """What parts two words. Where several meet, the widest is written."""

    NONE = 0
    SPACE = 1
    LINE = 2
    PARAGRAPH = 3


_WRITTEN = {Gap.NONE: "", Gap.SPACE: " ", Gap.LINE: "\n", Gap.PARAGRAPH: "\n\n"}


@dataclass
class Page:
    start: int = 0
    end: int = 0
    printed_number: str = ""
    image_name: str = ""
    leaf: int | None = None
    is_marked: bool = False  # the file says that a page begins here, so it stays even if it is blank
    may_split_word: bool = False
    notes: PageNotes = field(default_factory=PageNotes)

    def laid_out(self, text: str) -> PageText:
        page = lay_out(text[self.start : self.end], self.start)
        return replace(
            page, printed_number=self.printed_number, image_name=self.image_name, leaf=self.leaf, notes=self.notes
        )


class RunningText:
    """Collects text a piece at a time. White space is collapsed, as a browser does."""

    def __init__(self) -> None:
        self.length = 0
        self.page = Page()  # the latest to begin
        self._pages = [self.page]
        self._pieces: list[str] = []
        self._gap = Gap.NONE
        self._is_within_word = False
        self._notes: list[tuple[int, PageNote, int]] = []

    def write(self, text: str | None) -> None:
        collapsed = _WHITE_SPACE.sub(" ", text or "")
        if collapsed.startswith(" "):
            self.leave_gap(Gap.SPACE)
        self.write_exactly(collapsed.strip(" "))
        if collapsed.endswith(" "):
            self.leave_gap(Gap.SPACE)

    def write_exactly(self, text: str) -> None:
        if not text:
            return
        if self._pieces and self._gap >= Gap.LINE and self._pieces[-1].endswith(SOFT_HYPHENS):
            self._pieces[-1] = self._pieces[-1][:-1] + "-"
        piece = _WRITTEN[self._gap] + text if self._pieces else text
        self._pieces.append(piece)
        self.length += len(piece)
        self._gap = Gap.NONE
        self._is_within_word = False

    def leave_gap(self, gap: Gap) -> None:
        if gap is not Gap.SPACE or not self._is_within_word:
            self._gap = max(self._gap, gap)

    def continue_word(self) -> None:
        """A line ends within a word. The line end is kept only after a hyphen, where it is known for a broken word."""
        if self._gap is not Gap.PARAGRAPH:
            has_hyphen = bool(self._pieces) and self._pieces[-1].endswith(_HYPHENS)
            self._gap = Gap.LINE if has_hyphen else Gap.NONE
            self._is_within_word = True

    def begin_page(self, page: Page) -> None:
        page.start = self.length
        self.page = page
        self._pages.append(page)

    def note(self, note: PageNote, count: int = 1) -> None:
        self._notes.append((max(self.page.start, self.length - 1), note, count))

    def finish(self) -> tuple[str, list[Page]]:
        """The text, and its pages without any of Project Gutenberg's boilerplate."""
        text = "".join(self._pieces)
        self._find_ends(text)
        ranges = gutenberg.book_ranges(text)
        for start, end in gutenberg.gaps_between(ranges, len(text)):
            self._notes.append((start, gutenberg.BOILERPLATE, len(text[start:end].split())))
        pages = [
            piece
            for start, end in ranges
            for page in self._pages
            if page.start <= end and page.end >= start
            for piece in _pieces_of(replace(page, start=max(start, page.start), end=min(end, page.end)), text)
        ]
        starts = [page.start for page in pages]
        for offset, note, count in self._notes if pages else ():
            pages[max(0, bisect_right(starts, offset) - 1)].notes[note] += count
        for page in pages:
            page.start, page.end = trimmed(text, page.start, page.end)
        return text, pages

    def _find_ends(self, text: str) -> None:
        """A word that is split between two pages stays whole on the first."""
        for page, following in pairwise(self._pages):
            following.start = max(following.start, page.start)
            if following.may_split_word and (rest := _REST_OF_WORD.match(text, following.start)):
                following.start = rest.end()
            page.end = following.start
        self.page.end = len(text)


def _pieces_of(page: Page, text: str) -> Iterator[Page]:
    content = text[page.start : page.end]
    if page.is_marked and len(content) <= _LONGEST_PAGE:
        yield replace(page, notes=PageNotes())
    elif content.strip():
        start = page.start
        for piece in cut_into_pages(content):
            first_or_later = page if start == page.start else Page()
            yield replace(first_or_later, start=start, end=start + len(piece), notes=PageNotes())
            start += len(piece)
