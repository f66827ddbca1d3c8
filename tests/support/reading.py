"""Files on disk to books in memory, as an import does, with no database."""

import tempfile
from pathlib import Path

from formats.books.book_metadata import metadata_of
from formats.books.discovery import books_under
from formats.books.files import take_inventory
from formats.books.grouping import group_into_books
from formats.books.pairing import arrange_leaves
from formats.books.reading import read_page
from tests.support.files import write


def read_books(*paths, language=None):
    with tempfile.TemporaryDirectory() as scratch:
        inventory = take_inventory(list(paths), Path(scratch))
        if inventory.failures:
            raise inventory.failures[0]
        return {
            book.identifier: [read_page(leaf, language) for leaf in arrange_leaves(book)]
            for book in group_into_books(inventory.files)
        }


def read_pages(folder, files, language=None):
    """The pages of the one book that these files make."""
    (pages,) = read_books(write(folder, files), language=language).values()
    return pages


def read_one(folder, name, content):
    (page,) = read_pages(folder, {name: content})
    return page.text


def read_described(folder, files):
    """The pages, the metadata and the notes of the one book that these files make."""
    with books_under([write(folder, files)]) as ((book,), failures):
        assert not failures
        pages = [read_page(leaf, None) for leaf in arrange_leaves(book)]
        return pages, metadata_of(book), book.notes


def numbered_texts(pages):
    return [(page.printed_number, page.text.text) for page in pages]
