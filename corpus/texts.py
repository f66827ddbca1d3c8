"""Texts that arrive with their annotations, kept as books whose pages have no scan."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from corpus.actions import store_book
from corpus.models import Book, Collection, Page
from formats.annotated.documents import Document
from formats.books.reading import BookPage
from formats.digests import text_digest
from formats.ocr.plain_layout import without_layout

_LAST_LEAF = 2**31 - 1


def page_ids_of(book: Book | int) -> list[int]:
    """As a list, by which SQLite looks them up in a pool. Given a join, it would go through the whole pool."""
    return list(Page.objects.filter(book=book).values_list("pk", flat=True))


class CutText(NamedTuple):
    document: Document  # any with that text
    page_ranges: list[tuple[int, int]]


def leaf_of(text: CutText) -> int | None:
    """If it is one page of a book, and says which."""
    leaf = text.document.meta.get("leaf")
    is_a_page = bool(text.document.meta.get("book")) and len(text.page_ranges) == 1
    return leaf if is_a_page and type(leaf) is int and 0 <= leaf <= _LAST_LEAF else None


def _own_leaves(texts: list[CutText]) -> list[int] | None:
    """None unless each text has a leaf to itself."""
    leaves = [leaf for text in texts if (leaf := leaf_of(text)) is not None]
    return leaves if len(set(leaves)) == len(texts) else None


def book_name(book: str, work: str, texts: list[CutText]) -> str:
    """For texts that say they are from `book`, and came in a file named for `work`. Either may be empty.

    A book's name with a leaf number cites a page. So texts that are merely counted from 1 do not get that very name.
    """
    if not book:
        return work
    if _own_leaves(texts):
        return book
    return f"{book[:150]} ({work if work and work != book else 'texts'})"


def store_texts(collection: Collection, name: str, texts: list[CutText]) -> Book:
    """One book of these texts."""
    digest = text_digest("".join(text_digest(each.document.text) for each in texts))
    name = name[:200]
    if collection.books.filter(identifier=name).exclude(source_digest=digest).exists():
        name = f"{name}-{digest[:6]}"
    pages = (page for text in texts for page in _pages(text))
    if leaves := _own_leaves(texts):
        numbered = sorted(zip(leaves, pages, strict=True), key=lambda pair: pair[0])
    else:
        numbered = list(enumerate(pages, start=1))
    store_book(collection, name, (replace(page, leaf=leaf) for leaf, page in numbered), digest)
    return collection.books.get(identifier=name)


def _pages(cut: CutText) -> Iterator[BookPage]:
    document = cut.document
    tokens = document.tokens or []
    digest = text_digest(document.text)
    for start, end in cut.page_ranges:
        on_page = tokens[bisect_left(tokens, (start,)) : bisect_left(tokens, (end,))]
        shifted = [(a - start, b - start) for a, b in on_page]
        text = without_layout(document.text[start:end], start)
        yield BookPage(0, text, name=document.name[:255], tokens=shifted or None, document_digest=digest)
