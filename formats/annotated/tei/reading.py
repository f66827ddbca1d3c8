"""The names and verse that a TEI file marks, on the pages that it has as a book."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from formats.annotated.documents import LABELLED, UNLABELLED, Document, Span
from formats.annotated.reading import Reading
from formats.annotated.tei.pointers import Pointers
from formats.annotated.tei.spans import Mark, exported_marks, marks_in
from formats.encodings import decode
from formats.ocr.running_text import Page
from formats.ocr.tei.exports import ExportedText, exported_texts
from formats.ocr.tei.members import TEI_ROOTS, books_in
from formats.ocr.tei.text import KINDS_LEFT_OUT, Extents, transcribe
from formats.tokens import trimmed
from formats.xml import Element, all_text, read_xml, root_name, tidy_text

_PEEK = 2**16


def is_tei(path: Path) -> bool:
    with path.open("rb") as file:
        return root_name(decode(file.read(_PEEK)).text) in TEI_ROOTS


def read(path: Path, reading: Reading) -> Iterator[Document]:
    root = read_xml(path)
    name = path.stem.removesuffix(".tei")
    exported = exported_texts(root)
    pointers = Pointers(root, name, reading, is_export=bool(exported))
    if exported:
        documents = [_exported_document(text, pointers, reading) for text in exported]
    else:
        documents = [each for book in books_in(root, name).items() for each in _book(*book, pointers, reading)]
    if documents:
        documents[0].entities |= pointers.unused_entities()
    pointers.note_unread()
    yield from documents


def _exported_document(exported: ExportedText, pointers: Pointers, reading: Reading) -> Document:
    text = all_text(exported.content)
    extents: Extents = {}
    _measure(exported.content, 0, extents)
    annotator = pointers.target(exported.division.get("resp", ""))
    document = Document(
        text,
        name=exported.division.get("n", ""),
        annotator="" if annotator is None else tidy_text(annotator.find("{*}name")),
    )
    _add_spans(document, exported_marks(extents, pointers), pointers, reading)
    return document


def _measure(element: Element, start: int, extents: Extents) -> int:
    """Record where each element's text lies, with no change to white space. Returns where this one ends."""
    end = start + len(element.text or "")
    for child in element:
        end = _measure(child, end, extents) + len(child.tail or "")
    extents[element] = (start, end)
    return end


def _book(name: str, book: Element, pointers: Pointers, reading: Reading) -> list[Document]:
    """A page with no spans has nothing to be found on it, unless the whole book has none that is read."""
    pages = list(_pages(name, book, pointers, reading))
    spans = [span for page in pages for span in page.spans]
    for page in pages:
        page.status = LABELLED if spans else UNLABELLED
    if spans and all(span.region for span in spans):
        reading.note("Pages of books that mark verse and no names, which count as having no names", len(pages))
    return pages


def _pages(name: str, book: Element, pointers: Pointers, reading: Reading) -> Iterator[Document]:
    transcript = transcribe(book)
    marks = marks_in(transcript.extents, pointers, reading)
    _note_left_out(transcript.pages, reading)
    by_page = _cut_to_pages(marks, transcript.text, transcript.pages, reading)
    for number, (page, on_page) in enumerate(zip(transcript.pages, by_page, strict=True), start=1):
        if page.start == page.end:
            continue
        leaf = number if page.leaf is None else page.leaf
        document = Document(
            transcript.text[page.start : page.end],
            name=name if len(transcript.pages) == 1 else f"{name}-{leaf}",
            meta={"book": name, "leaf": leaf},
        )
        if page.printed_number:
            document.meta["printed_number"] = page.printed_number
        _add_spans(document, on_page, pointers, reading)
        yield document


def _note_left_out(pages: list[Page], reading: Reading) -> None:
    for page in pages:
        for note, count in page.notes.items():
            reading.leave_out(KINDS_LEFT_OUT[note], count)


def _cut_to_pages(marks: list[Mark], text: str, pages: list[Page], reading: Reading) -> list[list[Mark]]:
    """With offsets counted from each page's start."""
    starts = [page.start for page in pages]
    by_page: list[list[Mark]] = [[] for _ in pages]
    for mark in marks:
        parts = 0
        for place in range(max(0, bisect_right(starts, mark.start) - 1), bisect_right(starts, mark.end)):
            page = pages[place]
            start, end = trimmed(text, max(mark.start, page.start), min(mark.end, page.end))
            if start < end:
                by_page[place].append(replace(mark, start=start - page.start, end=end - page.start))
                parts += 1
        reading.leave_out("Empty spans", parts == 0)
        reading.note("Names that run onto another page, marked on each", parts > 1 and not mark.region)
    return by_page


def _add_spans(document: Document, marks: list[Mark], pointers: Pointers, reading: Reading) -> None:
    spans: list[tuple[Element, Span]] = []
    for mark in marks:
        found = reading.spans(document.text, mark.start, mark.end, mark.label, region=mark.region)
        spans += [(mark.element, pointers.with_details(span, mark.element)) for span in found]
    document.spans = pointers.with_relations(spans)
    document.entities = pointers.entities_of(document.spans)
