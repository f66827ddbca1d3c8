"""Finding the poem that people's details are about, however its number and bounds have changed since."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from corpus.models import Page
from poems.corrections.carrying import LineMoves
from poems.corrections.places import Bounds, Place
from poems.models import PoemDetails

# The keys of `PoemDetails.places`, besides "first" and "last".
PREVIOUS = "previous"  # the first line of the poem before
AUTHOR_THROUGH = "author_through"  # the last line of the last poem that shares the typed author


@dataclass
class PlacedDetails:
    row: PoemDetails
    places: dict[str, Place]  # in the present text


def stored_place(page: Page, line: int) -> list[int]:
    return [page.pk, page.text_version, line]


def details_of_poems(book_id: int, bounds: Sequence[Bounds]) -> dict[int, PlacedDetails]:
    """The details in force, by the poem's place in `bounds`.

    Those of a poem that was joined to the one before, or is no poem any more, are left out. They come back with it.
    """
    in_force = PoemDetails.objects.filter(correction__book=book_id, correction__undone_by=None).order_by("pk")
    newest = {row.key: row for row in in_force}
    if not newest:
        return {}
    moves = LineMoves(Q(page__book=book_id))
    index_of = dict(Page.objects.filter(book=book_id).values_list("pk", "index"))
    starts = [each.first for each in bounds]
    ends = [each.last for each in bounds]
    matched = {}
    for row in sorted(newest.values(), key=lambda row: row.pk):
        places = {
            name: Place(index_of[page], moves.line(page, version, line))
            for name, (page, version, line) in row.places.items()
        }
        poem = bisect_left(ends, places["first"])
        if PREVIOUS in places:
            poem = max(poem, bisect_right(starts, places[PREVIOUS]))
        if poem < len(bounds) and starts[poem] <= places["last"]:
            matched[poem] = PlacedDetails(row, places)
    return matched
