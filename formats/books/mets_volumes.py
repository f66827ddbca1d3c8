"""Finding the files that a METS lists among those that were given. No address in it is ever fetched."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from itertools import takewhile
from pathlib import PurePath, PurePosixPath

from more_itertools import map_reduce

from formats import images
from formats.books.files import Kind, SourceFile
from formats.errors import FormatError
from formats.file_names import bare_name
from formats.messages import counted, first_few
from formats.mets.structure import ListedFile, ListedPage, listed_files, listed_pages
from formats.ocr import FORMATS, PDF
from formats.xml import read_xml

_IMAGE_SUFFIXES = {*images.SUFFIXES, ".gif"}
_THUMBNAILS = re.compile(r"thumb|teaser|^min$|preview", re.IGNORECASE)
_ALTERED_IMAGES = re.compile(r"ocr-d-(?!img$)", re.IGNORECASE)  # cropped, or only a line of the page


@dataclass(frozen=True)
class MetsPage:
    listed: ListedPage
    text: SourceFile | None
    image: SourceFile | None


@dataclass
class Volume:
    """The book that a METS describes."""

    mets: list[SourceFile]  # the first gives its pages; HathiTrust has a second inside the ZIP
    name: str = ""  # from its OBJID
    pages: list[MetsPage] = field(default_factory=list)
    other_forms: list[SourceFile] = field(default_factory=list)  # listed, but not read
    notes: list[str] = field(default_factory=list)
    damage: FormatError | None = None

    def files(self, kind: Kind) -> list[SourceFile]:
        chosen = (page.text if kind is Kind.OCR else page.image for page in self.pages)
        return list(dict.fromkeys(filter(None, chosen)))

    @property
    def claimed(self) -> set[SourceFile]:
        return {*self.files(Kind.OCR), *self.files(Kind.IMAGE), *self.other_forms}


def volumes_among(files: list[SourceFile]) -> list[Volume]:
    """A METS none of whose files are here has no volume."""
    listings = [file for file in files if file.kind is Kind.METS]
    if not listings:
        return []
    finder = _FileFinder([file for file in files if file.kind in (Kind.OCR, Kind.IMAGE)], listings)
    found = [volume for mets in listings if (volume := _volume_of(mets, finder))]
    volumes = []
    owners: dict[SourceFile, Volume] = {}
    for volume in sorted(found, key=_rank, reverse=True):
        texts = volume.files(Kind.OCR) or volume.files(Kind.IMAGE)
        if texts and texts[0] in owners and owners[texts[0]].claimed.issuperset(texts):
            owners[texts[0]].mets += volume.mets
        else:
            volumes.append(volume)
            owners |= dict.fromkeys(volume.claimed, volume)
    return volumes


def _rank(volume: Volume) -> tuple[bool, int, int, int]:
    numbered = sum(bool(page.listed.printed_number) for page in volume.pages)
    return not volume.damage, len(volume.pages), numbered, -len(volume.mets[0].place.parts)


def _volume_of(mets: SourceFile, finder: "_FileFinder") -> Volume | None:
    try:
        root = read_xml(mets.path)
        pages = listed_pages(root)
    except FormatError as error:
        return Volume([mets], damage=error)
    listed = list(listed_files(root).values())
    zips = [bare_name(file.location) for file in listed if file.location.lower().endswith(".zip")]
    here = finder.find_all(listed, mets, zips)
    name = re.sub(r"[^\w.-]+", "-", root.get("OBJID", ""))[:200].strip("-.")
    volume = Volume([mets], name, [_page_of(page, here) for page in pages])
    read = volume.claimed
    if not read:
        return None
    volume.other_forms = [file for file in dict.fromkeys(here.values()) if file not in read]
    if volume.other_forms:
        names = first_few([file.place.name for file in volume.other_forms])
        volume.notes.append(f"these files that its METS lists were not needed for its pages: {names}")
    _account_for_missing(volume)
    return volume


def _page_of(page: ListedPage, here: dict[ListedFile, SourceFile]) -> MetsPage:
    found = {here[listed]: listed for listed in page.files if listed in here}
    # Of several texts in one format, the last is the latest step of the work on it.
    texts = [file for file in reversed(found) if file.kind is Kind.OCR]
    scans = [file for file in found if file.kind is Kind.IMAGE]

    def scan_rank(scan: SourceFile) -> tuple[bool, bool, int]:
        use = found[scan].use
        return bool(_THUMBNAILS.search(use)), bool(_ALTERED_IMAGES.match(use)), -scan.path.stat().st_size

    def text_rank(text: SourceFile) -> tuple[bool, int]:
        is_empty_markup = bool(text.damage) and not text.path.stat().st_size  # some libraries' blank pages
        return is_empty_markup, FORMATS.index(text.format) if text.format else 0

    return MetsPage(page, min(texts, key=text_rank, default=None), min(scans, key=scan_rank, default=None))


def _account_for_missing(volume: Volume) -> None:
    """Text alone, or scans alone, make a whole book. But a page that has lost all its files is a gap in it."""
    kinds_here = {kind for kind in (Kind.OCR, Kind.IMAGE) if volume.files(kind)}
    lost = []
    without_text = []
    for page in volume.pages:
        wanted = {_kind_of(file): PurePosixPath(file.location).name for file in page.listed.files}
        missing = [name for kind, name in wanted.items() if kind in kinds_here]
        if not page.text and not page.image:
            lost += missing[:1]
        elif not page.text and Kind.OCR in wanted:
            without_text.append(wanted[Kind.OCR])
    if lost:
        volume.damage = FormatError(
            f"it lists {counted(len(lost), 'page')} whose files are not here ({first_few(lost)}); "
            "add them, or take the METS away to import the pages that are"
        )
    if without_text:
        volume.notes.append(f"these text files, which its METS lists, are not here: {first_few(without_text)}")


def _kind_of(file: ListedFile) -> Kind:
    is_image = file.media_type.startswith("image/") or PurePosixPath(file.location).suffix.lower() in _IMAGE_SUFFIXES
    return Kind.IMAGE if is_image else Kind.OCR


class _Reach(Enum):
    NO_SUBFOLDERS = auto()
    SUBFOLDERS_WITHOUT_METS = auto()
    ALL_SUBFOLDERS = auto()


class _FileFinder:
    """Downloads and uploads seldom keep a library's folders, so a file that is not in its place is sought by name."""

    def __init__(self, files: list[SourceFile], listings: list[SourceFile]) -> None:
        self._homes = {mets.place.parent for mets in listings}
        self._by_place = {file.place: file for file in files}
        self._below: dict[PurePath, list[SourceFile]] = defaultdict(list)
        for file in files:
            for folder in file.place.parents:
                self._below[folder].append(file)
        self._folders = map_reduce(self._below, lambda folder: _without_namespace(folder.name))
        self._by_name = cache(self._index)

    def find_all(self, listed: list[ListedFile], mets: SourceFile, zips: list[str]) -> dict[ListedFile, SourceFile]:
        home = mets.place.parent
        by_name = self._by_name(*self._where_to_look(mets, zips))
        found = {}
        for file in listed:
            in_place = self._by_place.get(PurePath(os.path.normpath(home / file.location)))
            named = [each for name in (bare_name(file.location), file.id) for each in by_name.get(name.casefold(), [])]
            if match := in_place or _likeliest(file, named):
                found[file] = match
        return found

    def _where_to_look(self, mets: SourceFile, zips: list[str]) -> tuple[PurePath, _Reach]:
        """Every HathiTrust volume has a 00000001.txt, so a METS that names a ZIP looks in no other."""
        home = mets.place.parent
        named = [folder for name in (mets.stem, *zips) for folder in self._folders.get(_without_namespace(name), [])]
        below = [folder for folder in named if home in folder.parents]
        if below:
            return min(below, key=lambda folder: (len(folder.parts), folder.name != mets.stem)), _Reach.ALL_SUBFOLDERS
        return home, _Reach.NO_SUBFOLDERS if zips else _Reach.SUBFOLDERS_WITHOUT_METS

    def _index(self, folder: PurePath, reach: _Reach) -> dict[str, list[SourceFile]]:
        def is_within_reach(file: SourceFile) -> bool:
            subfolders = list(takewhile(lambda each: each != folder, file.place.parents))
            if reach is _Reach.SUBFOLDERS_WITHOUT_METS:
                return self._homes.isdisjoint(subfolders)
            return reach is _Reach.ALL_SUBFOLDERS or not subfolders

        files = filter(is_within_reach, self._below.get(folder, []))
        return map_reduce(files, lambda file: bare_name(file.place.name.removesuffix(".gz")).casefold())


def _without_namespace(name: str) -> str:
    """HathiTrust calls one volume both mdp.39015012345678 and 39015012345678."""
    return re.sub(r"^[a-z][a-z0-9]{1,4}\.", "", name.casefold())


def _likeliest(listed: ListedFile, named: list[SourceFile]) -> SourceFile | None:
    """The file whose path ends most like the listed one. None if two are as likely."""
    wanted = PurePosixPath(listed.location.casefold())

    def likeness(file: SourceFile) -> tuple[int, bool]:
        parts = [part.casefold() for part in file.place.parts]
        ends = zip(reversed(parts), reversed(wanted.parts), strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], ends))), listed.use.casefold() in parts

    is_pdf = wanted.suffix == ".pdf"
    fitting = {file for file in named if file.kind is _kind_of(listed) and (file.format is PDF) == is_pdf}
    by_likeness = map_reduce(fitting, likeness)
    best = by_likeness[max(by_likeness)] if fitting else []
    return best[0] if len(best) == 1 else None
