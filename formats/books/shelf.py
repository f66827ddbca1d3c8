"""The books under some paths, for commands that work on files alone."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from formats.books.files import take_inventory
from formats.books.grouping import BookFiles, group_into_books
from formats.errors import FormatError


@contextmanager
def books_under(paths: Sequence[Path]) -> Iterator[tuple[list[BookFiles], list[FormatError]]]:
    """Each book once, however many copies it has; and what could not be opened."""
    with tempfile.TemporaryDirectory() as scratch:
        inventory = take_inventory(list(paths), Path(scratch))
        books: dict[str, BookFiles] = {}
        for book in group_into_books(inventory.files):
            books.setdefault(book.identifier, book)
        if not books and not inventory.failures:
            inventory.failures.append(FormatError("there is no book in it", file=", ".join(map(str, paths))))
        yield list(books.values()), inventory.failures
