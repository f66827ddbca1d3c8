"""Finding the books under some paths, for commands that work on files alone."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from formats.books.files import take_inventory
from formats.books.grouping import BookFiles, books_of
from formats.errors import FormatError


@contextmanager
def books_under(
    paths: Sequence[Path], on_note: Callable[[str], None] = lambda _: None
) -> Iterator[tuple[list[BookFiles], list[FormatError]]]:
    """The books, each once however many copies it has, and the errors of files that could not be opened.

    `on_note` is given a message about any files that are left out.
    """
    with tempfile.TemporaryDirectory() as scratch:
        inventory = take_inventory(list(paths), Path(scratch))
        books: dict[str, BookFiles] = {}
        for book in books_of(inventory):
            first = books.setdefault(book.identifier, book)
            if first is not book:
                on_note(f"Left out, as a second book named {book.identifier}: {book.shown}")
        for note in inventory.notes().values():
            on_note(note)
        if not books and not inventory.failures:
            inventory.failures.append(FormatError("there is no book in it", file=", ".join(map(str, paths))))
        yield list(books.values()), inventory.failures
