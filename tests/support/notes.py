"""One book's pages together with its notes."""

from formats.books.discovery import books_under
from formats.books.pairing import arrange_leaves
from formats.books.reading import read_page
from tests.support.files import write


def pages_and_notes(folder, files):
    with books_under([write(folder, files)]) as ((book,), failures):
        assert not failures
        return [read_page(leaf, None) for leaf in arrange_leaves(book)], book.notes


def page_and_notes(folder, name, content):
    (page,), notes = pages_and_notes(folder, {name: content})
    return page.text, notes
