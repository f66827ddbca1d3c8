"""A book's leaves, as they are read from its files of text and images."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, TypeVar

from formats import images
from formats.books.files import SourceFile
from formats.books.grouping import BookFiles
from formats.errors import FormatError, errors_naming
from formats.geometry import orientations_differ
from formats.lines import PageLines, lines_of
from formats.messages import first_few
from formats.ocr import DJVU, PDF, PLAIN, djvu, plain
from formats.page import PageText

MAX_PAGES = 100_000

Text = TypeVar("Text", PageText, PageLines)


@dataclass(frozen=True)
class Frame:
    """One picture in an image file, or one page of a PDF."""

    file: SourceFile
    index: int = 0


@dataclass
class Leaf(Generic[Text]):
    name: str  # of the page's own file, where it has one
    text: Text | None = None
    frame: Frame | None = None
    number: int = 0
    printed_number: str = ""


def check_length(pages: int) -> None:
    if pages > MAX_PAGES:
        raise FormatError(f"it has more than the limit of {MAX_PAGES:,} pages")


def read_leaves(book: BookFiles, file: SourceFile, lines_only: bool) -> list[Leaf]:
    with errors_naming(file.shown):
        if file.damage or not file.format:
            raise file.damage or FormatError("its format is unknown")
        read = file.format.read
        if file.format is PLAIN and not book.whole:
            read = plain.read_one_page
        elif file.format is PLAIN and book.keeps_boilerplate:
            read = plain.read_with_boilerplate
        pages: Iterable = read(file.path)
        if lines_only:
            pages = djvu.read_lines(file.path) if file.format is DJVU else map(lines_of, pages)
        leaves: list[Leaf] = []
        for index, page in enumerate(pages):
            check_length(index + 1)
            leaf = Leaf("" if book.whole else file.stem, page, Frame(file, index) if file.format is PDF else None)
            leaf.printed_number = "" if lines_only else page.printed_number
            leaves.append(leaf)
        if not leaves:
            raise FormatError(f"it holds no {file.format.name} pages")
        return leaves


@contextmanager
def refusing_whole_book() -> Iterator[None]:
    """Explain that an unreadable image stops its whole book, which would otherwise lack a page or a scan."""
    try:
        yield
    except FormatError as error:
        raise FormatError(f"{error.cause}, so its whole book was refused; replace this image or remove it") from error


def frames_of(file: SourceFile) -> list[Frame]:
    with errors_naming(file.shown), refusing_whole_book():
        return [Frame(file, index) for index in images.page_frames(file.path)]


def notes_on_scans(leaves: list[Leaf], scans: list[SourceFile]) -> Iterator[str]:
    paired = {leaf.frame.file for leaf in leaves if leaf.frame}
    if spare := [image.place.name for image in scans if image not in paired]:
        yield f"these images belong to none of its pages: {first_few(spare)}"
    without_image = [_page_name(leaf) for leaf in leaves if not leaf.frame]
    if paired and without_image:
        yield f"these pages have no image: {first_few(without_image)}"
    if turned := [_page_name(leaf) for leaf in leaves if _scan_is_turned(leaf)]:
        names = first_few(turned)
        yield f"word boxes will not fit these pages, whose scans are turned or cut unlike their OCR: {names}"


def _page_name(leaf: Leaf) -> str:
    return leaf.name or f"leaf {leaf.number}"


def _scan_is_turned(leaf: Leaf) -> bool:
    if not isinstance(leaf.text, PageText) or not leaf.text.text or not leaf.frame or leaf.frame.file.format is PDF:
        return False
    path = leaf.frame.file.path
    index = leaf.frame.index
    try:
        turned = orientations_differ(leaf.text, images.size_of(path, index))
        return turned and images.orientation_of(path, index) not in images.QUARTER_TURNS
    except FormatError:
        return False  # reported when the scan is read


def try_numbers(leaves: list[Leaf], numbers: Sequence[int | None], in_order: bool = True) -> bool:
    """Give the leaves these numbers, if there is a different one for each. Returns whether it did."""
    known = [number for number in numbers if number is not None]
    one_for_each = len(set(known)) == len(numbers) == len(leaves)
    if not one_for_each or (in_order and known != sorted(known)):
        return False
    for leaf, number in zip(leaves, known, strict=True):
        leaf.number = number
    return True
