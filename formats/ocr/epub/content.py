"""The text of an EPUB's XHTML files."""

import re

from formats.notes import PageNote
from formats.ocr import gutenberg
from formats.ocr.epub.package import Package, Target, semantics
from formats.ocr.running_text import Gap, Page, RunningText
from formats.printed_numbers import number_in_label
from formats.xml import Element, all_text, local_name, tidy_text

_PICTURES = PageNote("left out {}", "picture")
_NOTE_MARKS = PageNote("left out {} pointing to notes", "mark")
_HIDDEN = PageNote("left out {} that the EPUB hides, or sets above the line as a guide to pronunciation", "word")
_NOT_IN_SPINE = PageNote("left out {} that the EPUB's spine does not list", "text file")
_LOST_PAGES = PageNote("could not find the beginning of {} in the EPUB's page list", "page")

_BLOCKS = frozenset(
    {"p", "div", "section", "article", "aside", "header", "footer", "main", "nav", "hgroup", "blockquote", "pre", "hr"}
    | {"ul", "ol", "dl", "table", "caption", "figure", "figcaption", "address", "center", "details", "summary"}
    | {f"h{level}" for level in range(1, 7)}
)
_ROWS = frozenset({"li", "dt", "dd", "tr"})
_NOT_TEXT = frozenset({"head", "script", "style", "template", "rp", "title", "desc", "annotation"})
_LINE_CLASS = re.compile(r"l|(?:verse|poem|poetry)?[-_]?line[0-9]*|i[0-9]{1,2}")
_PAGE_CLASSES = frozenset({"pagenum", "pageno", "x-ebookmaker-pageno"})
_LONGEST_LABEL = 20


def text_of(package: Package) -> RunningText:
    reader = _ContentReader(package.page_list())
    for item in package.spine():
        reader.begin_file(item.file)
        if item.is_text:
            reader.read(package.document(item.file))
        else:
            reader.text.note(_PICTURES)
    reader.text.note(_NOT_IN_SPINE, len(package.unlisted_texts()))
    reader.text.note(_LOST_PAGES, len(reader.pages_ahead))
    return reader.text


class _ContentReader:
    def __init__(self, page_list: dict[Target, str]) -> None:
        self.text = RunningText()
        self.pages_ahead = page_list
        self._file = ""
        self._is_preformatted = False

    def begin_file(self, name: str) -> None:
        """A file begins a page, unless the printed pages are being followed."""
        self._file = name
        self.text.leave_gap(Gap.PARAGRAPH)
        if not self.text.page.is_marked:
            self.text.begin_page(Page())
        self._begin_listed_page("")

    def read(self, element: Element) -> None:
        if _is_page_mark(element):
            self._read_page_mark(element)
            return
        self._begin_listed_page(element.get("id") or element.get("name"))
        name = local_name(element)
        if name in _NOT_TEXT or semantics(element) & {"page-list", "pagelist", "landmarks"}:
            return
        if element.get("hidden") is not None or name == "rt":
            self.text.note(_HIDDEN, len(all_text(element).split()))
        elif "noteref" in semantics(element) or "fnanchor" in _classes(element):
            self.text.note(_NOTE_MARKS)
        elif "pg-boilerplate" in _classes(element) and "***" not in all_text(element):  # else its markers tell
            self.text.note(gutenberg.BOILERPLATE, len(all_text(element).split()))
        elif name in ("img", "image"):
            self._read_picture(element)
        else:
            self._read_contents(element)

    def _read_contents(self, element: Element) -> None:
        gap = _gap_round(element)
        was_preformatted = self._is_preformatted
        self._is_preformatted = was_preformatted or local_name(element) == "pre"
        self.text.leave_gap(gap)
        self._write(element.text)
        for child in element:
            self.read(child)
            self._write(child.tail)
        self.text.leave_gap(gap)
        self._is_preformatted = was_preformatted

    def _write(self, text: str | None) -> None:
        printed = (text or "").replace("\xad", "")  # a soft hyphen only says where a line may break
        if self._is_preformatted:
            self.text.write_exactly(printed)
        else:
            self.text.write(printed)

    def _read_picture(self, picture: Element) -> None:
        description = picture.get("alt", "").strip()
        if len(description) == 1 and description.isupper():  # an ornamental initial
            self.text.write(description)
        else:
            self.text.note(_PICTURES)

    def _read_page_mark(self, mark: Element) -> None:
        """Its own text is the page's number, which is no part of the book's."""
        ids = [each.get("id") or each.get("name") for each in mark.iter()]
        listed = [self._begin_listed_page(each) for each in ids]
        if not any(listed):
            self._begin_page(mark.get("aria-label") or mark.get("title") or tidy_text(mark))

    def _begin_listed_page(self, fragment: str | None) -> bool:
        label = None if fragment is None else self.pages_ahead.pop(Target(self._file, fragment), None)
        if label is not None:
            self._begin_page(label)
        return label is not None

    def _begin_page(self, label: str) -> None:
        """The list and a mark in the text may both name one page."""
        number = number_in_label(label.strip("{}() "))
        if not number or number != self.text.page.printed_number:
            self.text.begin_page(Page(printed_number=number, is_marked=True, may_split_word=True))


def _classes(element: Element) -> list[str]:
    return element.get("class", "").lower().split()


def _is_page_mark(element: Element) -> bool:
    is_named_so = "pagebreak" in semantics(element) or not _PAGE_CLASSES.isdisjoint(_classes(element))
    return is_named_so and len(tidy_text(element)) <= _LONGEST_LABEL


def _gap_round(element: Element) -> Gap:
    name = local_name(element)
    if name == "br":
        before = element.getprevious()
        is_second = before is not None and local_name(before) == "br" and not (before.tail or "").strip()
        return Gap.PARAGRAPH if is_second else Gap.LINE
    if name in _ROWS or (name in ("p", "div", "span") and any(map(_LINE_CLASS.fullmatch, _classes(element)))):
        return Gap.LINE
    if name in ("p", "div") and _is_line_of_stanza(element):
        return Gap.LINE
    if name in _BLOCKS:
        return Gap.PARAGRAPH
    return Gap.SPACE if name in ("td", "th", "text", "tspan") else Gap.NONE


def _is_line_of_stanza(division: Element) -> bool:
    parent = division.getparent()
    return parent is not None and not {"stanza", "lg", "linegroup"}.isdisjoint(_classes(parent))
