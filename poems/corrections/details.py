"""Finding the poems that people's titles, authors and checks are about, however their numbers and bounds change."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q

from corpus.models import Page
from poems.corrections.carrying import LineMoves
from poems.corrections.places import Bounds
from poems.models import PoemDetails, TypedAuthor
from poetry_model.finder.roles import Place

StoredPlaces = Mapping[str, Sequence[int]]


def places_to_store(pages: Sequence[Page], bounds: Sequence[Bounds], first: int, last: int) -> StoredPlaces:
    """Where these poems stand. `previous` is the start of the poem before, by which a join with it is noticed."""
    places = {"first": bounds[first].first, "last": bounds[last].last}
    if first:
        places["previous"] = bounds[first - 1].first
    return {name: [pages[page].pk, pages[page].text_version, line] for name, (page, line) in places.items()}


@dataclass
class PlacedDetails:
    row: PoemDetails
    bounds: Bounds  # those that the row names, in the present text


class BookDetails:
    """What people have said of a book's poems, by each poem's place in `bounds`.

    What was said of a poem that has been joined to the one before, or is no poem any more, is left out. It comes back
    with the poem.
    """

    def __init__(self, book_id: int, bounds: Sequence[Bounds]) -> None:
        self._book_id = book_id
        self._starts = [each.first for each in bounds]
        self._ends = [each.last for each in bounds]
        in_force = Q(correction__book=book_id, correction__undone_by=None)

        self.of_poem: dict[int, PlacedDetails] = {}
        newest = {row.key: row for row in PoemDetails.objects.filter(in_force).order_by("pk")}
        for row in sorted(newest.values(), key=lambda row: row.pk):
            places = self._present(row.places)
            if poems := self._poems_at(places):
                self.of_poem[poems[0]] = PlacedDetails(row, Bounds(places["first"], places["last"]))

        authors: dict[int, TypedAuthor] = {}
        for typed in TypedAuthor.objects.filter(in_force).order_by("pk"):
            authors.update(dict.fromkeys(self._poems_at(self._present(typed.places)), typed))
        self.authors = {poem: typed for poem, typed in authors.items() if typed.name is not None}

    def row(self, poem: int) -> PoemDetails | None:
        return self.of_poem[poem].row if poem in self.of_poem else None

    def typed_title(self, poem: int) -> str | None:
        return self.of_poem[poem].row.title if poem in self.of_poem else None

    def typed_author(self, poem: int) -> str | None:
        return self.authors[poem].name if poem in self.authors else None

    @cached_property
    def _moves(self) -> LineMoves:
        return LineMoves(Q(page__book=self._book_id))

    @cached_property
    def _indexes(self) -> dict[int, int]:
        return dict(Page.objects.filter(book=self._book_id).values_list("pk", "index"))

    def _present(self, stored: StoredPlaces) -> dict[str, Place]:
        return {
            name: Place(self._indexes[page], self._moves.line(page, version, line))
            for name, (page, version, line) in stored.items()
        }

    def _poems_at(self, places: Mapping[str, Place]) -> range:
        first = bisect_left(self._ends, places["first"])
        if "previous" in places:
            first = max(first, bisect_right(self._starts, places["previous"]))
        return range(first, bisect_right(self._starts, places["last"]))
