"""Texts that arrive with their annotations, kept as books whose pages have no scan."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import replace

from django.db.models import QuerySet

from api_base.prepared import Prepared
from corpus.actions import store_book
from corpus.models import Book, Collection, Page
from formats.annotated.documents import Document
from formats.annotated.paging import page_ranges
from formats.books.reading import BookPage
from formats.digests import text_digest
from formats.ocr.plain import unlaid


@Prepared
def _texts(page: int) -> QuerySet[Page, str]:
    return Page.objects.filter(pk=page).values_list("text", flat=True)


def page_text(page_id: int) -> str:
    return _texts(page_id)[0]


def page_ids_of(book: Book | int) -> list[int]:
    """As a list, by which SQLite looks them up in a pool. Given a join, it would go through the whole pool."""
    return list(Page.objects.filter(book=book).values_list("pk", flat=True))


def store_texts(collection: Collection, name: str, texts: Mapping[str, list[Document]]) -> None:
    """One book of these texts, each given with all its annotators' documents."""
    digest = text_digest("".join(map(text_digest, texts)))
    name = name[:200]
    if collection.books.filter(identifier=name).exclude(source_digest=digest).exists():
        name = f"{name}-{digest[:6]}"
    pages = (page for text, versions in texts.items() for page in _pages(text, versions))
    store_book(collection, name, (replace(page, leaf=leaf) for leaf, page in enumerate(pages, start=1)), digest)


def _pages(text: str, versions: list[Document]) -> Iterator[BookPage]:
    name, tokens, digest = versions[0].name[:255], versions[0].tokens or [], text_digest(text)
    for start, end in page_ranges(text, versions):
        on_page = tokens[bisect_left(tokens, (start,)) : bisect_left(tokens, (end,))]
        shifted = [(a - start, b - start) for a, b in on_page]
        yield BookPage(0, unlaid(text[start:end], start), name=name, tokens=shifted or None, document_digest=digest)
