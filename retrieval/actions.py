from collections.abc import Iterable
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from corpus.models import Book, Collection
from corpus.signals import book_added
from corpus.storage import delete_folder
from jobs.actions import enqueue
from retrieval.job_kinds import STARTER, request_reprints, request_search, search_books
from retrieval.models import Unit
from retrieval.search.job_kinds import note_change


def request_poems(book_ids: Iterable[int], model: str = STARTER, file: str = "") -> None:
    """With the finder in that stored file. What it finds replaces what a book has."""
    enqueue(search_books, "poems", {"books": list(book_ids), "model": model, "file": file})


@receiver(book_added)
def search_the_new_book(book: Book, **_: Any) -> None:
    request_search(book.pk)
    note_change(book.collection_id, Unit.PAGES)


@receiver(post_delete, sender=Book)
def forget_the_book(instance: Book, **_: Any) -> None:
    request_reprints()
    for unit in Unit:
        note_change(instance.collection_id, unit)


@receiver(post_delete, sender=Collection)
def delete_its_indexes(instance: Collection, **_: Any) -> None:
    transaction.on_commit(partial(delete_folder, f"search/{instance.pk}"), robust=True)
