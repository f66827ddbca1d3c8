"""Who wrote each poem: its signature, the heading that it stands under, or the creator of a book by one poet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from rapidfuzz import fuzz

from formats.lines import PageLines
from poetry_model.finder import phrases
from poetry_model.finder.poem_lines import PoemLines
from poetry_model.finder.roles import Place

_FRONT_PAGES = 16  # among which the title page is looked for
_LONGEST_SILENCE = 6  # pages with no poem, after which a poet's heading no longer holds
_NOT_ONE_POET = re.compile(r";|&|\b(and|et al|eds?|editors?|edited|comp|compiler|tr|trans|translator|various)\b", re.I)
_EDITED = re.compile(
    r"\b(edited|selected|compiled|collected|chosen|arranged|translated)\b(?! (poems|works|verse))", re.I
)
_MANY_POETS = re.compile(
    r"\b(antholog\w+|miscellany|treasury|magazine|review|journal|poets|(various|several|many|other) (authors|writers)"
    r"|and others)\b",
    re.IGNORECASE,
)


class AuthorSource(StrEnum):
    NONE = ""
    SIGNATURE = "signature"
    HEADING = "heading"
    BOOK = "book"


@dataclass(frozen=True)
class Author:
    name: str = ""
    source: AuthorSource = AuthorSource.NONE
    lines: list[Place] = field(default_factory=list)


def attribute(pages: Sequence[PageLines], poems: Sequence[PoemLines], creator: str, book_title: str) -> list[Author]:
    """An author for each poem, with no name where the book does not say."""
    heads_poems = bool(poems and poems[0].authors_above)  # which settles a name that is halfway between two poems
    signatures = [
        _signature_lines(pages, poem, following, heads_poems)
        for poem, following in zip(poems, [*poems[1:], None], strict=False)
    ]
    authors = []
    section = Author()  # the poet whose heading is in force
    last_page = 0
    for poem, taken, signature in zip(poems, [[], *signatures], signatures, strict=False):
        heading = [place for place in poem.authors_above if place not in taken]
        byline = [place for place in heading if poem.title and place > poem.title[0]]
        if poem.verse[0].page - last_page > _LONGEST_SILENCE:
            section = Author()
        if heading and not byline:
            section = _named(pages, heading, AuthorSource.HEADING)
        if signature:
            section = Author()
            authors.append(_named(pages, signature, AuthorSource.SIGNATURE))
        elif heading:
            authors.append(_named(pages, byline or heading, AuthorSource.HEADING))
        else:
            authors.append(Author() if _is_quotation(poem) else section)
        last_page = poem.verse[-1].page
    if not _is_one_poets(pages, poems, authors, creator, book_title):
        return authors
    of_book = Author(creator, AuthorSource.BOOK)
    return [
        author if author.name or _is_quotation(poem) else of_book for poem, author in zip(poems, authors, strict=True)
    ]


def _is_quotation(poem: PoemLines) -> bool:
    return poem.embedded and not poem.title


def _named(pages: Sequence[PageLines], lines: Sequence[Place], source: AuthorSource) -> Author:
    nearest = [place for place in lines if place.page == lines[-1].page]
    text = " ".join(pages[page].texts[line] for page, line in nearest)
    name = phrases.bare_name(text) or text
    return Author(_without_capitals(name) if phrases.is_in_capitals(name) else name, source, nearest)


def _without_capitals(name: str) -> str:
    return re.sub(r"\bMc(\w)", lambda match: "Mc" + match[1].upper(), name.title())


def _signature_lines(
    pages: Sequence[PageLines], poem: PoemLines, following: PoemLines | None, heads_poems: bool
) -> list[Place]:
    """Those of the author lines below a poem that sign it. The others head what follows."""
    if following is None:
        return poem.authors_below
    last = poem.verse[-1]
    next_start = (following.title or following.verse)[0]
    signature = []
    for place in poem.authors_below:
        page = pages[place.page]
        if place > next_start:
            break
        if page.texts[place.line].startswith(("\u2014", "\u2013", "-")):
            is_signature = True
        elif place.page != last.page:
            is_signature = page.is_plain_text and not heads_poems
        elif next_start.page != last.page:
            is_signature = not (page.is_plain_text and heads_poems)
        else:
            is_signature = _lies_as_signature(page, last.line, place.line, heads_poems)
        if not is_signature:
            break
        signature.append(place)
    return signature


def _lies_as_signature(page: PageLines, last_verse: int, line: int, heads_poems: bool) -> bool:
    """Between two poems on one page, a signature is set to the right, or is nearer to the poem above."""
    filled = [number for number, text in enumerate(page.texts) if text]
    above = filled[filled.index(line) - 1]
    below = filled[filled.index(line) + 1]
    left, top, _, bottom = page.boxes[line].tolist()
    verse = page.boxes[[number for number in filled if last_verse - 6 < number <= last_verse]]
    if left > verse[:, [0, 2]].mean():
        return True
    if page.is_plain_text or not page.boxes.any():
        lead = (below - line) - (line - above)
    else:
        lead = (page.boxes[below, 1] - bottom - top + page.boxes[above, 3]) / (bottom - top or 1)
    return bool(lead > 0.5 if heads_poems else lead > -0.5)


def _is_one_poets(
    pages: Sequence[PageLines], poems: Sequence[PoemLines], authors: Sequence[Author], creator: str, book_title: str
) -> bool:
    if not creator.strip() or _NOT_ONE_POET.search(creator) or _MANY_POETS.search(book_title):
        return False
    own = [author for poem, author in zip(poems, authors, strict=True) if not _is_quotation(poem)]
    others = [author.name for author in own if author.name and not _is_same_person(author.name, creator)]
    if len(set(others)) > 1 and len(others) > 0.15 * len(own):
        return False
    verse_lines = sum(len(poem.verse) for poem in poems)
    if verse_lines < 0.25 * sum(bool(text) for page in pages for text in page.texts):
        return False
    first_poem = next((poem.verse[0].page for poem in poems if poem.title), 0)
    front = [page.texts for page in pages[: min(_FRONT_PAGES, first_poem)] if len(page.texts) < 25]
    return not any(_EDITED.match(text) or (len(text) < 45 and _names_editor(text)) for page in front for text in page)


def _names_editor(text: str) -> bool:
    return bool(_EDITED.search(text)) and text.lower().endswith("by")


def _is_same_person(name: str, creator: str) -> bool:
    words = [word.lower() for word in phrases.WORD.findall(name)]
    creators = [word.lower() for word in phrases.WORD.findall(creator)]
    if all(len(word) == 1 for word in words):
        return set(words) <= {word[0] for word in creators}
    return any(fuzz.ratio(words[-1], word) > 80 for word in creators)
