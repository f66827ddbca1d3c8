"""The role of each line of a book: the network's view of each page, corrected by the structure of the whole."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from formats.lines import PageLines, lines_of
from formats.ocr.plain_layout import lay_out
from poetry_model.finder.network import Finder, sigmoid
from poetry_model.finder.roles import BookRoles, GivenRoles, Place, Role
from poetry_model.finder.screening import predict_verse
from poetry_model.finder.structure.authors import mark_authors
from poetry_model.finder.structure.book import Book, Line
from poetry_model.finder.structure.bounds import Boundary, mark_poem_starts
from poetry_model.finder.structure.contents import Contents
from poetry_model.finder.structure.gaps import find_gaps
from poetry_model.finder.structure.lineation import mark_stanzas, mark_turn_overs, take_in_initial
from poetry_model.finder.structure.running_heads import PageNumbers, mark_running_heads
from poetry_model.finder.structure.verse import settle_verse


def predict_roles(pages: Sequence[PageLines], finder: Finder, given: GivenRoles | None = None) -> BookRoles:
    """The pages are a whole book, in order. People's roles, in `given`, outrank the finder's."""
    if not pages:
        return BookRoles([], [], [])
    book, boundaries = _read_book(pages, finder)
    return _book_roles(pages, book, boundaries).overruled_by(given or {})


def start_odds(pages: Sequence[PageLines], finder: Finder) -> dict[Place, float]:
    """The log odds that a poem starts, at each line where one could."""
    _, boundaries = _read_book(pages, finder)
    return {boundary.first.place: boundary.odds for boundary in boundaries}


def _with_boxes(page: PageLines) -> PageLines:
    if page.boxes.any() or not any(page.texts):
        return page
    return replace(page, boxes=lines_of(lay_out("\n".join(page.texts), 0)).boxes)


def _read_book(pages: Sequence[PageLines], finder: Finder) -> tuple[Book, list[Boundary]]:
    pages = list(map(_with_boxes, pages))
    book = Book(pages, predict_verse(pages, finder))
    numbers = PageNumbers(book)
    contents = Contents(book, numbers)
    mark_running_heads(book, numbers)
    settle_verse(book, contents)
    gaps = find_gaps(book)
    mark_authors(book, gaps, contents)
    boundaries = mark_poem_starts(book, gaps, contents)
    for poem in _poems(book):
        mark_turn_overs(book, poem)
        if _is_stray(book, poem):
            for line in poem:
                line.role = Role.OTHER
        else:
            mark_stanzas(book, poem)
    for boundary in boundaries:
        if boundary.first.role == Role.POEM_START:
            take_in_initial(book, boundary.first)
        else:
            for line in boundary.title:
                line.role = Role.OTHER
    return book, boundaries


def _poems(book: Book) -> list[list[Line]]:
    poems: list[list[Line]] = []
    for line in book.lines:
        if line.role == Role.POEM_START:
            poems.append([line])
        elif line.is_verse:
            poems[-1].append(line)
    return poems


def _is_stray(book: Book, poem: Sequence[Line]) -> bool:
    """Whether it is too slight to be a poem: one line, unless that is surely verse and its page has no other."""
    if any(line.role != Role.TURN_OVER for line in poem[1:]):
        return False
    return poem[0].verse_logit < 2 or sum(line.is_verse for line in book.pages[poem[0].page]) > len(poem)


def _book_roles(pages: Sequence[PageLines], book: Book, boundaries: Sequence[Boundary]) -> BookRoles:
    roles = [[Role.OTHER] * len(page.texts) for page in pages]
    scores = [[0.0] * len(page.texts) for page in pages]
    chances = sigmoid(np.array([line.verse_logit for line in book.lines])).tolist()
    for line, chance in zip(book.lines, chances, strict=True):
        roles[line.place.page][line.place.line] = line.role
        scores[line.place.page][line.place.line] = chance
    doubt = [0.0] * len(pages)
    for boundary in boundaries:
        odds = [boundary.odds]
        if boundary.odds > 0:
            odds.append(boundary.first.verse_logit)
            if boundary.title:
                odds.append(boundary.title_odds)
        page = boundary.first.place.page
        doubt[page] = max(doubt[page], 2 * float(sigmoid(-np.abs(odds).min())))
    return BookRoles(roles, doubt, scores)
