"""Settling the language of books whose metadata names none. It loads a model, so only workers do it."""

from collections.abc import Collection
from functools import partial

from django.db import transaction
from django.db.models import QuerySet

from corpus.models import Book, Page
from corpus.signals import language_changed
from formats.languages import sure_language_of
from jobs.progress import ProgressCallback


def settle_languages(
    books: QuerySet[Book], on_progress: ProgressCallback = lambda *_: None, changed: Collection[int] = ()
) -> dict[int, str]:
    """Each book's language. It is told from the text where that has not been done, or the book has `changed`."""
    languages = {}
    listed = list(books.only("language", "text_language"))
    for done, book in enumerate(listed):
        if not book.language and (book.text_language is None or book.pk in changed):
            on_progress(done / len(listed), "Telling the books' languages")
            _read_language(book)
        languages[book.pk] = book.read_as
    return languages


def _read_language(book: Book) -> None:
    before = book.read_as
    texts = Page.objects.filter(book=book).order_by("index").values_list("text", flat=True)
    book.text_language = sure_language_of(texts)
    Book.objects.filter(pk=book.pk).update(text_language=book.text_language)
    if book.read_as != before:
        transaction.on_commit(partial(language_changed.send, Book, book_id=book.pk))
