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
from formats.printed_numbers import number_in_label

_LAST_LEAF = 2**31 - 1


def page_ids_of(book: Book | int) -> list[int]:
    """Return a list rather than a subquery, with which SQLite would scan a project's whole pool."""
    return list(Page.objects.filter(book=book).values_list("pk", flat=True))


class CutText(NamedTuple):
    document: Document  # any of the documents that have this text
    page_ranges: list[tuple[int, int]]


def leaf_of(text: CutText) -> int | None:
    """Return the text's leaf number, if it is one page of a book and gives one."""
    leaf = text.document.meta.get("leaf")
    is_a_page = bool(text.document.meta.get("book")) and len(text.page_ranges) == 1
    return leaf if is_a_page and type(leaf) is int and 0 <= leaf <= _LAST_LEAF else None


def _own_leaves(texts: list[CutText]) -> list[int] | None:
    """Return the texts' leaf numbers, or None unless each has a different one."""
    leaves = [leaf for text in texts if (leaf := leaf_of(text)) is not None]
    return leaves if len(set(leaves)) == len(texts) else None


def book_name(book: str, work: str, texts: list[CutText]) -> str:
    """Name the book for texts that say they are from `book`, in a file named for `work`. Either may be empty.

    A book's name and a leaf number together cite a page. Texts that are merely numbered from 1 would be cited wrongly,
    so they get a different name.
    """
    if not book:
        return work
    if _own_leaves(texts):
        return book
    qualifier = work if work and work != book else "texts"
    return f"{book[:150]} ({qualifier})"


def store_texts(collection: Collection, name: str, texts: list[CutText]) -> Book:
    """Store the texts as one book."""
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
    number = number_in_label(str(document.meta.get("printed_number"))) if leaf_of(cut) is not None else ""
    for start, end in cut.page_ranges:
        on_page = tokens[bisect_left(tokens, (start,)) : bisect_left(tokens, (end,))]
        shifted = [(token_start - start, token_end - start) for token_start, token_end in on_page]
        text = without_layout(document.text[start:end], start)
        yield BookPage(
            0, text, name=document.name[:255], tokens=shifted or None, document_digest=digest, printed_number=number
        )
