"""Elements and ids that are well formed whatever text they are made from."""

import re

from lxml import etree

from formats.tei.records import Activity
from formats.xml import Element

OPENING = b"""<?xml version="1.0" encoding="UTF-8"?>
<?xml-model href="https://tei-c.org/release/xml/tei/custom/schema/relaxng/tei_all.rng" type="application/xml" \
schematypens="http://relaxng.org/ns/structure/1.0"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
"""
ACTIVITY_WORDS = {
    Activity.LINES: "corrected bounds, stanzas or the roles of lines",
    Activity.TITLE: "corrected the title",
    Activity.AUTHOR: "corrected the author",
    Activity.TEXT: "corrected the text",
    Activity.CHECK: "checked",
}
_XML_ATTRIBUTES = {
    "id": "{http://www.w3.org/XML/1998/namespace}id",
    "lang": "{http://www.w3.org/XML/1998/namespace}lang",
    "space": "{http://www.w3.org/XML/1998/namespace}space",
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_IDS = re.compile(r"[^A-Za-z0-9_-]")


def xml_text(text: str) -> str:
    return _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text)


def element(tag: str, text: str = "", **attributes: object) -> Element:
    """Attributes that are empty or None are left out. The namespace is inherited from the file's root."""
    made = etree.Element(tag)
    made.text = xml_text(text) or None
    for name, value in attributes.items():
        if value not in ("", None):
            made.set(_XML_ATTRIBUTES.get(name, name), xml_text(str(value)))
    return made


def add(parent: Element, tag: str, text: str = "", **attributes: object) -> Element:
    child = element(tag, text, **attributes)
    parent.append(child)
    return child


def serialised(tree: Element, depth: int) -> bytes:
    etree.indent(tree, level=depth)
    return b"  " * depth + etree.tostring(tree, encoding="utf-8") + b"\n"


def book_id(identifier: str) -> str:
    return f"book-{_escaped(identifier)}"


def person_id(name: str) -> str:
    return f"person-{_escaped(name)}"


def entity_id(link: str) -> str:
    return f"entity-{_escaped(link)}"


def poem_id(book: str, leaf: int, first_line: int) -> str:
    """A poem is named by where it begins, so its id outlasts corrections to it and to the poems around it."""
    return f"poem-{_escaped(book)}-{leaf}-{first_line}"


def _escaped(name: str) -> str:
    """Different names give different ids: any other character becomes its code point, between points."""
    return _NOT_IN_IDS.sub(lambda found: f".{ord(found[0]):x}.", name)
