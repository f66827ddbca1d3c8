"""Putting a book's pages in order, each with its text, its image and its leaf number."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import zip_longest
from typing import Generic, TypeVar

from more_itertools import map_reduce
from natsort import natsorted

from formats import images
from formats.books.archive_numbers import stated_numbers
from formats.books.files import SourceFile
from formats.books.grouping import BookFiles
from formats.books.mets_volumes import MetsPage, Volume, in_order_of_file
from formats.errors import FormatError, errors_naming
from formats.file_names import bare_name, last_number, name_shape
from formats.geometry import orientations_differ
from formats.lines import PageLines, lines_of
from formats.messages import counted, first_few
from formats.metadata import read_scandata
from formats.notes import book_notes
from formats.ocr import DJVU, PDF, PLAIN, TEI, djvu, plain
from formats.page import PageText

MAX_PAGES = 100_000

Text = TypeVar("Text", PageText, PageLines)
Part = TypeVar("Part")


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


def arrange_leaves(book: BookFiles, lines_only: bool = False) -> list[Leaf]:
    """The book's leaves, in order. Whatever is left out is added to the book's notes."""
    leaves = _as_listed(book, book.volume, lines_only) if book.volume else _by_names(book, lines_only)
    book.notes += book_notes((leaf.number, leaf.text.notes) for leaf in leaves if leaf.text)
    if not leaves:
        raise FormatError("it has no pages", file=book.shown)
    return leaves


def _as_listed(book: BookFiles, volume: Volume, lines_only: bool) -> list[Leaf]:
    with errors_naming(book.shown):
        if volume.damage:
            raise volume.damage
        _check_length(len(volume.pages))
        texts = _shared_out(volume.pages, lambda page: page.text, lambda file: _read_text(book, file, lines_only))
        frames = _shared_out(volume.pages, lambda page: page.image, _frames_of)
    leaves: list[Leaf] = []
    for page, its_texts, its_frames in zip(volume.pages, texts, frames, strict=True):
        pairs = list(zip_longest(its_texts, its_frames)) or [(None, None)]  # a page that was never read is blank
        for place, (text, frame) in enumerate(pairs):
            leaf = text or Leaf(frame.file.stem if frame else "")
            leaf.frame = frame or leaf.frame
            leaf.printed_number = "" if place else page.listed.printed_number
            leaves.append(leaf)
    if not _try_numbers(leaves, [last_number(leaf.name) for leaf in leaves]):
        _try_numbers(leaves, range(1, len(leaves) + 1))
    book.notes += _notes_on_scans(leaves, book.images)
    return leaves


def _shared_out(
    pages: list[MetsPage], file_of: Callable[[MetsPage], SourceFile | None], read: Callable[[SourceFile], list[Part]]
) -> list[list[Part]]:
    """What each page has of its file. Pages that share a file take its own pages in turn."""
    shares: list[list[Part]] = [[] for _ in pages]
    for file, places in map_reduce(range(len(pages)), lambda place: file_of(pages[place])).items():
        parts = read(file) if file else []
        if len(places) == 1:
            shares[places[0]] = parts
        elif file and len(parts) != len(places):
            raise FormatError(
                f"{len(places):,} of its pages share the file {file.place.name}, which has {len(parts):,}"
            )
        elif file:
            for place, part in zip(in_order_of_file(file, pages, places), parts, strict=True):
                shares[place] = [part]
    return shares


def _by_names(book: BookFiles, lines_only: bool) -> list[Leaf]:
    leaves = [leaf for file in book.ocr for leaf in _read_text(book, file, lines_only)]
    scans = _usable_images(book, leaves)
    frames = [frame for file in scans for frame in _frames_of(file)]
    shown: dict[int, bool] = {}  # by leaf number: whether the scandata shows it as a page
    if book.scandata:
        with errors_naming(book.scandata.shown):
            shown = read_scandata(book.scandata.path)

    with errors_naming(book.shown):
        _check_length(max(len(leaves), len(frames)))
        if book.whole and leaves:
            has_true_numbers = _number_as_stated(leaves) or _number_by_scandata(leaves, shown)
            if not has_true_numbers:
                _try_numbers(leaves, range(1, len(leaves) + 1))
            if book.ocr[0].format is TEI:  # other images beside it are as likely to be its illustrations
                _pair_by(leaves, frames, _named_image, _frame_name)
            else:
                _pair_whole_book(leaves, frames, book.identifier, has_true_numbers)
        else:
            leaves += [Leaf(frame.file.stem, frame=frame) for frame in _pair_page_files(leaves, frames)]
            leaves = natsorted(leaves, key=lambda leaf: leaf.name.casefold())
            has_true_numbers = _number_by_scandata(leaves, shown)
            if not has_true_numbers and not _try_numbers(leaves, [last_number(leaf.name) for leaf in leaves]):
                _try_numbers(leaves, range(1, len(leaves) + 1))

    if shown and not has_true_numbers:
        listed = "1 leaf" if len(shown) == 1 else f"{len(shown):,} leaves"
        book.notes.append(f"its scandata was not used, since it lists {listed} for {counted(len(leaves), 'page')}")
    elif hidden := [str(leaf.number) for leaf in leaves if not shown.get(leaf.number, True)]:
        book.notes.append(f"its scandata hides these leaves, so they were left out: {first_few(hidden)}")
        leaves = [leaf for leaf in leaves if shown.get(leaf.number, True)]
    stated = stated_numbers(book, [leaf.number for leaf in leaves], has_true_numbers)
    for leaf, printed_number in zip(leaves, stated, strict=True):
        leaf.printed_number = printed_number or leaf.printed_number
    book.notes += _notes_on_scans(leaves, scans)
    return leaves


def _check_length(pages: int) -> None:
    if pages > MAX_PAGES:
        raise FormatError(f"it has more than the limit of {MAX_PAGES:,} pages")


def _read_text(book: BookFiles, file: SourceFile, lines_only: bool) -> list[Leaf]:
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
            _check_length(index + 1)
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


def _frames_of(file: SourceFile) -> list[Frame]:
    with errors_naming(file.shown), refusing_whole_book():
        return [Frame(file, index) for index in images.page_frames(file.path)]


def _usable_images(book: BookFiles, leaves: list[Leaf]) -> list[SourceFile]:
    """The book's images, without any damaged one that is not a page.

    An image is not a page if it is named like no other file of the book, and no OCR mentions it.
    """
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
        return book.images  # the book has nothing else, so reading them will refuse it
    book.notes += notes
    return kept


def _notes_on_scans(leaves: list[Leaf], scans: list[SourceFile]) -> Iterator[str]:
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


def _named_image(leaf: Leaf) -> str:
    return bare_name(leaf.text.image_name).casefold() if leaf.text else ""


def _try_numbers(leaves: list[Leaf], numbers: Sequence[int | None], in_order: bool = True) -> bool:
    """Give the leaves these numbers, if there is a different one for each. Returns whether it did."""
    known = [number for number in numbers if number is not None]
    one_for_each = len(set(known)) == len(numbers) == len(leaves)
    if not one_for_each or (in_order and known != sorted(known)):
        return False
    for leaf, number in zip(leaves, known, strict=True):
        leaf.number = number
    return True


def _number_as_stated(leaves: list[Leaf]) -> bool:
    stated = [leaf.text.leaf if leaf.text else None for leaf in leaves]
    if _try_numbers(leaves, stated, in_order=False):
        return True
    return _try_numbers(leaves, [last_number(_named_image(leaf)) for leaf in leaves])


def _number_by_scandata(leaves: list[Leaf], shown: dict[int, bool]) -> bool:
    """The files may have all the leaves that were photographed, or only those that are shown."""
    return _try_numbers(leaves, list(shown)) or _try_numbers(leaves, [number for number in shown if shown[number]])


def _pair_by(
    leaves: list[Leaf],
    frames: list[Frame],
    leaf_key: Callable[[Leaf], Hashable],
    frame_key: Callable[[Frame], Hashable],
) -> tuple[list[Leaf], list[Frame]]:
    """Pair a leaf with an image where they alone share a key. Returns the leaves and images left unpaired."""
    leaf_counts = Counter(map(leaf_key, leaves))
    frame_counts = Counter(map(frame_key, frames))
    unique = {frame_key(frame): frame for frame in frames if frame_counts[frame_key(frame)] == 1}
    unpaired = []
    taken = set()
    for leaf in leaves:
        key = leaf_key(leaf)
        if key is not None and leaf_counts[key] == 1 and key in unique:
            leaf.frame = unique[key]
            taken.add(key)
        else:
            unpaired.append(leaf)
    return unpaired, [frame for frame in frames if frame_key(frame) not in taken]


def _frame_name(frame: Frame) -> str:
    return frame.file.stem.casefold()


def _frame_number(frame: Frame) -> int | None:
    return last_number(frame.file.stem)


def _pair_by_number_or_order(
    leaves: list[Leaf], frames: list[Frame], number: Callable[[Leaf], int | None]
) -> list[Frame]:
    """Pair by number if one side's numbers are all among the other's, else in order. Returns the spare images."""
    ours = set(map(number, leaves))
    theirs = set(map(_frame_number, frames))
    distinct = None not in ours | theirs and (len(ours), len(theirs)) == (len(leaves), len(frames))
    if distinct and (ours <= theirs or theirs <= ours):
        _, spare = _pair_by(leaves, frames, number, _frame_number)
        return spare
    if len(leaves) != len(frames):
        raise FormatError(
            f"it has {counted(len(leaves), 'page')} for {counted(len(frames), 'image')}, "
            "and no names or numbers that pair them"
        )
    for leaf, frame in zip(leaves, frames, strict=True):
        leaf.frame = frame
    return []


def _pair_page_files(leaves: list[Leaf], frames: list[Frame]) -> list[Frame]:
    """Pair the text and the image of pages that each have their own files. Returns the images with no text."""
    unpaired, spare = _pair_by(leaves, frames, lambda leaf: leaf.name.casefold(), _frame_name)
    unpaired, spare = _pair_by(unpaired, spare, _named_image, _frame_name)
    alike = {name_shape(leaf.name) for leaf in leaves} & {name_shape(frame.file.stem) for frame in frames}
    if not unpaired or not spare or len(unpaired) < len(leaves) or alike:
        return spare  # names do pair here, so what is left over has no partner
    return _pair_by_number_or_order(leaves, frames, lambda leaf: last_number(leaf.name))


def _pair_whole_book(leaves: list[Leaf], frames: list[Frame], identifier: str, has_true_numbers: bool) -> None:
    _, spare = _pair_by(leaves, frames, _named_image, _frame_name)
    if len(spare) < len(frames):  # the OCR names its images
        return
    if len(frames) != len(leaves):
        frames = [frame for frame in frames if _frame_number(frame) is not None and frame.file.stem != identifier]
    named_after_book = all(identifier.casefold() in str(frame.file.place).casefold() for frame in frames)
    # A few images that are not named after the book are a cover or illustrations, not its scans.
    if frames and (2 * len(frames) > len(leaves) or (named_after_book and len(frames) > 1)):
        _pair_by_number_or_order(leaves, frames, lambda leaf: leaf.number if has_true_numbers else None)
