"""Folders that are parts of one book, such as walden/images and walden/alto, and what to call it."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePath

from formats.books.files import Kind, SourceFile, printable

_KIND_WORD = re.compile(
    r"ocr-d-.*|(?<![^\W_])(images?|img|scans?|pages?|page-?xml|files|data|media|masters?|orig(inals?)?|default|max"
    r"|jpe?gs?|jp2|png|tiff?s?|pdfs?|c?h?ocr|alto|abbyy|djvu|xml|te?xts?|fulltext)(?![^\W_])",
    re.IGNORECASE,
)
_SCAN_FOLDER_MARK = re.compile(r"_(jp2|jpg|tif)$", re.IGNORECASE)
_ONLY_A_NUMBER = re.compile(r"(v|vol|volume|part|band|tome|no|issue)?[-_. ]*[0-9]{1,4}", re.IGNORECASE)


@dataclass
class Folder:
    """One folder, or several that hold the same pages in different forms."""

    home: PurePath  # its path without the parts that name a kind of file, such as images or alto
    files: list[SourceFile]

    @property
    def kinds(self) -> set[Kind]:
        return {file.kind for file in self.files} & {Kind.OCR, Kind.IMAGE}

    @property
    def stems(self) -> set[str]:
        return {file.stem.casefold() for file in self.files if file.kind in (Kind.OCR, Kind.IMAGE)}

    def name(self, unnamed_folder: PurePath | None) -> str:
        """A name for the book in it. Empty if none of its folders has a meaningful name."""
        places = {file.place.parent for file in self.files}
        place = min(places)
        root = self.files[0].root
        # Several folders that were asked for one by one take the name of the one above them.
        above = (place, *place.parents)
        asked = [folder for folder in above if folder.is_relative_to(root) or folder == place or len(places) > 1]
        names = [folder.name for folder in asked if not (unnamed_folder and unnamed_folder.is_relative_to(folder))]
        meaningful = [name for name in names if without_kind_words(name)]
        if not meaningful:
            return printable(place.name) if names and not unnamed_folder else ""
        name = meaningful[0]
        if not all(name in other.parts for other in places):
            name = without_kind_words(name)
        if _ONLY_A_NUMBER.fullmatch(name) and len(meaningful) > 1:
            name = f"{meaningful[1]}-{name}"
        return printable(_SCAN_FOLDER_MARK.sub("", name))


def without_kind_words(name: str) -> str:
    return _KIND_WORD.sub("", name).strip("-_. ")


def join_folders(files: list[SourceFile]) -> list[Folder]:
    by_place: dict[PurePath, list[SourceFile]] = defaultdict(list)
    for file in files:
        by_place[file.place.parent].append(file)
    by_home: dict[PurePath, list[Folder]] = defaultdict(list)
    for place, contents in by_place.items():
        home = PurePath(*filter(None, (without_kind_words(part).casefold() for part in place.parts)))
        by_home[home].append(Folder(home, contents))
    return [folder for neighbours in by_home.values() for folder in _join(neighbours)]


def _join(neighbours: list[Folder]) -> list[Folder]:
    """Join folders of text with folders of images. Other folders are joined only if they share page names."""
    parts = [folder for folder in neighbours if len(folder.kinds) < 2]
    whole = Folder(neighbours[0].home, [file for folder in parts for file in folder.files])
    if len(whole.kinds) == 2:
        neighbours = [whole, *(folder for folder in neighbours if len(folder.kinds) == 2)]
    joined: list[Folder] = []
    for folder in sorted(neighbours, key=lambda folder: not folder.kinds):
        stems = folder.stems
        if same := next((other for other in joined if not stems or other.stems & stems), None):
            same.files += folder.files
        else:
            joined.append(folder)
    return joined
