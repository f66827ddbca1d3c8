"""XML read without entities or the network, whatever its namespace."""

import math
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from formats.errors import FormatError
from formats.notes import PageNotes, words_in_element
from formats.text import opened

Element = etree._Element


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
            cause = error.msg.rsplit(", line ", 1)[0].strip()
            raise FormatError(f"the XML is damaged or cut short ({cause})", line=error.lineno) from error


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
