"""Poems, assembled from the roles of a book's lines. No model runs here, so people's roles are obeyed exactly."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import fmean

from formats.lines import PageLines
from poetry_model.finder.attribution import AuthorSource, attribute
from poetry_model.finder.poem_lines import PoemLines, gather_poems
from poetry_model.finder.poem_text import TextCleaner
from poetry_model.finder.roles import BookRoles, Place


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
    pages: Sequence[PageLines],
    book_roles: BookRoles,
    creator: str = "",
    book_title: str = "",
    corrected: Container[Place] = (),
) -> list[FoundPoem]:
    """A poem begins at each poem-start, and takes every line of verse until the next. The pages are a whole book.

    `corrected` holds the lines whose text people have corrected.
    """
    poems = gather_poems(pages, book_roles.roles)
    cleaner = TextCleaner(pages, book_roles.roles, corrected)
    authors = attribute(pages, poems, creator, book_title)
    return [
        FoundPoem(
            title=cleaner.title(poem.title),
            text=cleaner.verse(poem.verse),
            score=fmean(book_roles.verse_scores[page][line] for page, line in poem.verse),
            embedded=poem.embedded,
            parts=_parts(poem, author.lines),
            author=author.name,
            author_source=author.source,
        )
        for poem, author in zip(poems, authors, strict=True)
    ]


def _parts(poem: PoemLines, author_lines: Sequence[Place]) -> list[Part]:
    return [
        Part(
            page,
            lines=[place.line for place in verse],
            title_lines=[place.line for place in poem.title if place.page == page],
            author_lines=[place.line for place in author_lines if place.page == page],
        )
        for page, verse in groupby(poem.verse, lambda place: place.page)
    ]
