"""Who corrected what in each poem."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from django.db.models import Q

from poems.corrections.carrying import LineMoves
from poems.corrections.details import AUTHOR_THROUGH, details_of_poems
from poems.corrections.page_roles import given_in_force
from poems.corrections.places import Bounds, Place, stored_bounds
from poems.models import AuthorSource, Correction, Poem, PoemDetails

Part = Literal["lines", "title", "author"]


@dataclass(frozen=True)
class Credit:
    by: str  # a username
    at: datetime  # of their latest such correction
    what: Part  # the roles of its lines, or a typed title or author


def poem_credits(book_id: int) -> dict[int, list[Credit]]:
    """By the poem's id, the corrections to it that are in force. Those of its text are kept with the pages."""
    stored = stored_bounds(book_id)
    ids = list(stored)
    bounds = list(stored.values())
    corrections = [*_to_lines(book_id, bounds), *_to_details(book_id, ids, bounds)]
    latest: dict[int, dict[tuple[str, Part], Credit]] = defaultdict(dict)
    for poem, what, correction in sorted(corrections, key=lambda each: each[2].pk):
        name = correction.author.username
        latest[ids[poem]][name, what] = Credit(name, correction.created_at, what)
    return {poem: list(credits.values()) for poem, credits in latest.items()}


def _to_lines(book_id: int, bounds: list[Bounds]) -> list[tuple[int, Part, Correction]]:
    """A changed line between two poems counts for the one on its page. If both are, the editor's poem decides."""
    rows = list(given_in_force().filter(page__book=book_id).select_related("correction__author", "page"))
    taken_back = {(row.page_id, row.correction.project): row.pk for row in rows if row.roles is None}
    moves = LineMoves(Q(page__book=book_id))
    ends = [each.last for each in bounds]
    found: list[tuple[int, Part, Correction]] = []
    for row in rows:
        if row.correction.undoes_id or row.pk < taken_back.get((row.page_id, row.correction.project), 0):
            continue
        page = row.page.index
        edited = bisect_left(ends, Place(*row.correction.place)) if row.correction.place else None
        for line, _ in row.replaced:
            place = Place(page, moves.line(row.page_id, row.text_version, line))
            after = bisect_left(ends, place)
            is_inside = after < len(bounds) and bounds[after].first <= place
            neighbours = [after] if is_inside else [poem for poem in (after, after - 1) if 0 <= poem < len(bounds)]
            on_page = [poem for poem in neighbours if bounds[poem].first.page <= page <= bounds[poem].last.page]
            poems = [poem for poem in on_page if poem == edited] or on_page[:1]
            found += [(poem, "lines", row.correction) for poem in poems]
    return found


def _to_details(book_id: int, ids: list[int], bounds: list[Bounds]) -> list[tuple[int, Part, Correction]]:
    rows = PoemDetails.objects.filter(correction__book=book_id, correction__undone_by=None).order_by("pk")
    typed_in: dict[tuple[object, Part], tuple[str | None, Correction]] = {}
    for row in rows.select_related("correction__author"):
        values: dict[Part, str | None] = {"title": row.title, "author": row.author}
        for what, value in values.items():
            earlier = typed_in.get((row.key, what))
            if not earlier or earlier[0] != value:
                typed_in[row.key, what] = (value, row.correction)

    typed_authors = dict(
        Poem.objects.filter(book=book_id, author_source=AuthorSource.PERSON).values_list("pk", "author")
    )
    found: dict[tuple[int, Part], Correction] = {}
    for poem, details in sorted(details_of_poems(book_id, bounds).items()):
        row = details.row
        if row.title is not None:
            found[poem, "title"] = typed_in[row.key, "title"][1]
        if row.author is not None:
            through = details.places.get(AUTHOR_THROUGH, bounds[poem].first)
            for each in range(poem, bisect_right(bounds, through, key=lambda each: each.first)):
                if typed_authors.get(ids[each], "") == row.author:
                    found[each, "author"] = typed_in[row.key, "author"][1]
    return [(poem, what, correction) for (poem, what), correction in found.items()]
