"""Poems, assembled from the roles of a book's lines. No model runs here, so people's roles are obeyed exactly."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby
from statistics import fmean

from formats.lines import PageLines
from poetry_model.finder.roles import VERSE_ROLES, BookRoles, Role


class AuthorSource(StrEnum):
    NONE = ""
    SIGNATURE = "signature"
    HEADING = "heading"
    BOOK = "book"


@dataclass
class Part:
    """What one page holds of a poem. It always has verse."""

    page: int
    lines: list[int]
    title_lines: list[int] = field(default_factory=list)
    author_lines: list[int] = field(default_factory=list)


@dataclass
class FoundPoem:
    title: str
    text: str  # with an empty line between stanzas
    score: float  # the mean probability that its lines are verse
    embedded: bool  # under half the lines of each of its pages are verse
    parts: list[Part]
    author: str = ""
    author_source: AuthorSource = AuthorSource.NONE


def assemble_poems(
    pages: Sequence[PageLines], book_roles: BookRoles, creator: str = "", book_title: str = ""
) -> list[FoundPoem]:
    """A poem begins at each poem-start, and takes every line of verse until the next."""
    poems: list[tuple[list[tuple[int, int]], list[tuple[int, int]], list[tuple[int, int]]]] = []
    titles: list[tuple[int, int]] = []
    for page, roles in enumerate(book_roles.roles):
        for line, role in enumerate(roles):
            if not pages[page].texts[line]:
                continue
            if role == Role.TITLE:
                titles.append((page, line))
            elif role == Role.AUTHOR and poems:
                poems[-1][2].append((page, line))
            elif role in VERSE_ROLES:
                if role == Role.POEM_START or not poems:
                    poems.append(([], titles, []))
                poems[-1][0].append((page, line))
                titles = []
    found = []
    for verse, titles, authors in poems:
        parts = [
            Part(
                page,
                [line for _, line in own],
                [n for p, n in titles if p == page],
                [n for p, n in authors if p == page],
            )
            for page, own in groupby(verse, lambda place: place[0])
        ]
        breaks = {Role.STANZA_START: "\n\n", Role.TURN_OVER: " "}
        text = "".join(breaks.get(book_roles.roles[page][line], "\n") + pages[page].texts[line] for page, line in verse)
        author = " ".join(pages[page].texts[line] for page, line in authors)
        found.append(
            FoundPoem(
                title=" ".join(pages[page].texts[line] for page, line in titles),
                text=text.strip(),
                score=fmean(book_roles.verse_scores[page][line] for page, line in verse),
                embedded=all(
                    2 * sum(role in VERSE_ROLES for role in book_roles.roles[part.page])
                    < sum(map(bool, pages[part.page].texts))
                    for part in parts
                ),
                parts=parts,
                author=author,
                author_source=AuthorSource.SIGNATURE if author else AuthorSource.NONE,
            )
        )
    return found
