"""A list of pages as someone types it, or pastes it from a table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from formats.errors import FormatError
from formats.tables import NoHeader, table_rows

_COLUMNS = {"book": ("book", "identifier", "bookid"), "leaf": ("leaf", "leaves"), "collection": ("collection",)}
_LEAVES = r"(\d{1,9})(?:[.,]0+)?(?:\s*[-\u2013]\s*(\d{1,9}))?"
_BOOK_AND_LEAVES = re.compile(rf"""(.*?[^\s,;|:])[\s,;|:]+(?:leaf\s+)?["']?{_LEAVES}["']?""", re.IGNORECASE)
_LONGEST_LINE = 300


@dataclass(frozen=True)
class ListedPages:
    line: int
    book: str
    leaves: range | None  # None for the whole book
    collection: str = ""
    whole_line: str = ""  # which may itself be the name of a book that ends in a number


def read_page_list(text: str) -> list[ListedPages]:
    """Under a header with book and leaf, any table; otherwise lines such as `book`, `book 12` or `book, 12-20`."""
    try:
        return [_from_row(line, row) for line, row in table_rows(text, _COLUMNS, key="book")]
    except NoHeader:
        return list(_from_lines(text))


def _leaves(first: str, last: str | None, line: int) -> range:
    if not (leaves := range(int(first), int(last or first) + 1)):
        raise FormatError(f"the range {first}-{last} runs backwards", line=line)
    return leaves


def _from_row(line: int, row: dict[str, str]) -> ListedPages:
    leaf = row.get("leaf", "")
    found = re.fullmatch(_LEAVES, leaf)
    if leaf and not found:
        raise FormatError(f"{leaf[:40]!r} is not a leaf's number, or a range such as 12-20", line=line)
    leaves = _leaves(found[1], found[2], line) if found else None
    return ListedPages(line, row["book"], leaves, row.get("collection", ""))


def _from_lines(text: str) -> Iterator[ListedPages]:
    for line, typed in enumerate(text.lstrip("\ufeff").splitlines(), start=1):
        typed = typed.strip(" \t,;|")[:_LONGEST_LINE]  # noqa: PLW2901
        if found := _BOOK_AND_LEAVES.fullmatch(typed):
            yield ListedPages(line, found[1].strip("\"'"), _leaves(found[2], found[3], line), whole_line=typed)
        elif typed.strip() and typed.casefold() not in _COLUMNS["book"]:
            yield ListedPages(line, typed.strip("\"'"), None)
