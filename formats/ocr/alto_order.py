"""The order of an ALTO page's lines: by its ReadingOrder, then by its blocks' IDNEXT, then as they stand."""

from formats.ocr.ordering import in_stated_order
from formats.xml import Element, local_name


def lines_in_order(page: Element) -> list[list[Element]]:
    """The page's lines in reading order, each as a list of its String, SP and HYP elements."""
    lines = _chained_lines(page)
    order = page.getroottree().find("{*}ReadingOrder")
    if order is None:
        return [line[:] for line in lines]
    listed = _Listing(page).of(order)
    places = {element: place for place, element in enumerate(dict.fromkeys(listed))}
    lines.sort(key=lambda line: _place(line, places))
    return [in_stated_order(line[:], lambda part: [places[part]] if part in places else None) for line in lines]


def _place(line: Element, places: dict[Element, int]) -> int:
    """A line's rank in the reading order, which may name the line, its strings or its block. Others come last."""
    if own := [places[element] for element in (line, *line) if element in places]:
        return min(own)
    return next((places[block] for block in line.iterancestors() if block in places), len(places))


class _Listing:
    """Finds the elements of one page that a reading order names. It may name those of other pages too."""

    def __init__(self, page: Element) -> None:
        self._by_id = {element.get("ID"): element for element in page.iter("*")}
        self._positions = {element: position for position, element in enumerate(page.iter("*"))}

    def of(self, group: Element) -> list[Element]:
        members = [listed for member in group if (listed := self.of(member))]
        if local_name(group) == "UnorderedGroup":
            members.sort(key=lambda listed: self._positions[listed[0]])
        named = [self._by_id[name] for name in group.get("REF", "").split() if name in self._by_id]
        return [element for listed in members for element in listed] + named


def _chained_lines(page: Element) -> list[Element]:
    in_file = [element for element in page.iter("*") if _is_line(element)]
    chained = page.xpath(".//*[@IDNEXT]")
    if not chained:
        return in_file
    by_id = {element.get("ID"): element for element in page.iter("*")}
    following = {block: by_id[block.get("IDNEXT")] for block in chained if block.get("IDNEXT") in by_id}
    followers = set(following.values())
    visited: dict[Element, None] = {}
    waiting = [page]
    while waiting:
        element = waiting.pop()
        if element not in visited:
            visited[element] = None
            if element in following:
                waiting.append(following[element])
            waiting += [child for child in reversed(element) if child not in followers]
    # Blocks that follow each other in a ring are never reached.
    return list(dict.fromkeys([*filter(_is_line, visited), *in_file]))


def _is_line(element: Element) -> bool:
    """A block that holds strings directly, with no TextLine, is read as one line."""
    return local_name(element) == "TextLine" or (len(element) > 0 and element.find("{*}String") is not None)
