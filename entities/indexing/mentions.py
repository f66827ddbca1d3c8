"""The mentions of a book while it is being indexed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from entities.indexing.book_text import BookText, Printing
from entities.indexing.gathering import PageSpans
from entities.indexing.identities import Identity, wording_key
from entities.models.index import MentionSource, PlacedBy
from formats.annotated.documents import Span
from formats.mentions import is_name, one_line
from ner_model.grouping.context import Context, Mention
from ner_model.grouping.person_names import title_start

_LONGEST_WORDING = 200
_STRAY_MARKS = ' "\u201c\u201d\u2018_,;:!?\u2014'  # that taggers take in at the edges of a name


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

    @property
    def machine_link(self) -> str:
        return self.span.link if self.source == MentionSource.MODEL else ""


def book_mentions(
    book: BookText, pages: Mapping[int, PageSpans], label_ids: Mapping[str, int]
) -> Iterator[BookMention]:
    """In reading order. Each starts under its own wording."""
    context = Context(book.text)
    for page_id, page in book.pages.items():
        for span in pages[page_id].spans if page_id in pages else ():
            own_words = one_line(page.text[span.start : span.end])
            if not own_words:
                continue
            is_phrase = not is_name(own_words)
            offset = book.page_starts[page_id] + span.start
            end = book.page_starts[page_id] + span.end
            # A title that was left out of the span may be all that tells Mr. Bennet from Mrs. Bennet.
            start = offset if is_phrase else title_start(context, Mention(offset, end, 0))
            words = one_line(book.text[start:end]).strip(_STRAY_MARKS) or own_words
            key = wording_key(words)
            yield BookMention(
                page=page_id,
                span=span,
                offset=offset,
                label=label_ids[span.label],
                source=pages[page_id].source,
                printing=book.printing_at(page_id, span.start),
                words=words[:_LONGEST_WORDING].rstrip(),
                key=key,
                is_phrase=is_phrase,
                identity=Identity(label=label_ids[span.label], key=key, is_phrase=is_phrase),
                follows_page=page_id,
            )
