"""Footnotes below verse, which a poem passes over on its way to the next page."""

import re
from collections.abc import Sequence
from statistics import median

from poetry_model.finder import phrases
from poetry_model.finder.roles import Role
from poetry_model.finder.structure.book import Book, Line

_NOTE_MARK = re.compile(
    r"[*\u2020\u2021\xa7\xb6^\xb9\xb2\xb3\u2022]+ ?\S|\[?\d{1,2}[.)\]]? ?[^\W\d]|\[[A-Z]|[tJfX+] [A-Z]"
)


def mark_footnotes(book: Book) -> None:
    """Notes begin below the verse, with a mark or in smaller type, and run to the foot of the page."""
    for body in map(book.body, range(len(book.pages))):
        for start, line in enumerate(body[1:], start=1):
            if line.space_above > 0.15 and _are_footnotes(book, body[:start], body[start:]):
                for note in body[start:]:
                    note.role = Role.NOTE
                break


def _are_footnotes(book: Book, above: Sequence[Line], rest: Sequence[Line]) -> bool:
    verse = [line for line in above if line.is_verse]
    first = rest[0]
    is_marked = bool(_NOTE_MARK.match(first.text))
    if 2 * len(verse) < len(above) or (first.is_verse and not is_marked) or phrases.is_in_capitals(first.text):
        return False
    if any(line.opens_column for line in rest):
        return False
    size = median(line.type_size for line in rest) / (median(line.type_size for line in verse) or 1)
    if first.is_verse:
        return size < 0.88 and len(rest) < 4 and not first.text[0].isdigit()
    if any(line.is_verse for line in rest):
        return is_marked and size < 0.93 and not book.is_plain_text and phrases.is_sentence_like(first.text)
    return (is_marked and len(first.letters) > 3) or (size < 0.93 and phrases.is_sentence_like(first.text))
