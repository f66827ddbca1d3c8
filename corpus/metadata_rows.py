"""Matching the rows of metadata tables to a collection's books."""

from collections.abc import Iterator
from pathlib import PurePath

from corpus.destinations import Destination
from formats.metadata import Metadata


class MetadataRows:
    """A table may name a book in any case, or by its file."""

    def __init__(self) -> None:
        self._rows: dict[str, Metadata] = {}
        self.unused: dict[str, str] = {}

    def add(self, rows: dict[str, Metadata]) -> None:
        self._rows |= {_book_key(name): metadata for name, metadata in rows.items()}
        self.unused |= {_book_key(name): name for name in rows}

    def apply_to(self, destination: Destination) -> Iterator[tuple[str, bool]]:
        """Each book that has a row, and whether the row changed it."""
        for book in destination.books() if self._rows else ():
            if metadata := self._rows.get(key := _book_key(book.identifier)):
                self.unused.pop(key, None)
                yield book.identifier, destination.describe(book, metadata, overwrite=True)


def _book_key(name: str) -> str:
    name = PurePath(name).name.casefold()
    for ending in ("_djvu.xml", ".pdf", ".txt", ".zip"):
        name = name.removesuffix(ending)
    return name
