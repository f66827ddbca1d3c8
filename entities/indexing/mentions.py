"""The mentions of a book while it is being indexed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import regex

from entities.indexing.book_text import BookText, Printing
from entities.indexing.gathering import PageSpans
from entities.indexing.identities import Identity, wording_key
from entities.models.index import MentionSource, PlacedBy
from formats.annotated.documents import Span
from formats.mentions import is_name, one_line

_LONGEST_WORDING = 200
_LONGEST_TITLE = 20
_TITLE = regex.compile(
    r"\b(?:(?:Mrs?|Ms|Dr|St|Mme|Mlle|Capt|Col|Rev)\.?|Miss|Sir|Lady|Lord|Madame?|Monsieur|Captain|Colonel|Aunt|Uncle)\s+$"
)


@dataclass(slots=True)
class BookMention:
    page: int
    span: Span
    offset: int  # of its start in the book's text
    label: int
    source: MentionSource
    printing: Printing | None
    words: str
    key: str
    is_phrase: bool
    # Naming sets these.
    identity: Identity
    follows_page: int
    placed_by: PlacedBy = PlacedBy.MACHINE


def book_mentions(
    book: BookText, pages: Mapping[int, PageSpans], label_ids: Mapping[str, int]
) -> Iterator[BookMention]:
    """In reading order. Each starts under its own wording."""
    for page_id, page in book.pages.items():
        for span in pages[page_id].spans if page_id in pages else ():
            own_words = one_line(page.text[span.start : span.end])
            if not own_words:
                continue
            is_phrase = not is_name(own_words)
            words = own_words if is_phrase else _with_title(page.text, span)
            key = wording_key(words)
            yield BookMention(
                page=page_id,
                span=span,
                offset=book.page_starts[page_id] + span.start,
                label=label_ids[span.label],
                source=pages[page_id].source,
                printing=book.printing_at(page_id, span.start),
                words=words[:_LONGEST_WORDING].rstrip(),
                key=key,
                is_phrase=is_phrase,
                identity=Identity(label=label_ids[span.label], key=key, is_phrase=is_phrase),
                follows_page=page_id,
            )


def _with_title(text: str, span: Span) -> str:
    """Many taggers and guidelines leave the title out of a span, yet it alone tells Mr. Bennet from Mrs. Bennet."""
    title = _TITLE.search(text, max(0, span.start - _LONGEST_TITLE), span.start)
    return one_line(text[title.start() if title else span.start : span.end])
