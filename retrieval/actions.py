from collections.abc import Iterable
from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from corpus.models import Book
from corpus.signals import book_added
from jobs.actions import enqueue
from retrieval.job_kinds import STARTER, request_reprints, request_search, search_books


def request_poems(book_ids: Iterable[int], model: str = STARTER, file: str = "") -> None:
    """With the finder in that stored file. What it finds replaces what a book has."""
    enqueue(search_books, "poems", {"books": list(book_ids), "model": model, "file": file})


@receiver(book_added)
def search_the_new_book(book: Book, **_: Any) -> None:
    request_search(book.pk)


@receiver(post_delete, sender=Book)
def forget_its_reprints(**_: Any) -> None:
    request_reprints()
