"""Reading TEI files, and validating them wherever the schema is at hand."""

from functools import cache
from pathlib import Path

from lxml import etree

SCHEMA = Path(__file__).resolve().parents[3] / "shared/data/schemas/tei_all.rng"


@cache
def _schema():
    return etree.RelaxNG(etree.parse(SCHEMA))


def assert_valid(content):
    _schema().assertValid(etree.fromstring(content))


def parsed(content):
    """The root, with the namespace taken off its tags, after checking that every pointer finds its target."""
    root = etree.fromstring(content)
    assert root.tag == "{http://www.tei-c.org/ns/1.0}TEI"
    for element in root.iter():
        element.tag = etree.QName(element).localname
    ids = root.xpath("//@xml:id")
    assert len(ids) == len(set(ids))
    pointers = {pointer for value in root.xpath("//@resp|//@ref|//@source|//@target") for pointer in value.split()}
    assert pointers <= {f"#{each}" for each in ids}
    return root


def verse_of(division, page_mark="[{}]"):
    """A poem's text, with each page's leaf where that page begins."""

    def written(element):
        if element.tag == "pb":
            return page_mark.format(element.get("n"))
        if element.tag == "l":
            return (element.text or "") + "".join(written(mark) + (mark.tail or "") for mark in element) + "\n"
        return "".join(map(written, element)) + "\n"

    return "".join(map(written, division.xpath("pb|lg"))).rstrip("\n")
