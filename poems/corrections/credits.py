"""Who corrected what in each poem."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from uuid import UUID

from django.db.models import Q

from poems.corrections.carrying import LineMoves
from poems.corrections.details import BookDetails
from poems.corrections.page_roles import given_in_force
from poems.corrections.places import Bounds, stored_bounds
from poems.models import Correction, GivenRoles, PoemDetails, TypedAuthor
from poetry_model.finder.roles import Place, Role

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
    corrections = [*_to_lines(book_id, bounds), *_to_details(book_id, bounds)]
    latest: dict[int, dict[tuple[str, Part], Credit]] = defaultdict(dict)
    for poem, what, correction in sorted(corrections, key=lambda each: each[2].pk):
        name = correction.author.username
        latest[ids[poem]][name, what] = Credit(name, correction.created_at, what)
    return {poem: list(credits.values()) for poem, credits in latest.items()}


def _to_lines(book_id: int, bounds: list[Bounds]) -> list[tuple[int, Part, Correction]]:
    """A changed line between two poems counts for the one on its page. If both are, the editor's poem decides."""
    changing = given_in_force().filter(~Q(replaced=[]) | Q(roles__isnull=True), page__book=book_id)
    rows = list(changing.select_related("correction__author", "page").defer("page__text", "page__layout"))
    taken_back = {(row.page_id, row.correction.project): row.pk for row in rows if row.roles is None}
    removals = {row.correction_id for row in rows if _removes_the_start(row)}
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
            if not is_inside and row.correction_id in removals:
                continue
            neighbours = [after] if is_inside else [poem for poem in (after, after - 1) if 0 <= poem < len(bounds)]
            on_page = [poem for poem in neighbours if bounds[poem].first.page <= page <= bounds[poem].last.page]
            poems = [poem for poem in on_page if poem == edited] or on_page[:1]
            found += [(poem, "lines", row.correction) for poem in poems]
    return found


def _removes_the_start(row: GivenRoles) -> bool:
    """Whether the edited poem's first line was taken out, as by "not a poem", which corrects none of its neighbours."""
    if not row.correction.place:
        return False
    page, line = row.correction.place
    return page == row.page.index and [line, Role.POEM_START] in row.replaced and row.roles[line] == Role.OTHER


def _to_details(book_id: int, bounds: list[Bounds]) -> list[tuple[int, Part, Correction]]:
    corrections = Correction.objects.filter(book=book_id, undone_by=None).select_related("author").in_bulk()
    # Later rows repeat the title, so it belongs to the row that last changed it.
    titled_in: dict[UUID, PoemDetails] = {}
    for row in PoemDetails.objects.filter(correction__book=book_id, correction__undone_by=None).order_by("pk"):
        if row.key not in titled_in or titled_in[row.key].title != row.title:
            titled_in[row.key] = row
    details = BookDetails(book_id, bounds)
    titles = {poem: titled_in[each.row.key] for poem, each in details.of_poem.items() if each.row.title is not None}
    typed: dict[Part, Mapping[int, PoemDetails | TypedAuthor]] = {"title": titles, "author": details.authors}
    return [(poem, what, corrections[row.correction_id]) for what, rows in typed.items() for poem, row in rows.items()]
