"""PRImA's PAGE XML, with Transkribus's tables, in the reading order that it declares.

The same text may stand on a region, its lines, their words and their glyphs. People correct lines, so the line's wins.
"""

from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from formats.errors import FormatError
from formats.notes import ALTERNATIVES, PageNote, PageNotes
from formats.ocr.pagexml_order import by_index, in_order, inner_regions, regions_in_order
from formats.page import (
    NOWHERE,
    Box,
    PageText,
    Word,
    box_of_points,
    build_page,
    enclosing,
    gap_between,
    rows_in_box,
    scored,
)
from formats.xml import Element, all_text, numbers, points, stream_elements, unread_words

CORRECTED_LINES = PageNote("in {} the words differ from the line's own text, which was read instead", "line")
DIFFERING_REGIONS = PageNote("in {} the region's own text differs from its lines, which were read instead", "region")


def read(path: Path) -> Iterator[PageText]:
    for page in stream_elements(path, "Page"):
        notes = unread_words(page, "Unicode", "PlainText")
        notes[ALTERNATIVES] += _count_other_readings(page)
        regions = regions_in_order(page)
        lines: dict[Element, list[list[Word]]] = {}
        _read_region(page, lines, notes)
        width, height = numbers(page, "imageWidth", "imageHeight")
        ordered = (line for region in regions for line in lines[region])
        yield build_page(ordered, width, height, image_name=page.get("imageFilename", ""), notes=notes)


def _count_other_readings(page: Element) -> int:
    owners = Counter(reading.getparent() for reading in page.iter("{*}TextEquiv"))
    several = (owner for owner, count in owners.items() if count > 1 and owner is not None)
    return sum(len({*_readings(owner)} - {_text(owner)}) for owner in several)


def _read_region(region: Element, read: dict[Element, list[list[Word]]], notes: PageNotes) -> list[str]:
    """Put the lines of the region, and of the regions inside it, into `read`. Returns all their words."""
    elements = in_order(region.findall("{*}TextLine"))
    lines = [_line(element, notes) for element in elements]
    inside = [word for inner in inner_regions(region) for word in _read_region(inner, read, notes)]
    rows = _text(region).strip().splitlines()
    if not inside:
        lines = _filled(lines, elements, rows, _box(region))
    read[region] = lines
    words = [word for line in lines for word in _words_of(line)] + inside
    if rows and sorted("".join("".join(rows).split())) != sorted("".join(words)):  # in any order and spacing
        notes[DIFFERING_REGIONS] += 1
    return words


def _filled(lines: list[list[Word]], elements: list[Element], rows: list[str], box: Box) -> list[list[Word]]:
    """Fill in the lines that have no text from the region's own text."""
    texts = [_words_of(line) for line in lines]
    if not rows or (texts and all(texts)):
        return lines
    if len(rows) == len(lines) and all(text in ([], row.split()) for text, row in zip(texts, rows, strict=True)):
        return [
            line if text else [(row, _box(element))]
            for line, text, row, element in zip(lines, texts, rows, elements, strict=True)
        ]
    return lines if any(texts) else rows_in_box("\n".join(rows), box)


def _words_of(line: list[Word]) -> list[str]:
    return [word for text, _ in line for word in text.split()]


def _line(line: Element, notes: PageNotes) -> list[Word]:
    words = [(_spelled(word), _scored_box(word)) for word in in_order(line.findall("{*}Word"))]
    own = _text(line).split()
    spelled = _words_of(words)
    if not spelled and len(own) != len(words):
        return [(" ".join(own), _box(line))]
    if not own or own == spelled:
        return words
    if spelled and "".join(own) != "".join(spelled):
        notes[CORRECTED_LINES] += 1
    return list(_in_boxes_of(own, words, _box(line)))


def _scored_box(word: Element) -> Box:
    readings = by_index(word.findall("{*}TextEquiv"))
    return scored(_box(word), readings[0].get("conf") if readings else None, scale=1)


def _in_boxes_of(texts: list[str], words: list[Word], line_box: Box) -> Iterator[Word]:
    """A line's corrected text, in the boxes of the words that it replaces."""
    boxes = [box for _, box in words]
    matcher = SequenceMatcher(None, [text.strip() for text, _ in words], texts, autojunk=False)
    for change, start, end, new_start, new_end in matcher.get_opcodes():
        new = texts[new_start:new_end]
        if change == "equal":
            yield from zip(new, boxes[start:end], strict=True)
        elif len(new) == end - start:  # plain boxes, since the confidences were those of other readings
            yield from zip(new, map(tuple, boxes[start:end]), strict=True)
        elif end > start:
            yield " ".join(new), enclosing(boxes[start:end])
        else:
            before = boxes[start - 1] if start else None
            after = boxes[end] if end < len(boxes) else None
            yield " ".join(new), gap_between(before, after, line_box)


def _spelled(element: Element) -> str:
    """A word's text, or else that of its glyphs. Likewise a glyph's text, or else that of its graphemes."""
    if text := _text(element):
        return text
    parts = element.iterchildren("{*}Glyph", "{*}Graphemes", "{*}GraphemeGroup", "{*}Grapheme", "{*}NonPrintingChar")
    return "".join(map(_spelled, in_order(list(parts))))


def _text(element: Element) -> str:
    return next(_readings(element), "")


def _readings(element: Element) -> Iterator[str]:
    """The element's readings that have text, the preferred one first."""
    for reading in by_index(element.findall("{*}TextEquiv")):
        forms = (all_text(form) for name in ("{*}Unicode", "{*}PlainText") for form in reading.iterchildren(name))
        if text := next(filter(str.strip, forms), ""):
            yield text


def _box(element: Element) -> Box:
    """The element's own box, or else that of the nearest element around it."""
    for outline in (*element.iterchildren("{*}Coords"), *element.iterchildren("{*}Baseline")):
        values = points(outline, "points")
        for point in outline.iterchildren("{*}Point"):  # before 2013, points were elements
            values += numbers(point, "x", "y")
        if len(values) % 2:
            raise FormatError("points has an x without a y", line=outline.sourceline)
        if box := box_of_points(values):
            return box
    parent = element.getparent()
    return NOWHERE if parent is None else _box(parent)
