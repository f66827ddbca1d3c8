"""Carrying roles and line numbers from the text that they were given on to a page's present text."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import pairwise

from django.db.models import Q

from corpus.models import TextVersion
from corpus.text_versions.reading import carry_lines
from poetry_model.finder.roles import VERSE_ROLES, Role


@lru_cache(maxsize=4096)
def _moves(page_id: int, version: int, _renumbered_at: datetime | None) -> Mapping[int, int]:
    """Remembered, since every edit asks again for every page. The answer holds until the page is next renumbered."""
    return carry_lines(page_id, version)


class LineMoves:
    """Where lines have gone. Only new OCR moves any, so most pages need no query of their own."""

    def __init__(self, versions: Q) -> None:
        """`versions` chooses the text versions of the pages that will be asked about."""
        renumbering = TextVersion.objects.filter(versions, keeps_lines=False)
        rows = renumbering.order_by("number").values_list("page", "number", "created_at")
        self._last_renumbered = {page: (number, created_at) for page, number, created_at in rows}

    def since(self, page_id: int, version: int) -> Mapping[int, int] | None:
        """The present number of each line of that version, or None if no line has moved."""
        number, created_at = self._last_renumbered.get(page_id, (0, None))
        return _moves(page_id, version, created_at) if number > version else None

    def line(self, page_id: int, version: int, line: int) -> int:
        """A line that is gone is taken to follow the last line above it that is not."""
        moves = self.since(page_id, version)
        if moves is None:
            return line
        if line in moves:
            return moves[line]
        return max((new + 1 for old, new in moves.items() if old < line), default=0)


def carried_roles(old: Sequence[str], moves: Mapping[int, int] | None, text: str) -> list[Role]:
    """A role for each line of `text`. A poem whose first line is gone or empty starts at its next line."""
    lines = text.split("\n")
    roles: dict[int, Role] = {}
    start_is_owed = False
    for number, role in enumerate(map(Role, old)):
        new = number if moves is None else moves.get(number)
        if new is None or new >= len(lines) or not lines[new].strip():
            start_is_owed = start_is_owed or role == Role.POEM_START
        elif start_is_owed and role in VERSE_ROLES:
            roles[new] = Role.POEM_START
            start_is_owed = False
        elif new not in roles or (role in VERSE_ROLES and roles[new] not in VERSE_ROLES) or role == Role.POEM_START:
            roles[new] = role
    if moves is not None:
        _fill_gaps(roles, lines)
    return [roles.get(number, Role.OTHER) for number in range(len(lines))]


def _fill_gaps(roles: dict[int, Role], lines: Sequence[str]) -> None:
    """A line that only the new OCR has is verse if it stands inside a poem."""
    known = sorted(roles)
    for above, below in pairwise(known):
        if roles[above] in VERSE_ROLES and roles[below] in VERSE_ROLES - {Role.POEM_START}:
            roles.update({number: Role.VERSE for number in range(above + 1, below) if lines[number].strip()})
