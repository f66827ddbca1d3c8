"""The Internet Archive's DjVu XML."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from formats.errors import FormatError
from formats.lines import PageLines, line_boxes, lines_of
from formats.names import bare_name, last_number
from formats.page import SOFT_HYPHENS, PageText, Word, build_page, printable_words
from formats.xml import Element, number, numbers, stream_elements

_NOWHERE = ("0,0,0,0",) * 2


def read(path: Path) -> Iterator[PageText]:
    for page in stream_elements(path, "OBJECT"):
        lines = ([_word(word) for word in line.iter("WORD")] for line in page.iter("LINE"))
        width, height = numbers(page, "width", "height")
        yield build_page(lines, width, height, *_leaf_and_name(page))


def read_lines(path: Path) -> Iterable[PageLines]:
    """What `lines_of` makes of `read`'s pages, several times as fast."""
    pages, coords = [], [*_NOWHERE]
    for page in stream_elements(path, "OBJECT"):
        texts = []
        for line in page.iter("LINE"):
            words = line[:]
            text = " ".join([word.text or "" for word in words])
            if not text.isprintable() or "  " in f" {text} " or text.endswith(SOFT_HYPHENS):
                words, text = _tidied(line)
            texts.append(text)
            coords += (words[0].get("coords", "x"), words[-1].get("coords", "x")) if words else _NOWHERE
        pages.append((texts, *_leaf_and_name(page)))
    try:
        corners = np.loadtxt(coords, delimiter=",", usecols=range(4), comments=None)
    except ValueError:
        corners = np.zeros(0)
    if len(corners) != len(coords) or not (abs(corners) < 1e9).all():
        return map(lines_of, read(path))  # which names the fault, and its line
    boxes = np.split(line_boxes(corners)[1:], np.cumsum([len(texts) for texts, *_ in pages]))
    return [PageLines(texts, own, leaf, name) for (texts, leaf, name), own in zip(pages, boxes, strict=False)]


def _tidied(line: Element) -> tuple[list[Element], str]:
    words = [word for word in line.iter("WORD") if printable_words(word.text or "")]
    text = " ".join(printable_words(" ".join(word.text or "" for word in words)))
    return words, text[:-1] + "-" if text.endswith(SOFT_HYPHENS) else text


def _leaf_and_name(page: Element) -> tuple[int | None, str]:
    parameter = next((each for each in page.iterchildren("PARAM") if each.get("name") == "PAGE"), None)
    name = page.get("usemap", "") if parameter is None else parameter.get("value", "")
    return last_number(bare_name(name)), name


def _word(word: Element) -> Word:
    coords = word.get("coords", "").split(",")
    if len(coords) < 4:
        raise FormatError("a WORD has fewer than four coords", line=word.sourceline)
    left, bottom, right, top = (number(word, "coords", value) for value in coords[:4])
    return word.text or "", (left, top, right, bottom)
