"""Telling Scansion's own TEI from other people's, where it follows conventions of its own."""

import re
from typing import NamedTuple

from formats.xml import XML_ID, Element

POEMS_SIGN = 'ref="#scansion"'  # near the start of an export of poems
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class ExportedText(NamedTuple):
    """One annotator's work on one text."""

    division: Element
    content: Element  # without its tags, it is the text, character for character


def exported_texts(tei: Element) -> list[ExportedText]:
    """Empty unless the file is an export of spans."""
    texts = []
    for division in tei.iterfind("{*}text/{*}body/*"):
        is_ours = re.fullmatch(r"text-[0-9]+", division.get(XML_ID, "")) and len(division) == 1
        if not is_ours or division[0].get(_XML_SPACE) != "preserve":
            return []
        texts.append(ExportedText(division, division[0]))
    return texts


def exported_books(tei: Element) -> list[Element]:
    """The divisions of an export of poems, one for each book that they come from."""
    is_ours = tei.find("{*}teiHeader//{*}application[@ident='Scansion']") is not None
    return tei.findall("{*}text/{*}body/{*}div[@type='book']") if is_ours else []


def is_poem_record(element: Element) -> bool:
    return element.get("type") == "record" and element.get("resp") == "#scansion"


def leaf_of(page_beginning: Element) -> int | None:
    """An exported poem has the leaf in the subtype of a pb, or in n where it has no printed number."""
    poem = next(page_beginning.iterancestors("{*}div"), None)
    number = page_beginning.get("subtype", "").removeprefix("leaf-") or page_beginning.get("n", "")
    if poem is None or not re.fullmatch(r"[0-9]{1,9}", number) or poem.get("type") != "poem":
        return None
    return int(number) if any(map(is_poem_record, poem)) else None
