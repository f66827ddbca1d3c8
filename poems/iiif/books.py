"""Describing a stored book for a manifest, wherever that is to be served."""

from collections.abc import Mapping
from itertools import groupby
from operator import attrgetter

from corpus.models import Book, Page
from formats.iiif.writing.manifests import Range
from formats.iiif.writing.resources import Canvas
from formats.json_ld import is_web_address
from formats.lines import lines_of
from formats.metadata import Metadata
from formats.page import Box, enclosing
from poems.models import PoemPart


def metadata_of(book: Book) -> Metadata:
    return Metadata(
        title=str(book),
        creator=book.creator,
        year=book.year,
        subject=book.subject,
        credit=book.credit,
        rights=book.rights,
    )


def canvas_of(page: Page, folder: str, size: tuple[int, int]) -> Canvas:
    """A page from a library keeps the library's id, so that its annotations also fit the library's own manifest."""
    is_address = is_web_address(page.canvas) and "#" not in page.canvas
    keeps_id = is_address and size == (page.width, page.height)
    return Canvas(page.canvas if keeps_id else f"{folder}canvas/{page.leaf}", *size)


def label_of(page: Page) -> str:
    if page.printed_number:
        return f"p. {page.printed_number}"
    return page.canvas_label or f"leaf {page.leaf}"


def poem_ranges(book: Book, canvases: Mapping[int, Canvas]) -> list[Range]:
    """The poems, as far as they are on those canvases, which are given by their pages' ids."""
    parts = PoemPart.objects.filter(poem__book=book).select_related("poem", "page").order_by("poem__number", "pk")
    shown = (part for part in parts.iterator() if part.page_id in canvases)
    ranges = []
    for poem, its_parts in groupby(shown, attrgetter("poem")):
        boxes = [(canvases[part.page_id], _box_of(part, canvases[part.page_id])) for part in its_parts]
        ranges.append(Range(str(poem), boxes, poem.author))
    return ranges


def _box_of(part: PoemPart, canvas: Canvas) -> Box:
    lines = lines_of(part.page.with_layout().scaled_to(canvas.width, canvas.height))
    numbers = {*part.title_lines, *part.lines, *part.author_lines}
    boxes = [lines.boxes[number].tolist() for number, text in enumerate(lines.texts) if text and number in numbers]
    return enclosing(boxes) if boxes else (0, 0, canvas.width, canvas.height)
