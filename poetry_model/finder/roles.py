"""What each line of a book is. Poems are assembled from these roles, whether a finder or a person gave them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Role(StrEnum):
    TITLE = "title"
    POEM_START = "poem-start"
    STANZA_START = "stanza-start"
    VERSE = "verse"
    TURN_OVER = "turn-over"  # the end of a line of verse that was too long for the page
    AUTHOR = "author"
    RUNNING_HEAD = "running-head"  # page numbers too
    NOTE = "note"
    OTHER = "other"


VERSE_ROLES = frozenset({Role.POEM_START, Role.STANZA_START, Role.VERSE, Role.TURN_OVER})


class Place(NamedTuple):
    page: int  # counted from 0
    line: int


GivenRoles = Mapping[int, Sequence[Role]]  # people's roles, by the page's place in its book


@dataclass(frozen=True)
class BookRoles:
    """Each list has an entry for each page. A page's roles and scores have one for each line, empty lines included."""

    roles: list[list[Role]]
    doubt: list[float]  # from 0 to 1: how unsure the finder is of where poems begin and end on the page
    verse_scores: list[list[float]]  # the probability that a line is verse

    def overruled_by(self, given: GivenRoles) -> "BookRoles":
        """The same book with people's roles, which are certain, on the pages that have them."""
        book = BookRoles(list(self.roles), list(self.doubt), list(self.verse_scores))
        for page, roles in given.items():
            book.roles[page] = list(roles)
            book.doubt[page] = 0.0
            book.verse_scores[page] = [float(role in VERSE_ROLES) for role in roles]
        return book
