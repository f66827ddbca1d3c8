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
        """Update each book that has a row. Yields its identifier, and whether the row changed it."""
        if not self._rows:
            return
        for book in destination.books():
            key = _book_key(book.identifier)
            if metadata := self._rows.get(key):
                self.unused.pop(key, None)
                yield book.identifier, destination.describe(book, metadata, overwrite=True)


def _book_key(name: str) -> str:
    name = PurePath(name).name.casefold()
    for ending in ("_djvu.xml", ".pdf", ".txt", ".zip", ".epub", ".xml", ".tei", ".mets"):
        name = name.removesuffix(ending)
    return name
