"""Deciding which files make one book.

A METS says so itself. A file that holds a whole book is a book, together with the scans that have its name. The files
of single pages in one folder are a book too. Loose pages, which came without a folder, are sorted into books by name.
"""

import filecmp
import hashlib
import os
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePath

from more_itertools import map_reduce
from natsort import natsorted

from formats import images
from formats.books.extra_files import TEXT_PAGE_BYTES, extra_texts_in_folder, notes_beside_books
from formats.books.files import Inventory, Kind, Reason, SourceFile, printable
from formats.books.folders import Folder, join_folders, without_kind_words
from formats.books.mets_volumes import Volume, volumes_among
from formats.books.series import series_name, split_by_series
from formats.errors import FormatError
from formats.file_names import name_shape, without_page_number
from formats.messages import first_few
from formats.ocr import DJVU, EPUB, FORMATS, PDF, PLAIN, TEI
from formats.ocr.gutenberg import has_boilerplate

_ARCHIVE_BOOK_FILE = re.compile(r".*_(djvu\.(xml|txt)|abbyy\.gz|c?hocr\.html(\.gz)?)", re.IGNORECASE)
_NAMED_AS_PAGE = re.compile(r"(^|(?<![a-z])(p|pg|page|leaf)[-_. ]?)[0-9]+$|(?<![0-9])0[0-9]{2,}$", re.IGNORECASE)
_HATHITRUST_PAGE = re.compile(r"(^|_)0000[0-9]{4}$")
_BOOK_FORMATS = (DJVU, PDF, PLAIN)  # even one page in these is a book, unless its name or its scan says otherwise
_SECOND_PDF = re.compile(r"_(bw|text)$")
_IMAGE_PREFERENCE = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".jp2")
_NEWSPAPER_PAGE_BYTES = 200_000
_WHY_UNUSED = {Kind.SCANDATA: Reason.NO_BOOK, Kind.PAGE_NUMBERS: Reason.NO_BOOK, Kind.METS: Reason.NO_PAGES}


@dataclass
class BookFiles:
    identifier: str
    shown: str  # its name in messages
    whole: bool  # true if one file holds all its pages, false if each page has a file
    ocr: list[SourceFile] = field(default_factory=list)
    images: list[SourceFile] = field(default_factory=list)
    meta: SourceFile | None = None
    scandata: SourceFile | None = None
    number_files: list[SourceFile] = field(default_factory=list)  # those that may state its printed page numbers
    volume: Volume | None = None  # if a METS lists its pages
    keeps_boilerplate: bool = False  # Project Gutenberg's, in plain text
    other_forms: list[SourceFile] = field(default_factory=list)  # the same pages in other formats; not read
    notes: list[str] = field(default_factory=list)  # whatever was left out, or assumed

    @property
    def sources(self) -> list[SourceFile]:
        listings = self.volume.mets if self.volume else []
        return [*self.ocr, *self.images, *filter(None, [self.scandata]), *listings]


def books_of(inventory: Inventory, unnamed_folder: PurePath | None = None) -> list[BookFiles]:
    """The inventory's books. Text, scans and scandata that belong to none are added to its `passed_over`."""
    books = group_into_books(inventory.files, unnamed_folder)
    taken = {file for book in books for file in (*book.sources, *book.number_files, *book.other_forms)}
    for file in inventory.files:
        if file not in taken and file.kind not in (Kind.TABLE, Kind.META):
            inventory.passed_over[file.shown] = _WHY_UNUSED.get(file.kind, Reason.BESIDE_A_BOOK)
    return books


def group_into_books(files: list[SourceFile], unnamed_folder: PurePath | None = None) -> list[BookFiles]:
    """The books that the files make. No book is named after `unnamed_folder`, such as an upload's folder."""
    notes = notes_beside_books(files)
    wanted = [file for file in files if file.kind is not Kind.TABLE and file not in notes]
    ordered = natsorted(wanted, key=lambda file: str(file.place))
    volumes = volumes_among(ordered)
    claimed = {file for volume in volumes for file in volume.claimed}
    listed = _books_of_volumes(volumes, unnamed_folder)
    others = _books_by_names(
        [file for file in ordered if file not in claimed and file.kind is not Kind.METS], unnamed_folder
    )
    books = listed + _without_leftovers(others, listed)
    _make_identifiers_distinct(books)
    return books


def _books_of_volumes(volumes: list[Volume], unnamed_folder: PurePath | None) -> list[BookFiles]:
    """Each is named as it would be without its METS, unless it shares its folder with another."""
    folder_names = [_folder_name(volume, unnamed_folder) for volume in volumes]
    homes = Counter((name, volume.mets[0].place.parent) for name, volume in zip(folder_names, volumes, strict=True))
    books = []
    for folder_name, volume in zip(folder_names, volumes, strict=True):
        mets = volume.mets[0]
        texts = volume.files(Kind.OCR)
        scans = volume.files(Kind.IMAGE)
        name = folder_name
        if not name or homes[name, mets.place.parent] > 1:
            name = mets.stem if mets.stem.casefold() != "mets" else volume.name or _digest_name([*texts, *scans])
        book = BookFiles(name, mets.shown, whole=False, ocr=texts, images=scans, volume=volume)
        book.other_forms += volume.other_forms
        book.notes += volume.notes
        books.append(book)
    return natsorted(books, key=lambda book: book.shown)


def _folder_name(volume: Volume, unnamed_folder: PurePath | None) -> str:
    files = [*volume.files(Kind.OCR), *volume.files(Kind.IMAGE)] or volume.mets
    return Folder(files[0].place.parent, files).name(unnamed_folder)


def _without_leftovers(books: list[BookFiles], listed: list[BookFiles]) -> list[BookFiles]:
    """Files that a METS does not list make no second book if they have its book's name, or are named like its pages."""
    by_name = {(book.sources[-1].place.parent, book.identifier.casefold()): book for book in listed}
    by_run = {_run_of(file): book for book in listed for file in (*book.ocr, *book.images)}
    kept = []
    for book in books:
        first = book.sources[0]
        namesakes = (by_name.get((folder, book.identifier.casefold())) for folder in first.place.parents)
        owner = next(filter(None, namesakes), by_run.get(_run_of(first)))
        if owner:
            owner.other_forms += [*book.sources, *book.other_forms]
            names = first_few([file.place.name for file in book.sources])
            owner.notes.append(f"its METS does not list these files as pages, so they were left out: {names}")
        else:
            kept.append(book)
    return kept


def _run_of(file: SourceFile) -> tuple[PurePath, str]:
    return file.place.parent, name_shape(file.stem)


def _books_by_names(ordered: list[SourceFile], unnamed_folder: PurePath | None) -> list[BookFiles]:
    books: list[BookFiles] = []
    by_scan_folder: dict[PurePath, BookFiles] = {}
    for folder in sorted(join_folders(ordered), key=lambda folder: Kind.OCR not in folder.kinds):
        if folder.kinds == {Kind.IMAGE} and folder.home in by_scan_folder:
            owner = by_scan_folder[folder.home]
            owner.images += _best_of_each_stem(folder, Kind.IMAGE)
            _note_other_forms([owner], folder.files)
            continue
        found = _books_in(folder, folder.name(unnamed_folder))
        books += found
        for book in filter(_takes_scans, found):
            by_scan_folder[folder.home / without_kind_words(book.identifier).casefold()] = book
    return books


def _takes_scans(book: BookFiles) -> bool:
    return book.whole and bool(book.ocr) and book.ocr[0].format not in (PLAIN, EPUB)


def _books_in(folder: Folder, name: str) -> list[BookFiles]:
    ocr = _best_of_each_stem(folder, Kind.OCR)
    scans = _best_of_each_stem(folder, Kind.IMAGE)
    pages = _single_pages(ocr, {scan.stem.casefold() for scan in scans})
    whole_books = [file for file in ocr if file not in pages]
    is_loose = not name or all(file.root == file.place for file in folder.files)  # uploaded or named one by one
    extra_texts = [] if is_loose else extra_texts_in_folder(name, whole_books, [*pages, *scans])
    books = [
        BookFiles(file.stem, file.shown, whole=True, ocr=[file]) for file in whole_books if file not in extra_texts
    ]
    scans = _give_books_their_scans(books, scans, alone=len(books) == 1 and not pages)
    for scan in [scan for scan in scans if _has_many_frames(scan)]:
        books.append(BookFiles(scan.stem, scan.shown, whole=True, images=[scan]))
        scans.remove(scan)
    if page_files := [*(file for file in ocr if file in pages), *scans]:
        series = split_by_series(page_files) if is_loose else [page_files]
        books += [_book_of_pages(name if len(series) == 1 else series_name(files), files) for files in series]
    _attach_sidecars(books, folder.files)
    _note_other_forms(books, folder.files)
    return books


def _content_name(file: SourceFile) -> str:
    """A name that is the same for one page or book in all of its formats."""
    return (_SECOND_PDF.sub("", file.stem) if file.format is PDF else file.stem).casefold()


def _best_of_each_stem(folder: Folder, kind: Kind) -> list[SourceFile]:
    def preference(file: SourceFile) -> tuple[int, int]:
        if kind is Kind.IMAGE:
            return _IMAGE_PREFERENCE.index(file.place.suffix.lower()), -file.path.stat().st_size
        rank = FORMATS.index(file.format) if file.format else 0
        return rank, len(file.stem)

    forms = map_reduce((file for file in folder.files if file.kind is kind), _content_name)
    return [min(same, key=preference) for same in forms.values()]


def _single_pages(ocr: list[SourceFile], scan_stems: set[str]) -> set[SourceFile]:
    """The OCR files that are pages of the folder's book, rather than books."""
    runs = map_reduce(ocr, lambda file: (name_shape(file.stem), bool(_HATHITRUST_PAGE.search(file.stem))))
    pages: set[SourceFile] = set()
    for (_, named_by_hathitrust), run in runs.items():
        scanned = {file for file in run if file.stem.casefold() in scan_stems}
        are_surely_pages = len(scanned) > 1 or named_by_hathitrust
        size_limit = _NEWSPAPER_PAGE_BYTES if are_surely_pages else TEXT_PAGE_BYTES
        counts = {file: _pages_up_to_two(file, size_limit) for file in run}
        # A broken file among numbered pages counts as a page, so that its book fails rather than lacks a page.
        run_of_pages = len(run) > 1 and 1 in counts.values() and 2 not in counts.values()
        if run[0].format in _BOOK_FORMATS and not scanned:
            run_of_pages &= any(_NAMED_AS_PAGE.search(file.stem) for file in run)
        for file, count in counts.items():
            named_as_book = _ARCHIVE_BOOK_FILE.fullmatch(file.place.name)
            page_format = count == 1 and file.format not in _BOOK_FORMATS
            if count < 2 and (file in scanned or (not named_as_book and (run_of_pages or page_format))):
                pages.add(file)
    return pages


def _pages_up_to_two(file: SourceFile, text_page_bytes: int) -> int:
    """1 for a single page, 2 for more, and 0 for a broken file, which is reported when its book is read."""
    try:
        if file.damage or not file.format:
            return 0
        if file.format in (TEI, EPUB):
            return 2
        if file.format is PLAIN:
            is_short = file.path.stat().st_size <= text_page_bytes
            # pg158.txt is a book, though it is named like a page. The markers are ASCII in any encoding.
            return 1 if is_short and not has_boilerplate(file.path.read_text("latin-1")) else 2
        return len(list(islice(file.format.read(file.path), 2)))
    except (FormatError, OSError):
        return 0


def _has_many_frames(scan: SourceFile) -> bool:
    try:
        return len(images.page_frames(scan.path)) > 1
    except FormatError:
        return False  # reported when its book is read


def _give_books_their_scans(books: list[BookFiles], scans: list[SourceFile], alone: bool) -> list[SourceFile]:
    """Add each scan to the book that it is named after. Returns the scans that belong to no book."""
    by_name = {book.identifier.casefold(): book for book in books}
    taking_scans = {name: book for name, book in by_name.items() if _takes_scans(book)}
    only_book = books[0] if alone and books and books[0].ocr[0].format not in (PDF, PLAIN) else None
    left_over = []
    for scan in scans:
        numbered_for = taking_scans.get(without_page_number(scan.stem).casefold())
        if owner := by_name.get(scan.stem.casefold()) or numbered_for or only_book:
            owner.images.append(scan)
        else:
            left_over.append(scan)
    return left_over


def _book_of_pages(folder_name: str, files: list[SourceFile]) -> BookFiles:
    pages = [file for file in files if file.kind is Kind.OCR]
    scans = [file for file in files if file.kind is Kind.IMAGE]
    stems = sorted({file.stem for file in files})
    if len(stems) == 1 and (not folder_name or files[0].root == files[0].place):
        return BookFiles(stems[0], files[0].shown, whole=False, ocr=pages, images=scans)
    shown = os.path.commonpath([PurePath(file.shown).parent for file in files if file.root == files[0].root])
    name = folder_name or _name_for_loose_pages(stems, files)
    book = BookFiles(name, shown or name, whole=False, ocr=pages, images=scans)
    series = split_by_series(pages or scans)
    if len(series) > 1:
        names = first_few([series_name(same) or same[0].stem for same in series])
        book.notes.append(
            f"files named {names} share its folder, so they were read as one book; if they are not, give each a folder"
        )
    return book


def _name_for_loose_pages(stems: list[str], files: list[SourceFile]) -> str:
    common = os.path.commonprefix(stems).rstrip("0123456789-_. ")  # noqa: RUF071 - names, not paths
    if len(without_kind_words(common)) > 2:
        return common
    return _digest_name(files)


def _digest_name(files: list[SourceFile]) -> str:
    listing = sorted((file.place.name, file.path.stat().st_size) for file in files)
    return f"pages-{hashlib.sha256(repr(listing).encode()).hexdigest()[:8]}"


def _attach_sidecars(books: list[BookFiles], files: list[SourceFile]) -> None:
    by_name = {(file.kind, file.stem.casefold()): file for file in files}

    def sidecar(book: BookFiles, kind: Kind) -> SourceFile | None:
        # An Archive item's files may bear a prefix other than its identifier.
        of_kind = [file for (other, _), file in by_name.items() if other is kind] if len(books) == 1 else []
        return of_kind[0] if len(of_kind) == 1 else by_name.get((kind, book.identifier.casefold()))

    for book in books:
        book.meta = sidecar(book, Kind.META)
        book.scandata = sidecar(book, Kind.SCANDATA)
        book.number_files = list(filter(None, [book.scandata, sidecar(book, Kind.PAGE_NUMBERS)]))


def _note_other_forms(books: list[BookFiles], files: list[SourceFile]) -> None:
    forms: dict[tuple[Kind, str], list[SourceFile]] = defaultdict(list)
    for file in files:
        forms[file.kind, _content_name(file)].append(file)
    for book in books:
        for used, what in ((book.ocr, "its text was"), (book.images, "its scans were")):
            others = [other for read in used for other in forms[read.kind, _content_name(read)] if other is not read]
            if others:
                book.other_forms += others
                book.notes.append(
                    f"{what} read from another format, not from {first_few([x.place.name for x in others])}"
                )


def _make_identifiers_distinct(books: list[BookFiles]) -> None:
    """keats/poems.pdf and byron/poems.pdf become keats-poems and byron-poems. Exact copies keep one name."""
    by_identifier = map_reduce(books, lambda book: book.identifier)
    for name, group in by_identifier.items():
        if len(group) > 1 and not all(_are_copies(group[0], other) for other in group[1:]):
            places = [book.sources[0].place.parent for book in group]
            top = os.path.commonpath(places)
            for book, place in zip(group, places, strict=True):
                parts = [part for part in place.relative_to(top).parts if part != name]
                book.identifier = printable("-".join([*parts, name]))


def _are_copies(one: BookFiles, other: BookFiles) -> bool:
    if len(one.sources) != len(other.sources):
        return False
    pairs = zip(one.sources, other.sources, strict=True)
    try:
        return all(filecmp.cmp(ours.path, theirs.path, shallow=False) for ours, theirs in pairs)
    except OSError:
        return False  # reported when the book is read
