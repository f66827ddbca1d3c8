"""Putting a book's pages in order, each with its text, its image and its leaf number."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, TypeVar

from natsort import natsorted

from formats import images
from formats.books.files import SourceFile
from formats.books.grouping import BookFiles
from formats.errors import FormatError, errors_naming
from formats.file_names import bare_name, last_number, name_shape
from formats.geometry import lies_across
from formats.lines import PageLines, lines_of
from formats.messages import counted, first_few
from formats.metadata import read_scandata
from formats.notes import book_notes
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


def arrange_leaves(book: BookFiles, lines_only: bool = False) -> list[Leaf]:
    """Adds to the book's notes whatever it leaves out."""
    leaves = [leaf for file in book.ocr for leaf in _read_text(file, book.whole, lines_only)]
    scans = _without_damaged_strays(book, leaves)
    frames = [Frame(file, index) for file in scans for index in _frames(file)]
    shown: dict[int, bool] = {}
    if book.scandata:
        with errors_naming(book.scandata.shown):
            shown = read_scandata(book.scandata.path)

    with errors_naming(book.shown):
        _check_length(max(len(leaves), len(frames)))
        if book.whole and leaves:
            true_leaves = _number_as_stated(leaves) or _number_by_scandata(leaves, shown)
            if not true_leaves:
                _number(leaves, range(1, len(leaves) + 1))
            _pair_whole_book(leaves, frames, book.identifier, true_leaves)
        else:
            leaves += [Leaf(frame.file.stem, frame=frame) for frame in _pair_page_files(leaves, frames)]
            leaves = natsorted(leaves, key=lambda leaf: leaf.name.casefold())
            true_leaves = _number_by_scandata(leaves, shown)
            if not true_leaves and not _number(leaves, [last_number(leaf.name) for leaf in leaves]):
                _number(leaves, range(1, len(leaves) + 1))

    if shown and not true_leaves:
        listed = "1 leaf" if len(shown) == 1 else f"{len(shown):,} leaves"
        book.notes.append(f"its scandata was not used, since it lists {listed} for {counted(len(leaves), 'page')}")
    elif hidden := [str(leaf.number) for leaf in leaves if not shown.get(leaf.number, True)]:
        book.notes.append(f"its scandata hides these leaves, so they were left out: {first_few(hidden)}")
        leaves = [leaf for leaf in leaves if shown.get(leaf.number, True)]
    book.notes += _notes_on_scans(leaves, scans)
    book.notes += book_notes((leaf.number, leaf.text.notes) for leaf in leaves if leaf.text)
    if not leaves:
        raise FormatError("it has no pages", file=book.shown)
    return leaves


def _check_length(pages: int) -> None:
    if pages > MAX_PAGES:
        raise FormatError(f"it has more than the limit of {MAX_PAGES:,} pages")


def _read_text(file: SourceFile, whole: bool, lines_only: bool) -> list[Leaf]:
    with errors_naming(file.shown):
        if file.damage or not file.format:
            raise file.damage or FormatError("its format is unknown")
        read = plain.read_one_page if file.format is PLAIN and not whole else file.format.read
        pages: Iterable = read(file.path)
        if lines_only:
            pages = djvu.read_lines(file.path) if file.format is DJVU else map(lines_of, pages)
        leaves: list[Leaf] = []
        for index, page in enumerate(pages):
            _check_length(index + 1)
            leaves.append(Leaf("" if whole else file.stem, page, Frame(file, index) if file.format is PDF else None))
        if not leaves:
            raise FormatError(f"it holds no {file.format.name} pages")
        return leaves


@contextmanager
def refusing_the_book() -> Iterator[None]:
    """For reading a page's image: without it, the book would lack a page or a scan."""
    try:
        yield
    except FormatError as error:
        raise FormatError(f"{error.cause}, so its whole book was refused; replace this image or remove it") from error


def _frames(file: SourceFile) -> list[int]:
    with errors_naming(file.shown), refusing_the_book():
        return images.page_frames(file.path)


def _without_damaged_strays(book: BookFiles, leaves: list[Leaf]) -> list[SourceFile]:
    """A stray is an image that is named like no other file of the book, and that no OCR names."""
    shapes = Counter(name_shape(file.stem) for file in (*book.ocr, *book.images))
    named = set(map(_named_image, leaves))
    kept = []
    notes = []
    for image in book.images:
        try:
            if shapes[name_shape(image.stem)] == 1 and image.stem.casefold() not in named:
                with errors_naming(image.shown):
                    images.check(image.path)
            kept.append(image)
        except FormatError as error:
            notes.append(f"{image.place.name} is not named like its pages, and was left out: {error.cause}")
    if not kept and not leaves:
        return book.images  # they are all that it has, so it is refused for them
    book.notes += notes
    return kept


def _notes_on_scans(leaves: list[Leaf], scans: list[SourceFile]) -> Iterator[str]:
    paired = {leaf.frame.file for leaf in leaves if leaf.frame}
    if spare := [image.place.name for image in scans if image not in paired]:
        yield f"these images belong to none of its pages: {first_few(spare)}"
    if paired and (bare := [_shown(leaf) for leaf in leaves if not leaf.frame]):
        yield f"these pages have no image: {first_few(bare)}"
    if across := [_shown(leaf) for leaf in leaves if _scan_lies_across(leaf)]:
        names = first_few(across)
        yield f"word boxes will not fit these pages, whose scans are turned or cut unlike their OCR: {names}"


def _shown(leaf: Leaf) -> str:
    return leaf.name or f"leaf {leaf.number}"


def _scan_lies_across(leaf: Leaf) -> bool:
    if not isinstance(leaf.text, PageText) or not leaf.text.text or not leaf.frame or leaf.frame.file.format is PDF:
        return False
    path, index = leaf.frame.file.path, leaf.frame.index
    try:
        across = lies_across(leaf.text, images.size_of(path, index))
        return across and images.orientation_of(path, index) not in images.QUARTER_TURNS
    except FormatError:
        return False  # reported when the scan is read


def _named_image(leaf: Leaf) -> str:
    return bare_name(leaf.text.image_name).casefold() if leaf.text else ""


def _number(leaves: list[Leaf], numbers: Sequence[int | None], in_order: bool = True) -> bool:
    """Use the numbers if they give each page its own."""
    known = [number for number in numbers if number is not None]
    if not len(set(known)) == len(numbers) == len(leaves) or (in_order and any(a > b for a, b in pairwise(known))):
        return False
    for leaf, number in zip(leaves, known, strict=True):
        leaf.number = number
    return True


def _number_as_stated(leaves: list[Leaf]) -> bool:
    stated = [leaf.text.leaf if leaf.text else None for leaf in leaves]
    return _number(leaves, stated, in_order=False) or _number(leaves, [last_number(_named_image(x)) for x in leaves])


def _number_by_scandata(leaves: list[Leaf], shown: dict[int, bool]) -> bool:
    """The files may have all the leaves that were photographed, or only those that are shown."""
    return _number(leaves, list(shown)) or _number(leaves, [number for number in shown if shown[number]])


def _pair_by(
    leaves: list[Leaf],
    frames: list[Frame],
    leaf_key: Callable[[Leaf], Hashable],
    frame_key: Callable[[Frame], Hashable],
) -> tuple[list[Leaf], list[Frame]]:
    """Pair where exactly one leaf and one image share a key; returns those still single."""
    leaf_counts, frame_counts = Counter(map(leaf_key, leaves)), Counter(map(frame_key, frames))
    unique = {frame_key(frame): frame for frame in frames if frame_counts[frame_key(frame)] == 1}
    single, taken = [], set()
    for leaf in leaves:
        key = leaf_key(leaf)
        if key is not None and leaf_counts[key] == 1 and key in unique:
            leaf.frame = unique[key]
            taken.add(key)
        else:
            single.append(leaf)
    return single, [frame for frame in frames if frame_key(frame) not in taken]


def _frame_name(frame: Frame) -> str:
    return frame.file.stem.casefold()


def _frame_number(frame: Frame) -> int | None:
    return last_number(frame.file.stem)


def _pair_unlike_names(leaves: list[Leaf], frames: list[Frame], number: Callable[[Leaf], int | None]) -> list[Frame]:
    """By number where one side's numbers are all among the other's, else in order. Returns the images left."""
    ours, theirs = set(map(number, leaves)), set(map(_frame_number, frames))
    distinct = None not in ours | theirs and (len(ours), len(theirs)) == (len(leaves), len(frames))
    if distinct and (ours <= theirs or theirs <= ours):
        return _pair_by(leaves, frames, number, _frame_number)[1]
    if len(leaves) != len(frames):
        raise FormatError(
            f"it has {counted(len(leaves), 'page')} for {counted(len(frames), 'image')}, "
            "and no names or numbers that pair them"
        )
    for leaf, frame in zip(leaves, frames, strict=True):
        leaf.frame = frame
    return []


def _pair_page_files(leaves: list[Leaf], frames: list[Frame]) -> list[Frame]:
    """Returns the images that have no text."""
    single, spare = _pair_by(leaves, frames, lambda leaf: leaf.name.casefold(), _frame_name)
    single, spare = _pair_by(single, spare, _named_image, _frame_name)
    alike = {name_shape(leaf.name) for leaf in leaves} & {name_shape(frame.file.stem) for frame in frames}
    if not single or not spare or len(single) < len(leaves) or alike:
        return spare  # names do pair here, so what is left over has no partner
    return _pair_unlike_names(leaves, frames, lambda leaf: last_number(leaf.name))


def _pair_whole_book(leaves: list[Leaf], frames: list[Frame], identifier: str, true_leaves: bool) -> None:
    if len(_pair_by(leaves, frames, _named_image, _frame_name)[1]) < len(frames):
        return
    if len(frames) != len(leaves):
        frames = [frame for frame in frames if _frame_number(frame) is not None and frame.file.stem != identifier]
    bear_its_name = all(identifier.casefold() in str(frame.file.place).casefold() for frame in frames)
    if frames and (2 * len(frames) > len(leaves) or (bear_its_name and len(frames) > 1)):  # else a cover, or strays
        _pair_unlike_names(leaves, frames, lambda leaf: leaf.number if true_leaves else None)
