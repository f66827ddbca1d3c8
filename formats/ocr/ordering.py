"""Reading order that is stated by numbers."""

from collections.abc import Callable, Sequence

from formats.xml import Element


def in_stated_order(elements: Sequence[Element], place: Callable[[Element], Sequence[float] | None]) -> list[Element]:
    """Sort the elements that state their position among themselves. The others stay where they are."""
    stated = {position: found for position, element in enumerate(elements) if (found := place(element))}
    ordered = list(elements)
    for position, source in zip(stated, sorted(stated, key=lambda position: tuple(stated[position])), strict=True):
        ordered[position] = elements[source]
    return ordered
