"""DjVu XML, from the Internet Archive and DjVuLibre."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from lxml import etree

from formats.errors import FormatError
from formats.file_names import bare_name, last_number
from formats.lines import PageLines, line_boxes, lines_of
from formats.notes import PageNotes
from formats.ocr.escapes import unescaped
from formats.ocr.zones import Role, ZoneReader
from formats.page import SOFT_HYPHENS, Box, PageText, build_page, enclosing, printable_words
from formats.xml import Element, local_name, number, numbers, stream_elements

_NOWHERE = ("0,0,0,0",) * 2
_PLAIN_COORDS = re.compile(r"([0-9]{1,6}),([0-9]{1,6}),([0-9]{1,6}),([0-9]{1,6})(?:,|\Z)")
_ROLES = {
    "WORD": Role.WORD,
    "LINE": Role.LINE,
    "CHARACTER": Role.INLINE,
    **dict.fromkeys(["HIDDENTEXT", "PAGECOLUMN", "REGION", "PARAGRAPH", "row", "cell"], Role.BLOCK),
}


class _Reader(ZoneReader):
    def role(self, element: Element) -> Role:
        if known := _ROLES.get(local_name(element)):
            return known
        holds_text = next(element.iter("{*}LINE", "{*}WORD"), None) is not None
        return Role.BLOCK if holds_text else Role.FOREIGN

    def box(self, element: Element) -> Box | None:
        coords = element.get("coords")
        if not coords:
            letters = [box for letter in element.iterchildren("{*}CHARACTER") if (box := self.box(letter))]
            return enclosing(letters) if letters else None
        if plain := _PLAIN_COORDS.match(coords):  # nearly all are plain, and need no further check
            left, bottom, right, top = map(float, plain.groups())
            return left, top, right, bottom
        values = coords.split(",")
        if len(values) < 4:
            raise FormatError(f"a {local_name(element)} has fewer than four coords", line=element.sourceline)
        left, bottom, right, top = (number(element, "coords", value) for value in values[:4])
        return left, top, right, bottom

    def confidence(self, word: Element) -> str | None:
        return word.get("x-confidence")

    def text(self, text: str) -> str:
        return unescaped(text, self.notes)


def read(path: Path) -> Iterator[PageText]:
    for page in stream_elements(path, "OBJECT"):
        reader = _Reader()
        width, height = numbers(page, "width", "height")
        yield build_page(reader.lines(page), width, height, *_leaf_and_name(page), reader.notes)


def read_lines(path: Path) -> Iterable[PageLines]:
    """The same result as `lines_of` on each page of `read`, but several times as fast.

    It falls back on `read` unless all the text is in the WORDs of LINEs, and their coordinates are sound.
    """
    pages = []
    coords = [*_NOWHERE]
    for page in stream_elements(path, "OBJECT"):
        lines = [line[:] for line in page.iter("LINE")]
        texts = [" ".join([word.text or "" for word in words]) for words in lines]
        whole = " ".join(texts)
        if not _is_all_its_text(page, whole):
            return map(lines_of, read(path))
        notes = PageNotes()
        if _is_untidy(whole):
            for index, text in enumerate(texts):
                if _is_untidy(text):
                    lines[index], texts[index] = _tidied(lines[index], notes)
        for words in lines:
            coords += (words[0].get("coords", "x"), words[-1].get("coords", "x")) if words else _NOWHERE
        pages.append((texts, *_leaf_and_name(page), notes))
    try:
        corners = np.loadtxt(coords, delimiter=",", usecols=range(4), comments=None)
    except ValueError:
        corners = np.zeros(0)
    if len(corners) != len(coords) or not (abs(corners) < 1e9).all():
        return map(lines_of, read(path))  # the full reader reports the fault and its line
    boxes = np.split(line_boxes(corners)[1:], np.cumsum([len(texts) for texts, *_ in pages]))
    return [
        PageLines(texts, own, leaf, name, notes) for (texts, leaf, name, notes), own in zip(pages, boxes, strict=False)
    ]


def _is_all_its_text(page: Element, found: str) -> bool:
    if next(page.iter("CHARACTER"), None) is not None:
        return False
    whole = etree.tostring(page, method="text", encoding="utf-8", with_tail=False)
    return whole.translate(None, b" \t\r\n") == found.encode().translate(None, b" \t\r\n")


def _is_untidy(text: str) -> bool:
    """Whether the text needs cleaning. Of the two soft hyphens, U+00AD is caught as unprintable."""
    return not text.isprintable() or "  " in f" {text} " or "&" in text or "\xac" in text


def _tidied(words: list[Element], notes: PageNotes) -> tuple[list[Element], str]:
    texts = [" ".join(printable_words(unescaped(word.text or "", notes))) for word in words]
    printed = [word for word, text in zip(words, texts, strict=True) if text]
    line = " ".join(filter(None, texts))
    if line.endswith(SOFT_HYPHENS):
        line = line[:-1] + "-"
    return printed, line


def _leaf_and_name(page: Element) -> tuple[int | None, str]:
    parameter = next((each for each in page.iterchildren("{*}PARAM") if each.get("name") == "PAGE"), None)
    name = page.get("usemap", "") if parameter is None else parameter.get("value", "")
    return last_number(bare_name(name)), name
