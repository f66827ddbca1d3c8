"""ALTO 1 to 4, in any unit: boxes are taken relative to the page's own size."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from formats.notes import ALTERNATIVES, PageNote, PageNotes
from formats.ocr.alto_order import lines_in_order
from formats.page import NOWHERE, Box, BoxUnits, PageText, Word, box_of_points, build_page, scored
from formats.xml import Element, all_text, local_name, numbers, points, stream_elements, unread_words

UNSIZED = PageNote("the ALTO gives no size for {} and does not measure in pixels, so word boxes may be off", "page")
_HYPHENS = ("-", "\xad", "\xac", "\u2010", "\u2e17", "=")
_UNITS_PER_INCH = {"mm10": 254, "inch1200": 1200}


def read(path: Path) -> Iterator[PageText]:
    for index, page in enumerate(stream_elements(path, "Page")):
        document = page.getroottree()
        source = document.findtext("{*}Description/{*}sourceImageInformation/{*}fileName") or ""
        unit = document.findtext("{*}Description/{*}MeasurementUnit") or ""
        notes = unread_words(page, "ALTERNATIVE")
        notes[ALTERNATIVES] += sum(1 for _ in page.iter("{*}ALTERNATIVE", "{*}Variant"))
        lines = [_words(line, notes) for line in lines_in_order(page)]
        built = build_page(lines, *_size(page), image_name="" if index else source.strip(), notes=notes)
        yield _with_guessed_size(built, page, unit) if built.unsized else built


def _with_guessed_size(built: PageText, page: Element, unit: str) -> PageText:
    """Guess a page's size by assuming equal margins round its print space, rather than round its words."""
    units_per_inch = _UNITS_PER_INCH.get(unit.strip().lower())
    if units_per_inch and built.text.strip():
        built.notes[UNSIZED] += 1
    left, top, right, bottom = _box(page.find("{*}PrintSpace")) or NOWHERE
    if min(left + right, top + bottom) >= 1:
        built = replace(built, width=round(left + right), height=round(top + bottom))
    return replace(built, unsized=BoxUnits(units_per_inch))


def _size(page: Element) -> tuple[float, float]:
    """The page's stated size, or else the far edges of its margins."""
    width, height = numbers(page, "WIDTH", "HEIGHT")
    if width and height:
        return width, height
    right = _box(page.find("{*}RightMargin")) or NOWHERE
    bottom = _box(page.find("{*}BottomMargin")) or NOWHERE
    return width or right[2], height or bottom[3]


def _words(line: list[Element], notes: PageNotes) -> list[Word]:
    words: list[Word] = []
    broken = False
    for part in line:
        if local_name(part) == "String":
            box = scored(_box(part) or _outer_box(part), part.get("WC"), scale=1)
            words.append((_content(part, notes), box))
            broken = part.get("SUBS_TYPE") == "HypPart1"
        elif local_name(part) == "HYP":
            broken = True
    if broken and words and not words[-1][0].endswith(_HYPHENS):
        words[-1] = (words[-1][0] + "-", words[-1][1])
    if len(words) > 1 and all([*box] == [*words[0][1]] for _, box in words):  # only the line has a box
        return [(" ".join(text for text, _ in words), words[0][1])]
    return words


def _content(string: Element, notes: PageNotes) -> str:
    if string.get("SUBS_TYPE") == "Abbreviation" and string.get("SUBS_CONTENT"):
        notes[ALTERNATIVES] += 1
    content = string.get("CONTENT") or "".join(glyph.get("CONTENT", "") for glyph in string.iterfind("{*}Glyph"))
    if content:
        return content
    alternative = string.find("{*}ALTERNATIVE")
    if alternative is None:  # the second half of a broken word would repeat the first half's substitute
        return "" if string.get("SUBS_TYPE") == "HypPart2" else string.get("SUBS_CONTENT", "")
    notes[ALTERNATIVES] -= 1
    return all_text(alternative)


def _box(element: Element | None) -> Box | None:
    if element is None:
        return None
    if element.get("HPOS"):
        left, top, width, height = numbers(element, "HPOS", "VPOS", "WIDTH", "HEIGHT")
        return left, top, left + width, top + height
    polygon = element.find("{*}Shape/{*}Polygon")
    return None if polygon is None else box_of_points(points(polygon, "POINTS"))


def _outer_box(string: Element) -> Box:
    return next(filter(None, map(_box, string.iterancestors())), NOWHERE)
