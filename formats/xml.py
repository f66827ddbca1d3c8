"""XML read without entities or the network, whatever its namespace."""

import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from formats.errors import FormatError
from formats.notes import PageNotes, words_in_element
from formats.text import opened, read_bytes

Element = etree._Element
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_PROLOGUE = re.compile(r"<!--.*?-->|<!DOCTYPE[^>\[]*\[.*?\]\s*>|<[?!][^>]*>", re.DOTALL)
_ROOT = re.compile(r"\s*<(?:[\w.-]+:)?([\w.-]+)[\s/>]")


def root_name(head: str) -> str:
    """The name of the first element, in lower case, from the start of a file. It is empty if that is not markup."""
    root = _ROOT.match(_PROLOGUE.sub("", head)) if head.lstrip().startswith("<") else None
    return root[1].lower() if root else ""


def stream_elements(path: Path, name: str) -> Iterator[Element]:
    """Each element of that name, complete, and freed once the next is asked for."""
    with opened(path) as stream:
        try:
            for _, element in etree.iterparse(
                stream,
                tag=f"{{*}}{name}",
                resolve_entities=False,
                no_network=True,
                remove_comments=True,
                remove_pis=True,
            ):
                _refuse_entities(element)
                yield element
                element.clear()
        except etree.XMLSyntaxError as error:
            raise _damage(error) from error


class _NoOutsideFiles(etree.Resolver):
    """A parser that is told not to check ids would otherwise open the DTD that a document names."""

    def resolve(self, system_url: str | None, public_id: str | None, context: Any) -> Any:
        return self.resolve_string("", context)


def parse_xml(content: bytes) -> Element:
    """The root of a whole document. An xml:id may repeat, as it does in files that were never validated."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    parser.resolvers.add(_NoOutsideFiles())
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise _damage(error) from error
    _refuse_entities(root)
    return root


def read_xml(path: Path) -> Element:
    return parse_xml(read_bytes(path))


def _damage(error: etree.XMLSyntaxError) -> FormatError:
    cause = error.msg.rsplit(", line ", 1)[0].strip()
    return FormatError(f"the XML is damaged or cut short ({cause})", line=error.lineno)


def _refuse_entities(element: Element) -> None:
    """Entities are never expanded, so their text would be silently lost."""
    declared = element.getroottree().docinfo.internalDTD
    if declared is not None and declared.entities():
        raise FormatError("the XML declares entities, which are not read; save it with them written out")
    if declared is None or not declared.system_url:
        return
    for entity in element.iter(etree.Entity):  # one that an outside DTD declares
        raise FormatError(
            f"the XML uses the entity {entity.text}, which is not read; save it with its entities written out",
            line=entity.sourceline,
        )


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def all_text(element: Element) -> str:
    return "".join(element.itertext())


def tidy_text(element: Element | None) -> str:
    """On one line, with single spaces. It is empty for no element."""
    return "" if element is None else " ".join(all_text(element).split())


def tidy_texts(elements: Iterable[Element]) -> list[str]:
    """Each different text, once."""
    return list(dict.fromkeys(filter(None, map(tidy_text, elements))))


def unread_words(page: Element, *read: str) -> PageNotes:
    """Notes that count the words in any element but those named."""
    notes = PageNotes()
    for text in page.xpath(".//text()[normalize-space()]"):
        holder = text.getparent().getparent() if text.is_tail else text.getparent()
        if not any(local_name(element) in read for element in (holder, *holder.iterancestors())):
            notes[words_in_element(local_name(holder))] += len(text.split())
    return notes


def points(element: Element, attribute: str) -> list[float]:
    """The numbers of a polygon, with commas or spaces between them."""
    return [number(element, attribute, value) for value in element.get(attribute, "").replace(",", " ").split()]


def numbers(element: Element, *attributes: str) -> list[float]:
    """Numeric attributes; one that is absent counts as 0."""
    return [number(element, name, element.get(name) or "0") for name in attributes]


def number(element: Element, attribute: str, value: str) -> float:
    try:
        parsed = float(value)
    except ValueError:
        parsed = math.nan
    if not abs(parsed) < 1e9:
        raise FormatError(f"{attribute} holds {value[:40]!r}, which is no coordinate", line=element.sourceline)
    return parsed
