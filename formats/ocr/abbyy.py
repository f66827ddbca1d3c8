"""ABBYY FineReader XML, which boxes characters rather than words."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from formats.notes import ALTERNATIVES, PageNote
from formats.ocr.escapes import unescaped
from formats.ocr.zones import Role, ZoneReader
from formats.page import Box, PageText, Word, build_page, enclosing, gap_between, scored
from formats.xml import Element, local_name, numbers, stream_elements

TURNED = PageNote("FineReader turned {} before reading, so word boxes may not fit the scans", "page")
_BLOCKS = frozenset({"block", "row", "cell", "text", "par"})

_Piece = tuple[str, Element | None]  # text, and the character element that boxes it


def read(path: Path) -> Iterator[PageText]:
    for page in stream_elements(path, "page"):
        reader = _Reader()
        reader.notes[ALTERNATIVES] += sum(map(_count_rejected, page.iter("{*}wordRecVariants", "{*}charRecVariants")))
        if page.get("rotation", "Normal") != "Normal" and page.get("originalCoords") not in ("1", "true"):
            reader.notes[TURNED] += 1
        width, height = numbers(page, "width", "height")
        yield build_page(reader.lines(page), width, height, notes=reader.notes)


def _count_rejected(variants: Element) -> int:
    """The variants include the reading that was chosen, which is not counted."""
    return max(0, len(variants) - 1)


class _Reader(ZoneReader):
    def role(self, element: Element) -> Role:
        name = local_name(element)
        if name in ("line", "formatting"):
            return Role.LINE
        return Role.BLOCK if name in _BLOCKS or element.find(".//{*}line") is not None else Role.FOREIGN

    def box(self, element: Element) -> Box | None:
        return numbers(element, *"ltrb") if element.get("l") else None

    def text(self, text: str) -> str:
        return unescaped(text, self.notes)

    def line(self, element: Element, outer_box: Box) -> list[Word]:
        line_box = self.box(element) or outer_box
        runs = [list(run) for is_space, run in groupby(_pieces(element), _is_space) if not is_space]
        boxes = [self._box_of_letters(run) for run in runs]
        if not any(boxes):
            return [(self.text(" ".join(map(_joined, runs))), line_box)]
        words: list[Word] = []
        for run, box, next_box in zip(runs, boxes, [*boxes[1:], None], strict=True):
            placed = box or gap_between(words[-1][1] if words else None, next_box, line_box)
            words.append((self.text(_joined(run)), scored(placed, _confidence(run))))
        return words

    def _box_of_letters(self, run: list[_Piece]) -> Box | None:
        boxes = [box for _, letter in run if letter is not None and (box := self.box(letter))]
        return enclosing(boxes) if boxes else None


def _pieces(parent: Element) -> Iterator[_Piece]:
    """A line's text, which may be bare or in charParams. The characters of rejected readings are skipped."""
    only_text = local_name(parent) == "formatting" and parent.find("{*}charParams") is None
    if parent.text and (only_text or parent.text.strip()):
        yield parent.text, None
    for child in parent:
        name = local_name(child)
        if name == "charParams":
            yield _own_text(child).strip(), child
        elif name != "wordRecVariants":
            yield from _pieces(child)
        if child.tail and (only_text or child.tail.strip()):
            yield child.tail, None


def _confidence(run: list[_Piece]) -> float | None:
    """The mean confidence of a word's letters. FineReader writes -1 or 255 where it has none."""
    stated = [letter.get("charConfidence", "") for _, letter in run if letter is not None]
    known = [int(each) for each in stated if each.isdecimal() and len(each) <= 3 and each != "255"]
    return sum(known) / len(known) if known else None


def _is_space(piece: _Piece) -> bool:
    return not piece[0].strip()


def _joined(run: list[_Piece]) -> str:
    return "".join(text for text, _ in run)


def _own_text(element: Element) -> str:
    return (element.text or "") + "".join(child.tail or "" for child in element)
