"""Where lines and poems stand in a book."""

from collections.abc import Sequence
from typing import NamedTuple

from poems.models import PoemPart
from poetry_model.finder.roles import Place


class Bounds(NamedTuple):
    """A poem's first and last lines of verse."""

    first: Place
    last: Place


BEGINNING = Place(0, 0)


def stored_bounds(book_id: int) -> dict[int, Bounds]:
    """The bounds of the book's stored poems, by their ids, in the book's order."""
    parts = PoemPart.objects.filter(poem__book=book_id).order_by("poem__number", "pk")
    bounds: dict[int, Bounds] = {}
    for poem, page, lines in parts.values_list("poem", "page__index", "lines"):
        first = bounds[poem].first if poem in bounds else Place(page, lines[0])
        bounds[poem] = Bounds(first, Place(page, lines[-1]))
    return bounds


def end_of_poem_before(bounds: Sequence[Bounds], poem: int) -> Place:
    return bounds[poem - 1].last if poem else BEGINNING
