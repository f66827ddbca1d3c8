"""Indexing one book. Only the rows that differ are written, in short transactions, so that labelling need not wait."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from django.db import transaction
from more_itertools import chunked

from annotations.core.parts import parts_of
from annotations.core.snapshot import Snapshot
from corpus.models import Book
from entities.indexing.authority import Authority, Lookups
from entities.indexing.book_text import BookText
from entities.indexing.gathering import PageSpans, counted_spans
from entities.indexing.identities import Identity
from entities.indexing.mentions import BookMention, book_mentions
from entities.indexing.naming import moves_of, name_mentions
from entities.models import IndexedBook, IndexedMention, IndexedRelation, Name
from entities.models.index import UNDATED, Sources
from formats.annotated.parts import Part
from jobs.pacing import let_others_write
from measures.windows import window_at

_ROWS_AT_ONCE = 500
_MENTION_FIELDS = [field.attname for field in IndexedMention._meta.fields if not field.primary_key]


def index_book(snapshot: Snapshot, book: Book, authority: Authority, fingerprint: str) -> None:
    project = snapshot.project
    pages = counted_spans(snapshot, book)
    text = BookText(book, snapshot.text_versions)
    mentions = list(book_mentions(text, pages, snapshot.label_ids))
    parts = parts_of(project, text.pages.values())
    lookups = Lookups(authority)
    moves = moves_of(project.group_corrections.filter(book=book).order_by("pk"), snapshot.labels, lookups)
    name_mentions(text.text, mentions, lookups, moves)

    with transaction.atomic():
        if not Book.objects.filter(pk=book.pk).exists():
            return
        # With no fingerprint until it is whole, the book is indexed again after a crash.
        indexed, _ = project.indexed_books.update_or_create(book=book, defaults={"fingerprint": ""})
    indexed.decade = UNDATED if book.year is None else str(book.year // 10 * 10)
    names = _name_ids(indexed, mentions)
    _store_mentions(indexed, (_row(indexed, text, mention, names[mention.identity]) for mention in mentions))
    with transaction.atomic():
        indexed.relations.all().delete()
        IndexedRelation.objects.bulk_create(_relations(indexed, mentions, names), _ROWS_AT_ONCE)
        IndexedBook.objects.filter(pk=indexed.pk).update(
            fingerprint=fingerprint,
            lookups=list(lookups.answers.items()),
            decade=indexed.decade,
            pages_read=Counter(page.source.value for page in pages.values()),
            printings_read={sources.value: _printings_read(text, pages, parts, sources) for sources in Sources},
            disputed_pages=sum(page.is_disputed for page in pages.values()),
            taggers=sorted({page.tagger for page in pages.values() if page.tagger}),
            unmatched_labels=sorted({label for page in pages.values() for label in page.unmatched_labels}),
        )


def remove_book(indexed: IndexedBook) -> None:
    _store_mentions(indexed, ())
    indexed.delete()


def _printings_read(text: BookText, pages: Mapping[int, PageSpans], parts: Mapping[int, Part], sources: Sources) -> int:
    read = [pk for pk, page in pages.items() if page.source in sources.members]
    return len({printing for pk in read for printing in text.printings_on(pk, parts.get(pk))})


def _name_ids(indexed: IndexedBook, mentions: Sequence[BookMention]) -> dict[Identity, int]:
    """Names that the project lacks are made."""
    examples = {mention.identity: mention for mention in mentions}
    ids: dict[Identity, int] = {}
    for some in chunked(examples, _ROWS_AT_ONCE):
        by_text = {identity.as_text(): identity for identity in some}
        known = dict(indexed.project.names.filter(identity__in=by_text).values_list("identity", "pk"))
        new = [
            Name(
                project_id=indexed.project_id,
                identity=text,
                entity_id=identity.entity,
                is_phrase=identity.is_phrase,
                name=examples[identity].words,
                label_id=examples[identity].label,
            )
            for text, identity in by_text.items()
            if text not in known
        ]
        known |= {name.identity: name.pk for name in Name.objects.bulk_create(new)}
        ids |= {identity: known[text] for text, identity in by_text.items()}
    return ids


def _row(indexed: IndexedBook, text: BookText, mention: BookMention, name_id: int) -> dict[str, Any]:
    poem, work = mention.printing or (None, None)
    return {
        "indexed_id": indexed.pk,
        "name_id": name_id,
        "page_id": mention.page,
        "start": mention.span.start,
        "end": mention.span.end,
        "text_version": text.pages[mention.page].text_version,
        "label_id": mention.label,
        "words": mention.words,
        "source": mention.source.value,
        "placed_by": mention.placed_by.value,
        "follows_page": mention.follows_page,
        "sentence": window_at(text.sentence_starts, mention.offset),
        "chapter": window_at(text.chapter_starts, mention.offset),
        "poem_id": poem,
        "work": work,
        "decade": indexed.decade,
    }


def _store_mentions(indexed: IndexedBook, rows: Iterable[dict[str, Any]]) -> None:
    """The names whose mentions change are marked as stale."""
    stored = {tuple(values): pk for pk, *values in indexed.mentions.values_list("pk", *_MENTION_FIELDS)}
    new = [row for row in rows if stored.pop(tuple(row[field] for field in _MENTION_FIELDS), None) is None]
    for ids in chunked(stored.values(), _ROWS_AT_ONCE):
        began = time.monotonic()
        with transaction.atomic():
            gone = IndexedMention.objects.filter(pk__in=ids)
            Name.objects.filter(pk__in=gone.values("name")).update(is_stale=True)
            gone.delete()
        let_others_write(began)
    for some in chunked(new, _ROWS_AT_ONCE):
        began = time.monotonic()
        with transaction.atomic():
            Name.objects.filter(pk__in={row["name_id"] for row in some}).update(is_stale=True)
            IndexedMention.objects.bulk_create(IndexedMention(**row) for row in some)
        let_others_write(began)


def _relations(
    indexed: IndexedBook, mentions: Sequence[BookMention], names: Mapping[Identity, int]
) -> Iterator[IndexedRelation]:
    by_place = {(mention.page, mention.span.place): mention for mention in mentions}
    for mention in mentions:
        for label, place in mention.span.relations:
            if target := by_place.get((mention.page, place)):
                yield IndexedRelation(
                    indexed=indexed,
                    page_id=mention.page,
                    source=mention.source,
                    label=label,
                    from_name_id=names[mention.identity],
                    to_name_id=names[target.identity],
                )
