"""An EPUB's files: which of them are its text, in what order, and where its printed pages begin."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from html.entities import html5
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import unquote

from formats.errors import FormatError
from formats.text import read_bytes
from formats.xml import Element, parse_xml, tidy_text
from formats.zips import unpack_zip

CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_TEXT_TYPES = ("application/xhtml+xml", "text/html", "text/x-oeb1-document", "application/x-dtbook+xml")
_ENTITY = re.compile(rb"&([A-Za-z][A-Za-z0-9]*;)")


class Target(NamedTuple):
    file: str
    fragment: str  # empty for the start of the file


class SpineItem(NamedTuple):
    file: str
    is_text: bool


def semantics(element: Element) -> set[str]:
    """Its epub:type and its role, which has the same words after "doc-"."""
    stated = f"{element.get('{http://www.idpf.org/2007/ops}type', '')} {element.get('role', '')}"
    return {word.removeprefix("doc-") for word in stated.split()}


class Package:
    """Files are named by their paths in the EPUB. Only those that it holds are ever opened."""

    def __init__(self, folder: Path) -> None:
        self._files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
        self._by_lower_case = {name.lower(): name for name in self._files}
        rootfile = self.document(CONTAINER).find(".//{*}rootfile")
        if rootfile is None:
            raise FormatError(f"its {CONTAINER} names no package document")
        self._name = self._target("", rootfile.get("full-path", "")).file
        self.root = self.document(self._name)
        self._items = {item.get("id"): item for item in self.root.iterfind("{*}manifest//{*}item")}

    def document(self, name: str) -> Element:
        if name not in self._files:
            raise FormatError(f"it lacks the file {name[:200]}, so it is not a whole EPUB")
        try:
            return parse_xml(_ENTITY.sub(_as_numbers, read_bytes(self._files[name])))
        except FormatError as error:
            raise FormatError(f"in {name}, {error.placed_cause}") from error

    def spine(self) -> list[SpineItem]:
        spine = [self._spine_item(each.get("idref", "")) for each in self.root.iterfind("{*}spine/{*}itemref")]
        if self._encrypted() & {item.file for item in spine}:
            raise FormatError("its text is locked (DRM), so it cannot be read")
        return list(dict.fromkeys(spine))

    def unlisted_texts(self) -> list[str]:
        """The text files that the spine leaves out, apart from the table of contents."""
        texts = [item for item in self._items.values() if _is_text(item) and not _is_navigation(item)]
        listed = {item.file for item in self.spine()}
        return [name for name in map(self._file_of, texts) if name not in listed]

    def page_list(self) -> dict[Target, str]:
        """Each printed page's label: from EPUB 3's navigation document, or else from EPUB 2's NCX."""
        labels = {}
        present = {name: item for item in self._items.values() if (name := self._file_of(item)) in self._files}
        for name in [name for name, item in present.items() if _is_navigation(item)]:
            for navigation in self.document(name).iter("{*}nav"):
                if semantics(navigation) & {"page-list", "pagelist"}:
                    for link in navigation.iter("{*}a"):
                        labels[self._target(name, link.get("href", ""))] = tidy_text(link)
        if labels:
            return labels
        for name, item in present.items():
            if item.get("media-type") == "application/x-dtbncx+xml":
                for content in self.document(name).iterfind(".//{*}pageTarget/{*}content"):
                    labels[self._target(name, content.get("src", ""))] = tidy_text(content.find("../{*}navLabel"))
        return labels

    def _spine_item(self, item_id: str) -> SpineItem:
        """A picture or the like may name a text to fall back on."""
        if item_id not in self._items:
            raise FormatError(f"its spine names {item_id[:80]!r}, which its manifest does not list")
        item = self._items[item_id]
        tried = set()
        while not _is_text(item) and item.get("fallback") in self._items and item not in tried:
            tried.add(item)
            item = self._items[item.get("fallback")]
        return SpineItem(self._file_of(item), _is_text(item))

    def _encrypted(self) -> set[str]:
        if _ENCRYPTION not in self._files:
            return set()
        references = self.document(_ENCRYPTION).iter("{*}CipherReference")
        return {self._target("", reference.get("URI", "")).file for reference in references}

    def _file_of(self, item: Element) -> str:
        return self._target(self._name, item.get("href", "")).file

    def _target(self, source: str, href: str) -> Target:
        path, _, fragment = href.partition("#")
        name = posixpath.normpath(posixpath.join(posixpath.dirname(source), unquote(path))) if path else source
        if name not in self._files:  # a book that was made on Windows may spell it in another case
            name = self._by_lower_case.get(name.lower(), name)
        return Target(name, unquote(fragment))


@contextmanager
def opened_package(path: Path) -> Iterator[Package]:
    with TemporaryDirectory() as scratch:
        unpack_zip(path, Path(scratch))
        yield Package(Path(scratch))


def _is_text(item: Element) -> bool:
    return item.get("media-type") in _TEXT_TYPES


def _is_navigation(item: Element) -> bool:
    return "nav" in item.get("properties", "").split()


def _as_numbers(entity: re.Match[bytes]) -> bytes:
    """XHTML's entities, such as &nbsp;, are declared in a DTD that is never fetched."""
    characters = html5.get(entity[1].decode())
    return "".join(f"&#{ord(each)};" for each in characters).encode() if characters else entity[0]
