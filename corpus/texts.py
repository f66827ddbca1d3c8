"""Texts that arrive with their annotations, kept as books whose pages have no scan."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from django.db.models import QuerySet

from api_base.prepared import Prepared
from corpus.actions import store_book
from corpus.models import Book, Collection, Page
from formats.annotated.documents import Document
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


class CutText(NamedTuple):
    document: Document  # any with that text
    page_ranges: list[tuple[int, int]]


def store_texts(collection: Collection, name: str, texts: list[CutText]) -> Book:
    """One book of these texts."""
    digest = text_digest("".join(text_digest(each.document.text) for each in texts))
    name = name[:200]
    if collection.books.filter(identifier=name).exclude(source_digest=digest).exists():
        name = f"{name}-{digest[:6]}"
    pages = (page for text in texts for page in _pages(text))
    store_book(collection, name, (replace(page, leaf=leaf) for leaf, page in enumerate(pages, start=1)), digest)
    return collection.books.get(identifier=name)


def _pages(cut: CutText) -> Iterator[BookPage]:
    document = cut.document
    tokens = document.tokens or []
    digest = text_digest(document.text)
    for start, end in cut.page_ranges:
        on_page = tokens[bisect_left(tokens, (start,)) : bisect_left(tokens, (end,))]
        shifted = [(a - start, b - start) for a, b in on_page]
        text = unlaid(document.text[start:end], start)
        yield BookPage(0, text, name=document.name[:255], tokens=shifted or None, document_digest=digest)
