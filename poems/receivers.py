"""Keeping the poems in step with the books."""

from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from corpus.models import Book
from corpus.signals import book_added, book_imported_again
from poems.job_kinds import request_finding, request_reprints
from poems.models import Finding


@receiver(book_added)
def find_poems_in_the_new_book(book: Book, **_: Any) -> None:
    request_finding(book.pk)


@receiver(book_imported_again)
def finish_an_interrupted_import(book: Book, **_: Any) -> None:
    """If the finder has never read the book, its first import may have died before announcing it."""
    if not Finding.objects.filter(book=book).exists():
        book_added.send(Book, book=book)


@receiver(post_delete, sender=Book)
def regroup_the_reprints(**_: Any) -> None:
    request_reprints()
