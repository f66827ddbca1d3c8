"""Lines from markup in which zones nest, and text may stand at any depth: hOCR, DjVu XML and ABBYY XML."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from enum import Enum, auto
from itertools import groupby

from formats.notes import PageNotes, words_in_element
from formats.page import NOWHERE, Box, Word, gap_between, rows_in_box, scored
from formats.xml import Element, all_text, local_name


class Role(Enum):
    WORD = auto()
    LINE = auto()
    BLOCK = auto()  # holds lines, and may have a box
    BREAK = auto()  # starts and ends a line, as <br> and <p> do
    INLINE = auto()  # only styles what it holds
    FOREIGN = auto()  # no part of the page's text


# Bare text, a word with its box, or None for the end of a line.
Piece = str | Word | None


class ZoneReader(ABC):
    """Reads one page. A subclass for each format says what role each element has, and where its box is."""

    def __init__(self) -> None:
        self.notes = PageNotes()

    @abstractmethod
    def role(self, element: Element) -> Role: ...

    @abstractmethod
    def box(self, element: Element) -> Box | None: ...

    def text(self, text: str) -> str:
        """A format whose text needs repair overrides this."""
        return text

    def confidence(self, word: Element) -> str | None:
        """A format that says how sure it is of each word, from 0 to 100, overrides this."""
        return None

    def word(self, element: Element, line_box: Box) -> Word:
        # A word with a box per character may have each on a line of its own.
        text = "".join(piece.strip() for piece in element.itertext()) if len(element) else element.text or ""
        box = self.box(element) or line_box
        confidence = self.confidence(element)
        return self.text(text), scored(box, confidence) if confidence else box

    def line(self, element: Element, outer_box: Box) -> list[Word]:
        box = self.box(element) or outer_box
        pieces = self._pieces(element, box, in_line=True)
        return _line_of([piece for piece in pieces if not isinstance(piece, Element)], box)

    def lines(self, zone: Element, outer_box: Box = NOWHERE) -> Iterator[list[Word]]:
        box = self.box(zone) or outer_box
        loose: list[Piece] = []
        for piece in self._pieces(zone, box, in_line=False):
            if not isinstance(piece, Element):
                loose.append(piece)
                continue
            yield from _loose_lines(loose, box)
            loose = []
            if self.role(piece) is Role.LINE:
                yield self.line(piece, box)
            else:
                yield from self.lines(piece, box)
        yield from _loose_lines(loose, box)

    def _pieces(self, parent: Element, box: Box, in_line: bool) -> Iterator[Piece | Element]:
        """The text and words in an element. Unless it is in a line, its lines and blocks are yielded as elements."""
        if parent.text:
            yield self.text(parent.text)
        for child in parent:
            role = self.role(child)
            if role is Role.WORD:
                yield self.word(child, box)
            elif role is Role.FOREIGN:
                self.notes[words_in_element(local_name(child))] += len(all_text(child).split())
            elif role is Role.BREAK:
                yield None
                yield from self._pieces(child, box, in_line)
                yield None
            elif role is Role.INLINE or in_line:
                yield from self._pieces(child, box, in_line)
            else:
                yield child
            if child.tail:
                yield self.text(child.tail)


def _loose_lines(pieces: list[Piece], box: Box) -> list[list[Word]]:
    """Make lines from text and words that the file puts in no line."""
    if not any(isinstance(piece, tuple) for piece in pieces):
        return rows_in_box(_bare_text(pieces), box)
    runs = (list(run) for is_end, run in groupby(pieces, lambda piece: piece is None) if not is_end)
    return [line for run in runs if (line := _line_of(run, box))]


def _bare_text(pieces: list[Piece]) -> str:
    return "".join("\n" if piece is None else piece for piece in pieces if not isinstance(piece, tuple))


def _line_of(pieces: list[Piece], box: Box) -> list[Word]:
    boxed = [piece for piece in pieces if isinstance(piece, tuple)]
    bare = _bare_text(pieces).split()
    if not bare or bare == [text for text, _ in boxed]:  # some files give a line's text beside its words
        return boxed
    words: list[Word] = []
    waiting: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, tuple):
            _add_bare_text(words, _bare_text(waiting), piece[1], box)
            waiting = []
            words.append(piece)
        else:
            waiting.append(piece)
    _add_bare_text(words, _bare_text(waiting), None, box)
    return words


def _add_bare_text(words: list[Word], text: str, next_box: Box | None, line_box: Box) -> None:
    if words and text[:1].strip() and not text[0].isalnum():  # punctuation set just outside its word
        mark = text.split()[0]
        words[-1] = (words[-1][0] + mark, words[-1][1])
        text = text.removeprefix(mark)
    if text.strip():
        words.append((text, gap_between(words[-1][1] if words else None, next_box, line_box)))
