"""Mentions in their context."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.db.models import QuerySet

from corpus.replies import BookInfo, book_info
from corpus.text_versions.reading import carrier
from entities.models import IndexedMention
from entities.models.index import MentionSource, PlacedBy
from entities.names.counts import poem_title
from entities.names.selection import Access
from formats.mentions import Excerpt, excerpt


@dataclass
class QuotedMention:
    book: BookInfo
    index: int  # of its page in the book
    leaf: int
    printed_number: str
    start: int
    end: int
    label: int
    text: Excerpt
    source: MentionSource
    placed_by: PlacedBy
    poem: str  # its title or first line; empty outside poems
    poet: str


def with_context(mentions: QuerySet[IndexedMention]) -> QuerySet[IndexedMention]:
    return mentions.select_related("page__book", "poem").defer("page__layout", "page__tokens")


def present_place(mention: IndexedMention) -> tuple[int, int]:
    """Its page may have been corrected since it was indexed."""
    if mention.text_version == mention.page.text_version:
        return mention.start, mention.end
    moved = carrier(mention.page_id, mention.text_version, mention.page.text_version).carry(mention.start, mention.end)
    return moved.start, moved.end


def quoted(mentions: Iterable[IndexedMention], access: Access) -> Iterator[QuotedMention]:
    for mention in mentions:
        page = mention.page
        start, end = present_place(mention)
        poem = mention.poem if page.book.collection_id in access.collections_with_poems else None
        yield QuotedMention(
            book=book_info(page.book),
            index=page.index,
            leaf=page.leaf,
            printed_number=page.printed_number,
            start=start,
            end=end,
            label=mention.label_id,
            text=excerpt(page.text, start, end),
            source=MentionSource(mention.source),
            placed_by=PlacedBy(mention.placed_by),
            poem=poem_title(poem.title, poem.text) if poem else "",
            poet=poem.author if poem else "",
        )
