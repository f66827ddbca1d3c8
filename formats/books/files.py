"""Finding the files under some paths, ZIPs included, and telling what each one is."""

import os
import re
import tempfile
import unicodedata
import zipfile
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from functools import cached_property
from pathlib import Path, PurePath

from lxml import etree

from formats import images
from formats.encodings import decode
from formats.errors import FormatError, errors_naming
from formats.folder_trees import TOO_DEEP, is_too_deep
from formats.hidden_files import HIDDEN, SYSTEM_FILE
from formats.messages import first_few
from formats.mets.structure import local_paths
from formats.ocr import EPUB, FORMATS, HOCR, TEI, OcrFormat
from formats.ocr.epub.package import CONTAINER
from formats.ocr.tei.members import TEI_ROOTS, books_in, may_hold_several
from formats.text import opened
from formats.xml import read_xml, root_name
from formats.zips import ZipQuota, unpack_zip

_MAX_ZIP_DEPTH = 2  # an Archive item's ZIP holds the ZIP of its scans
_MARKUP_SUFFIXES = {".xml", ".html", ".htm", ".xhtml", ".hocr", ".alto", ".tei", ".mets", ".gz"}
_ABOUT_THE_FOLDER = re.compile(
    r"(readme|licen[cs]e|copying|bagit|bag-info|(tag)?manifest(-\w+)?|(check|md5|sha\d*)sums?)\.(txt|csv)"
    r"|.*_searchtext\.txt\.gz|(.*_)?thumb(s|nails)",
    re.IGNORECASE,
)
_FORMAT_MARK = re.compile(
    r"[._](djvu|abbyy|c?hocr|alto|ocr|tei|mets|meta|scandata|page_numbers)$|\.(page|gt|jpe?g|png|tiff?|jp2)$",
    re.IGNORECASE,
)
_IIIF_CONTEXT = re.compile(r"iiif\.io\\?/api\\?/presentation")  # PHP escapes the slashes in JSON
_READABLE = f"{', '.join(known.name for known in FORMATS)}, METS, page images, a ZIP of these, or metadata"


class Kind(Enum):
    OCR = auto()
    IMAGE = auto()
    METS = auto()
    META = auto()
    SCANDATA = auto()
    PAGE_NUMBERS = auto()
    TABLE = auto()


class Reason(StrEnum):
    """Why a file is left out."""

    UNKNOWN = "neither OCR, image nor metadata"
    BESIDE_A_BOOK = "a note beside a book (if it is a book, import it by itself)"
    HIDDEN = "hidden (its name begins with a dot)"
    EMPTY = "an empty ZIP"
    NO_BOOK = "scandata or page numbers of no book here"
    NO_PAGES = "a METS whose pages are not here (files on the web are not fetched)"
    SYSTEM = "a system's own file"


@dataclass(frozen=True, eq=False)
class SourceFile:
    path: Path  # where its bytes are
    place: PurePath  # its path as the user sees it, with each ZIP as a folder
    root: PurePath  # the folder or file that was asked for
    shown: str  # its name in messages
    kind: Kind
    format: OcrFormat | None = None
    damage: FormatError | None = None  # set if its markup is too broken to show its format

    @cached_property
    def stem(self) -> str:
        """The name that it shares with the other files of its page or book."""
        stem = PurePath(re.sub(r"(?i)\.gz$", "", self.place.name)).stem
        if self.place.name.lower().endswith("_abbyy.gz"):
            stem = self.place.stem
        if self.kind is not Kind.IMAGE:
            stem = _FORMAT_MARK.sub("", stem) or stem
        return printable(stem)


@dataclass
class Inventory:
    files: list[SourceFile] = field(default_factory=list)
    failures: list[FormatError] = field(default_factory=list)
    passed_over: dict[str, Reason] = field(default_factory=dict)  # by their names in messages

    def notes(self) -> dict[Reason, str]:
        """A note for each reason why files were left out."""
        by_reason = {reason: [name for name, why in self.passed_over.items() if why is reason] for reason in Reason}
        return {reason: f"Left out, as {reason}: {first_few(names)}" for reason, names in by_reason.items() if names}


def printable(name: str) -> str:
    """A file name as text: one spelling of each accent, and no bytes that are not UTF-8."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def take_inventory(paths: list[Path], scratch: Path, shown_from: Path | None = None) -> Inventory:
    """ZIPs are unpacked under `scratch`. Messages name files as typed, or relative to `shown_from`."""
    walk = _Walk(scratch)
    for path in paths:
        place = PurePath(os.path.abspath(path))  # noqa: PTH100 - a link keeps its own name
        shown = path.relative_to(shown_from) if shown_from else path
        walk.visit(path, place, place, shown, asked_for=True)
        walk.visit_companions(path, place, shown)
    return walk.inventory


class _Walk:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.inventory = Inventory()
        self.seen: set[Path] = set()
        self.quota: ZipQuota | None = None  # of the outermost ZIP that is being visited

    def visit(
        self, path: Path, place: PurePath, root: PurePath, shown: PurePath, asked_for: bool, zip_depth: int = 0
    ) -> None:
        name = printable(str(shown))
        reason = None if asked_for else _reason_in_name(path.name)
        if reason:
            self.inventory.passed_over[name] = reason
            return
        try:
            with errors_naming(name):
                real_path = Path(os.path.realpath(path, strict=True))
                if real_path in self.seen:
                    return
                self.seen.add(real_path)
                if path.is_dir():
                    self._visit_folder(path, place, root, shown, zip_depth)
                elif not path.is_file():
                    raise FormatError("it is not an ordinary file")
                elif path.suffix.lower() == ".zip":
                    folder = place.with_suffix("")
                    unpacked = self._unpack(path, zip_depth)
                    if not any(unpacked.iterdir()):
                        self.inventory.passed_over[name] = Reason.EMPTY
                    self._visit_folder(unpacked, folder, folder if asked_for else root, shown, zip_depth + 1)
                elif found := _identify(path):
                    self.inventory.files += self._one_for_each_book(SourceFile(path, place, root, name, *found))
                elif asked_for:
                    raise FormatError(_why_unreadable(path))
                else:
                    self.inventory.passed_over[name] = Reason.UNKNOWN
        except FormatError as error:
            self.inventory.failures.append(error)

    def visit_companions(self, path: Path, place: PurePath, shown: PurePath) -> None:
        """A METS that was asked for brings the files that it lists, and a ZIP brings the METS beside it."""
        is_mets = any(file.path == path and file.kind is Kind.METS for file in self.inventory.files[-1:])
        names = local_paths(path) if is_mets else []
        if path.suffix.lower() == ".zip":
            names = [PurePath(f"{path.stem}.mets.xml")]
        for name in names:
            if (path.parent / name).is_file():
                self.visit(path.parent / name, place.parent / name, place.parent, shown.parent / name, asked_for=False)

    def _one_for_each_book(self, file: SourceFile) -> list[SourceFile]:
        """A TEI file of several books is divided, as if it were a folder of them."""
        if file.format is not TEI or file.damage or not may_hold_several(_head(file.path)):
            return [file]
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        members = []
        for number, (name, book) in enumerate(books_in(read_xml(file.path), file.stem).items()):
            path = folder / f"{number}.xml"
            path.write_bytes(etree.tostring(book, with_tail=False))
            place = file.place.with_suffix("") / f"{name.replace('/', '-')[:200]}.tei.xml"
            members.append(replace(file, path=path, place=place, shown=f"{file.shown}/{name}"))
        return members

    def _visit_folder(self, path: Path, place: PurePath, root: PurePath, shown: PurePath, zip_depth: int) -> None:
        if is_too_deep(place.relative_to(root)):
            raise FormatError(TOO_DEEP)
        if (path / CONTAINER).is_file():  # an EPUB that was unpacked, as Apple Books keeps them
            as_file = place.with_name(f"{place.name.removesuffix('.epub')}.epub")
            self.inventory.files.append(
                SourceFile(self._pack(path), as_file, root, printable(str(shown)), Kind.OCR, EPUB)
            )
            return
        for child in sorted(path.iterdir()):
            # book.zip usually holds a folder called book, which is not a second level.
            repeats = zip_depth and child.is_dir() and child.name == place.name
            child_place = place if repeats else place / child.name
            self.visit(child, child_place, root, shown / child.name, asked_for=False, zip_depth=zip_depth)

    def _pack(self, folder: Path) -> Path:
        path = Path(tempfile.mkdtemp(dir=self.scratch), "book.epub")
        with zipfile.ZipFile(path, "w") as packed:
            for file in sorted(filter(Path.is_file, folder.rglob("*"))):
                packed.writestr(zipfile.ZipInfo(file.relative_to(folder).as_posix()), file.read_bytes())
        return path

    def _unpack(self, path: Path, zip_depth: int) -> Path:
        if zip_depth >= _MAX_ZIP_DEPTH:
            raise FormatError(f"ZIPs may be nested only {_MAX_ZIP_DEPTH} deep")
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        if not zip_depth:
            self.quota = ZipQuota(path)
        unpack_zip(path, folder, self.quota)
        return folder


def _reason_in_name(name: str) -> Reason | None:
    if SYSTEM_FILE.fullmatch(name):
        return Reason.SYSTEM
    if HIDDEN.fullmatch(name):
        return Reason.HIDDEN
    return Reason.UNKNOWN if _ABOUT_THE_FOLDER.fullmatch(name) else None


def _identify(path: Path) -> tuple[Kind, OcrFormat | None, FormatError | None] | None:
    """The file's kind, its OCR format, and any damage that was seen. None if it is nothing that can be read."""
    name = path.name.lower().removesuffix(".gz")
    suffix = path.suffix.lower()
    if suffix in images.SUFFIXES:
        return Kind.IMAGE, None, None
    if suffix in (".csv", ".tsv"):
        return Kind.TABLE, None, None
    if name.endswith("_meta.xml"):
        return Kind.META, None, None
    if name.endswith("scandata.xml"):
        return Kind.SCANDATA, None, None
    if name.endswith("_page_numbers.json"):
        return Kind.PAGE_NUMBERS, None, None
    by_name = next((known for known in FORMATS if name.endswith(known.endings)), None)
    if by_name and not by_name.root:
        return Kind.OCR, by_name, None
    if suffix not in _MARKUP_SUFFIXES or not (by_name or PurePath(name).suffix in _MARKUP_SUFFIXES):
        return None
    try:
        head = _head(path)
        root = _checked_root(head)
    except FormatError as damage:
        return Kind.OCR, by_name, damage
    if root == "mets":
        return Kind.METS, None, None
    found = _markup_format(root, head)
    if by_name and not found:
        return Kind.OCR, by_name, FormatError(f"it is named as {by_name.name}, but holds something else")
    return (Kind.OCR, found, None) if found else None


def _why_unreadable(path: Path) -> str:
    if path.suffix.lower() in (".json", ".jsonld", "") and _IIIF_CONTEXT.search(_head(path)):
        return "it is a saved copy of a IIIF file; give the manifest's web address instead"
    return f"it is none of these: {_READABLE}"


def _head(path: Path) -> str:
    with opened(path) as stream:
        return decode(stream.read(2**16)).text


def _checked_root(head: str) -> str:
    if not head.strip():
        raise FormatError("the file is empty")
    root = root_name(head)
    if not root:
        raise FormatError("it does not start as XML or HTML does", line=1)
    return root


def _markup_format(root: str, head: str) -> OcrFormat | None:
    if root in TEI_ROOTS:
        return TEI
    found = next((known for known in FORMATS if known.root == root), None)
    if found is HOCR:
        return HOCR if "ocr_page" in head else None
    if found and found.root == "document":  # too common a name to go by alone
        return found if re.search(r"FineReader|<page\b", head) else None
    return found
