"""A whole TEI file, written a poem at a time."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from formats.tei.header import tei_header
from formats.tei.markup import OPENING, book_id, serialised
from formats.tei.poem import poem_division
from formats.tei.records import EncodedPoem, Header


def tei_document(header: Header, poems: Iterable[EncodedPoem]) -> Iterator[bytes]:
    """The poems of one book must come together, and the header must list that book."""
    yield OPENING
    yield serialised(tei_header(header), depth=1)
    yield b"  <text>\n    <body>\n"
    is_empty = True
    for book, its_poems in groupby(poems, lambda poem: poem.book):
        is_empty = False
        yield f'      <div type="book" source="#{book_id(book)}">\n'.encode()
        for poem in its_poems:
            yield serialised(poem_division(poem, header.people), depth=4)
        yield b"      </div>\n"
    if is_empty:
        yield b"      <p/>\n"  # TEI allows no empty body
    yield b"    </body>\n  </text>\n</TEI>\n"
