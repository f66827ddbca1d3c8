"""The pages that a METS file lists, in the order of its physical structMap."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from urllib.parse import unquote

from formats.errors import FormatError
from formats.printed_numbers import number_in_label
from formats.xml import Element, read_xml, tidy_text


@dataclass(frozen=True)
class ListedFile:
    id: str
    location: str  # a path or an address, with forward slashes
    use: str  # such as FULLTEXT or THUMBS
    media_type: str


@dataclass(frozen=True)
class ListedPage:
    files: list[ListedFile]
    printed_number: str
    begins_at: frozenset[str]  # ids of elements, for a file that holds several pages


def listed_files(mets: Element) -> dict[str, ListedFile]:
    files = {}
    for file in mets.iterfind("{*}fileSec//{*}file"):
        locations = [_location(each) for each in file.iterfind("{*}FLocat")] or [_location(file)]
        location = min(locations, key=lambda each: "://" in each)  # a local copy, if it names one
        uses = (each.get("USE") for each in (file, *file.iterancestors()))
        listed = ListedFile(file.get("ID", ""), location, next(filter(None, uses), ""), file.get("MIMETYPE", ""))
        files[listed.id] = listed
    return files


def local_paths(path: Path) -> list[PurePath]:
    """The paths that the METS lists within its own folder. If it is damaged, its reader reports that later."""
    try:
        files = listed_files(read_xml(path)).values()
    except FormatError:
        return []
    paths = [PurePath(file.location) for file in files if ":" not in file.location]
    return [each for each in paths if ".." not in each.parts and all(len(part.encode()) < 256 for part in each.parts)]


def _location(element: Element) -> str:
    """METS 1 has it as a link, and METS 2 as LOCREF."""
    stated = element.get("{http://www.w3.org/1999/xlink}href") or element.get("LOCREF") or element.get("href", "")
    return unquote(stated.strip()).replace("\\", "/").removeprefix("file:").lstrip("/")


def listed_pages(mets: Element) -> list[ListedPage]:
    maps = [each for each in mets.iter("{*}structMap") if _file_ids(each)]
    if not maps:
        return []
    physical = [each for each in maps if "physical" in f"{each.get('TYPE')} {each.get('LABEL')}".lower()]
    files = listed_files(mets)
    records = {record.get("ID"): record for record in mets.iter("{*}dmdSec")}
    pages = []
    for division in max((list(_page_divisions(each)) for each in physical or maps), key=len):
        ids = _file_ids(division)
        if unknown := [each for each in ids if each not in files]:
            raise FormatError(f"a page has the file {unknown[0][:80]!r}, which fileSec lacks", line=division.sourceline)
        label = division.get("ORDERLABEL") or _catalogued_number(records.get(division.get("DMDID")))
        begins_at = frozenset(division.xpath(".//@BEGIN"))
        pages.append(ListedPage([files[each] for each in ids], number_in_label(label), begins_at))
    return pages


def _file_ids(element: Element) -> list[str]:
    return list(dict.fromkeys(map(str, element.xpath(".//@FILEID"))))


def _page_divisions(parent: Element) -> Iterator[Element]:
    divisions = parent.findall("{*}div")
    if all(division.get("ORDER", "").strip().isdecimal() for division in divisions):
        divisions.sort(key=lambda division: float(division.get("ORDER", "")))
    for division in divisions:
        if _is_page(division):
            yield division
        else:
            yield from _page_divisions(division)


def _is_page(division: Element) -> bool:
    """The divisions within a page are its columns or articles, which have no files of their own."""
    if division.get("TYPE", "").lower() == "page":
        return True
    own = {each for pointer in division.iterfind("{*}fptr") for each in _file_ids(pointer)}
    return bool(own) and own.issuperset(_file_ids(division))


def _catalogued_number(record: Element | None) -> str:
    """The Library of Congress's newspapers have it in a MODS record for each page."""
    return "" if record is None else tidy_text(record.find(".//{*}detail[@type='page number']/{*}number"))
