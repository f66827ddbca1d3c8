"""Setting the sample books in type, which gives each page a scan and exact word boxes.

A book's file has its pages between lines of `---`, and blocks between blank lines. A block's lines start with
`#` (heading), `~` (centred), `|` (verse), `*` (a list entry, with its number after `::`), or nothing (prose).
"""

from collections.abc import Iterator

from PIL import Image, ImageDraw

from formats.books.reading import BookPage
from formats.fonts import ITALIC, ROMAN, font
from formats.images import encode_scan
from formats.page import Word, build_page

_WIDTH = 1100
_HEIGHT = 1600
_MARGIN = 130
_TEXT_WIDTH = _WIDTH - 2 * _MARGIN
_FONT_SIZE = 42
_LEADING = 58
_PAPER = (244, 237, 221)
_INK = (43, 36, 29)


class _Sheet:
    def __init__(self) -> None:
        self.picture = Image.new("RGB", (_WIDTH, _HEIGHT), _PAPER)
        self.pen = ImageDraw.Draw(self.picture)
        self.lines: list[list[Word]] = []
        self.top = 250.0

    def put(
        self, text: str, left: float, size: int = _FONT_SIZE, face: str = ROMAN, justify_to: float = 0
    ) -> list[Word]:
        typeface = font(size, face)
        words = text.split()
        placed: list[Word] = []
        gap = typeface.getlength(" ")
        if justify_to:
            gap = (justify_to - left - sum(map(typeface.getlength, words))) / max(1, len(words) - 1)
        for word in words:
            self.pen.text((left, self.top), word, _INK, typeface)
            placed.append((word, self.pen.textbbox((left, self.top), word, typeface)))
            left += typeface.getlength(word) + gap
        return placed

    def end_line(self, words: list[Word], leading: float = _LEADING) -> None:
        self.lines.append(words)
        self.top += leading

    def centre(self, text: str, size: int = _FONT_SIZE, face: str = ROMAN) -> None:
        left = (_WIDTH - font(size, face).getlength(text)) / 2
        self.end_line(self.put(text, left, size, face), leading=size * 1.4)

    def prose(self, text: str) -> None:
        left = _MARGIN + _FONT_SIZE  # the first line is indented
        row = ""
        for word in text.split():
            if left + font(_FONT_SIZE).getlength(f"{row} {word}") > _MARGIN + _TEXT_WIDTH:
                self.end_line(self.put(row, left, justify_to=_MARGIN + _TEXT_WIDTH))
                left = _MARGIN
                row = ""
            row = f"{row} {word}".strip()
        self.end_line(self.put(row, left))

    def verse(self, lines: list[str]) -> None:
        size = _FONT_SIZE - 3
        left = (_WIDTH - max(font(size).getlength(line.replace("  ", "mm")) for line in lines)) / 2
        for line in lines:
            indent = size if line.startswith(" ") else 0
            self.end_line(self.put(line, left + indent, size))

    def entry(self, text: str) -> None:
        name, _, number = text.partition("::")
        right = _MARGIN + _TEXT_WIDTH - font(_FONT_SIZE - 4).getlength(number.strip())
        self.end_line(self.put(name, _MARGIN, _FONT_SIZE - 4) + self.put(number, right, _FONT_SIZE - 4))

    def block(self, block: str) -> None:
        mark = block[0]
        lines = [line[2:] for line in block.splitlines()]
        if mark == "|":
            self.verse(lines)
        elif mark == "*":
            for line in lines:
                self.entry(line)
        elif mark == "#":
            for line in lines:
                self.centre(line, 50)
        elif mark == "~":
            for line in lines:
                self.centre(line, _FONT_SIZE - 4, ITALIC)
        else:
            self.prose(block)
        self.top += _LEADING / 2


def typeset(title: str, source: str) -> Iterator[BookPage]:
    for leaf, page in enumerate(source.split("---\n"), start=1):
        sheet = _Sheet()
        if leaf == 1:
            sheet.top = 520
        elif page.strip():
            sheet.top = 120
            sheet.centre(f"{title.upper()}   {leaf}", 26)
            sheet.top = 250
        for block in filter(None, page.strip("\n").split("\n\n")):
            sheet.block(block)
        yield BookPage(leaf, build_page(sheet.lines, _WIDTH, _HEIGHT), encode_scan(sheet.picture, "JPEG"))
