"""hOCR, from Tesseract, the Internet Archive, OCRopus and converters."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lxml import etree

from formats.errors import FormatError
from formats.notes import ALTERNATIVES, PageNote
from formats.ocr import hocr_alternatives
from formats.ocr.hocr_alternatives import classes, drop_alternatives
from formats.ocr.ordering import in_stated_order
from formats.ocr.zones import Role, ZoneReader
from formats.page import NOWHERE, Box, BoxUnits, PageText, box_of_points, build_page
from formats.text import read_text
from formats.xml import Element, all_text, number

OUTSIDE_PAGES = PageNote("left out {} outside the hOCR's pages", "word")
_LINE_CLASSES = frozenset(
    {"ocr_line", "ocrx_line", "ocr_header", "ocr_footer", "ocr_textfloat", "ocr_caption", "ocr_pageno"}
)
_WORD_CLASSES = frozenset({"ocrx_word", "ocr_word"})
_INLINE_CLASSES = frozenset(
    {"ocr_cinfo", "ocrx_cinfo", "ocr_glyph", "ocr_glyphs", "ocr_symbol", "ocr_dropcap", "ocr_math", "ocr_chem"}
)
_BREAKING_TAGS = frozenset(
    {"br", "hr", "p", "div", "li", "dt", "dd", "tr", "td", "th", "caption", "blockquote", "pre", "section"}
    | {f"h{level}" for level in range(1, 7)}
)
_BBOX = re.compile(r"(?:^|;)\s*bbox\s+([^;]*)")
_CONFIDENCE = re.compile(r"x_wconf\s+([0-9.]+)")
_POLYGON = re.compile(r"(?:^|;)\s*poly\s+([^;]*)")
_ORDER = re.compile(r"(?:^|;)\s*order\s+([0-9]{1,9})")
_IMAGE = re.compile(r"""(?:^|;)\s*(?:image|file)\s+(?:"([^"]*)"|([^;]*))""")
_PAGE_CLASS = re.compile(r"ocr_page\b")
_TAG = re.compile(r"<(\w+)")
_DOCUMENT_END = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)
_OCROPUS = re.compile(r"""content=["']ocropus-0\.4""")
_CHUNK = 2**18


def read(path: Path) -> Iterator[PageText]:
    return parse(read_text(path))


def parse(markup: str) -> Iterator[PageText]:
    # An HTML parser forgives a missing end, and would pass half a book as a whole one.
    if not _DOCUMENT_END.search(markup[-4096:]):
        raise FormatError("the hOCR is cut short: it has no closing </html>", line=markup.count("\n") + 1)
    from_bottom = bool(_OCROPUS.search(markup[:4096]))
    has_alternatives = bool(hocr_alternatives.SIGNS.search(markup))
    parser = etree.HTMLPullParser(
        events=("end",), tag=_page_tags(markup), no_network=True, encoding="utf-8", remove_comments=True
    )
    last = None  # held back, so that the last page can carry the note on words outside every page
    root = None
    # Files that were joined end to end have several ends, and the parser would stop at the first.
    for element in _completed_elements(parser, _DOCUMENT_END.sub("", markup).encode()):
        if "ocr_page" in classes(element):
            if last:
                yield last
            last = _page(element, from_bottom, has_alternatives)
            root = element.getroottree().getroot()
            element.clear(keep_tail=True)
    if last and root is not None:
        last.notes[OUTSIDE_PAGES] += _words_outside_pages(root)
        yield last


def _page_tags(markup: str) -> list[str]:
    """The tags that this file uses for pages, nearly always just div. Watching every element would be slow."""
    starts = (markup.rfind("<", 0, found.start()) for found in _PAGE_CLASS.finditer(markup))
    return ["div", *{tag[1].lower() for start in starts if (tag := _TAG.match(markup, start))}]


def _completed_elements(parser: "etree.HTMLPullParser", content: bytes) -> Iterator[Element]:
    for start in range(0, len(content), _CHUNK):
        parser.feed(content[start : start + _CHUNK])
        yield from (element for _, element in parser.read_events())
    parser.close()
    for fault in parser.feed_error_log.filter_from_fatals():
        raise FormatError(f"the hOCR is damaged ({fault.message.strip()}); check that its tags close", line=fault.line)
    yield from (element for _, element in parser.read_events())


def _words_outside_pages(root: Element) -> int:
    """Count the words that are left in the document once its pages have been cleared."""
    etree.strip_elements(root, "head", "title", "script", "style", with_tail=False)
    for element in root.iter("*"):
        if classes(element) & (_LINE_CLASSES | _WORD_CLASSES) and all_text(element).strip():
            raise FormatError(
                "this text is in no ocr_page; look for a closing tag too many before it", line=element.sourceline
            )
    return sum(len(text.split()) for text in root.itertext())


def _page(page: Element, from_bottom: bool, has_alternatives: bool) -> PageText:
    for inner in page.iterancestors():
        if "ocr_page" in classes(inner):
            raise FormatError("this page starts inside another; close the one before it", line=page.sourceline)
    reader = _Reader()
    etree.strip_elements(page, "script", "style", with_tail=False)
    if has_alternatives:
        reader.notes[ALTERNATIVES] += drop_alternatives(page)
    _put_in_order(page)
    _, _, width, height = reader.box(page) or NOWHERE
    lines = list(reader.lines(page))
    if from_bottom:  # OCRopus measures upwards from the foot of the page
        edges = [edge for line in lines for _, box in line for edge in box[1::2]] or [0]
        foot = height or max(edges) + min(edges)
        lines = [[(text, _flipped(box, foot)) for text, box in line] for line in lines]
    image = _IMAGE.search(page.get("title", ""))
    image_name = (image[1] or image[2] or "").strip() if image else ""
    built = build_page(lines, width, height, image_name=image_name, notes=reader.notes)
    return replace(built, unsized=BoxUnits(from_bottom=from_bottom)) if built.unsized else built


def _flipped(box: Box, height: float) -> Box:
    left, bottom, right, top = box
    return left, height - top, right, height - bottom


def _put_in_order(page: Element) -> None:
    for parent in page.xpath("descendant-or-self::*[*[contains(@title, 'order')]]"):
        parent[:] = in_stated_order(parent[:], _stated_place)


def _stated_place(element: Element) -> list[int] | None:
    found = _ORDER.search(element.get("title", ""))
    return [int(found[1])] if found else None


class _Reader(ZoneReader):
    def role(self, element: Element) -> Role:
        names = classes(element)
        if names & _WORD_CLASSES:
            return Role.WORD
        if names & _LINE_CLASSES:  # a header may be a line itself, or a block of lines
            holds_lines = any(classes(inner) & _LINE_CLASSES for inner in element.iterdescendants("*"))
            return Role.BLOCK if holds_lines else Role.LINE
        if any(name.startswith("ocr") for name in names - _INLINE_CLASSES):
            return Role.BLOCK
        return Role.BREAK if element.tag in _BREAKING_TAGS else Role.INLINE

    def confidence(self, word: Element) -> str | None:
        found = _CONFIDENCE.search(word.get("title", ""))
        return found[1] if found else None

    def box(self, element: Element) -> Box | None:
        title = element.get("title", "")
        if found := _BBOX.search(title):
            values = [number(element, "bbox", value) for value in found[1].split()]
            if len(values) != 4:
                raise FormatError("a bbox does not have four numbers", line=element.sourceline)
            return values
        found = _POLYGON.search(title)
        return box_of_points([number(element, "poly", value) for value in found[1].split()]) if found else None
