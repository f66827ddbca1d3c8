"""Putting a book's pages in order, each with its text, its image and its leaf number."""

from collections import Counter
from collections.abc import Callable, Hashable

from natsort import natsorted

from formats import images
from formats.books.archive_numbers import stated_numbers
from formats.books.files import SourceFile
from formats.books.grouping import BookFiles
from formats.books.leaves import Frame, Leaf, check_length, frames_of, notes_on_scans, read_leaves, try_numbers
from formats.books.mets_order import listed_leaves
from formats.errors import FormatError, errors_naming
from formats.file_names import bare_name, last_number, name_shape
from formats.messages import counted, first_few
from formats.metadata import read_scandata
from formats.notes import book_notes
from formats.ocr import TEI


def arrange_leaves(book: BookFiles, lines_only: bool = False) -> list[Leaf]:
    """The book's leaves, in order. Whatever is left out is added to the book's notes."""
    leaves = listed_leaves(book, book.volume, lines_only) if book.volume else _by_names(book, lines_only)
    book.notes += book_notes((leaf.number, leaf.text.notes) for leaf in leaves if leaf.text)
    if not leaves:
        raise FormatError("it has no pages", file=book.shown)
    return leaves


def _by_names(book: BookFiles, lines_only: bool) -> list[Leaf]:
    leaves = [leaf for file in book.ocr for leaf in read_leaves(book, file, lines_only)]
    scans = _usable_images(book, leaves)
    frames = [frame for file in scans for frame in frames_of(file)]
    shown: dict[int, bool] = {}  # by leaf number: whether the scandata shows it as a page
    if book.scandata:
        with errors_naming(book.scandata.shown):
            shown = read_scandata(book.scandata.path)

    with errors_naming(book.shown):
        check_length(max(len(leaves), len(frames)))
        if book.whole and leaves:
            has_true_numbers = _number_as_stated(leaves) or _number_by_scandata(leaves, shown)
            if not has_true_numbers:
                try_numbers(leaves, range(1, len(leaves) + 1))
            if book.ocr[0].format is TEI:  # other images beside it are as likely to be its illustrations
                _pair_by(leaves, frames, _named_image, _frame_name)
            else:
                _pair_whole_book(leaves, frames, book.identifier, has_true_numbers)
        else:
            leaves += [Leaf(frame.file.stem, frame=frame) for frame in _pair_page_files(leaves, frames)]
            leaves = natsorted(leaves, key=lambda leaf: leaf.name.casefold())
            has_true_numbers = _number_by_scandata(leaves, shown)
            if not has_true_numbers and not try_numbers(leaves, [last_number(leaf.name) for leaf in leaves]):
                try_numbers(leaves, range(1, len(leaves) + 1))

    if shown and not has_true_numbers:
        listed = "1 leaf" if len(shown) == 1 else f"{len(shown):,} leaves"
        book.notes.append(f"its scandata was not used, since it lists {listed} for {counted(len(leaves), 'page')}")
    elif hidden := [str(leaf.number) for leaf in leaves if not shown.get(leaf.number, True)]:
        book.notes.append(f"its scandata hides these leaves, so they were left out: {first_few(hidden)}")
        leaves = [leaf for leaf in leaves if shown.get(leaf.number, True)]
    stated = stated_numbers(book, [leaf.number for leaf in leaves], has_true_numbers)
    for leaf, printed_number in zip(leaves, stated, strict=True):
        leaf.printed_number = printed_number or leaf.printed_number
    book.notes += notes_on_scans(leaves, scans)
    return leaves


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


def _named_image(leaf: Leaf) -> str:
    return bare_name(leaf.text.image_name).casefold() if leaf.text else ""


def _number_as_stated(leaves: list[Leaf]) -> bool:
    stated = [leaf.text.leaf if leaf.text else None for leaf in leaves]
    if try_numbers(leaves, stated, in_order=False):
        return True
    return try_numbers(leaves, [last_number(_named_image(leaf)) for leaf in leaves])


def _number_by_scandata(leaves: list[Leaf], shown: dict[int, bool]) -> bool:
    """The files may have all the leaves that were photographed, or only those that are shown."""
    return try_numbers(leaves, list(shown)) or try_numbers(leaves, [number for number in shown if shown[number]])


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
