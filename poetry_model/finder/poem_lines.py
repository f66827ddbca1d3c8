"""Which lines belong to which poem, by their roles."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from formats.lines import PageLines
from poetry_model.finder.roles import VERSE_ROLES, Place, Role


@dataclass
class PoemLines:
    title: list[Place]
    verse: list[Place] = field(default_factory=list)
    authors_below: list[Place] = field(default_factory=list)  # those before the next poem's first line
    authors_above: list[Place] = field(default_factory=list)  # those since the last poem's last line
    embedded: bool = True


def gather_poems(pages: Sequence[PageLines], roles: Sequence[Sequence[Role]]) -> list[PoemLines]:
    """Verse before the first poem-start begins a poem too. A title with no poem-start below it is ignored."""
    poems: list[PoemLines] = []
    titles: list[Place] = []
    authors: list[Place] = []
    for page, (lines, its_roles) in enumerate(zip(pages, roles, strict=True)):
        filled = [(Place(page, line), role) for line, role in enumerate(its_roles) if lines.texts[line]]
        is_mostly_verse = 2 * sum(role in VERSE_ROLES for _, role in filled) >= len(filled)
        for place, role in filled:
            if role == Role.TITLE:
                titles.append(place)
            elif role == Role.AUTHOR:
                authors.append(place)
            elif role in VERSE_ROLES:
                if role == Role.POEM_START or not poems:
                    nearest = [title for title in titles if title.page == titles[-1].page]
                    poems.append(PoemLines(nearest, authors_above=authors))
                poems[-1].verse.append(place)
                poems[-1].embedded &= not is_mostly_verse
                titles = []
                authors = poems[-1].authors_below = []
    return poems
