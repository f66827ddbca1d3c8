"""The order of a PAGE file's regions, lines and words."""

import re
from collections.abc import Iterator

from formats.ocr.ordering import in_stated_order
from formats.xml import Element, local_name, numbers

_CUSTOM_INDEX = re.compile(r"readingOrder\s*\{[^}]*?\bindex\s*:\s*([0-9]{1,9})")
_TEXT_HOLDERS = ("{*}TextLine", "{*}TextEquiv")


def regions_in_order(page: Element) -> list[Element]:
    """Every element above a line that holds text: regions at any depth, table cells, and the page itself."""
    order = page.find("{*}ReadingOrder")
    listed = [] if order is None else list(_listed(order))
    places = {name: place for place, name in enumerate(listed)}
    placed = _placed(page, len(listed), places)
    return [region for _, region in sorted(placed, key=lambda pair: pair[0])]


def inner_regions(region: Element) -> list[Element]:
    others = (child for child in region if local_name(child) not in ("TextLine", "TextEquiv"))
    return in_order([child for child in others if next(child.iter(*_TEXT_HOLDERS), None) is not None])


def in_order(siblings: list[Element]) -> list[Element]:
    """Each way of stating the order overrules those before it."""
    for place in (_custom_index, _cell, _index):
        siblings = in_stated_order(siblings, place)
    return siblings


def by_index(elements: list[Element]) -> list[Element]:
    return sorted(elements, key=lambda element: numbers(element, "index"))


def _listed(group: Element) -> Iterator[str]:
    for member in by_index(group.findall("*")):
        if region := member.get("regionRef"):
            yield region
        yield from _listed(member)


def _placed(region: Element, place: int, places: dict[str, int]) -> Iterator[tuple[int, Element]]:
    """Each region with its rank in the reading order.

    A region that the order omits is read with the region around it, or last if there is none. If Transkribus has
    numbered it, as it does tables, it follows the region before it.
    """
    yield place, region
    inner = inner_regions(region)
    listed = [places[name] for child in inner if (name := child.get("id", "")) in places]
    previous = min(listed, default=place)
    for child in inner:
        if child.get("id", "") in places:
            previous = places[child.get("id", "")]
            yield from _placed(child, previous, places)
        else:
            yield from _placed(child, previous if _custom_index(child) else place, places)


def _index(element: Element) -> list[float] | None:
    return numbers(element, "index") if element.get("index") else None


def _custom_index(element: Element) -> list[int] | None:
    found = _CUSTOM_INDEX.search(element.get("custom", ""))
    return [int(found[1])] if found else None


def _cell(element: Element) -> list[float] | None:
    if element.get("row"):
        return numbers(element, "row", "col")
    role = element.find("{*}Roles/{*}TableCellRole") if local_name(element).endswith("Region") else None
    return None if role is None else numbers(role, "rowIndex", "columnIndex")
