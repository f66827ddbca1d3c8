"""Keeping the indexes in step with the books and their poems."""

from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from corpus.models import Book, Collection
from corpus.signals import book_added, language_changed, text_changed
from corpus.storage import delete_folder
from poems.signals import poems_changed
from retrieval.indexes.job_kinds import request_reindexing
from retrieval.models import Unit


@receiver(book_added)
def index_the_new_pages(book: Book, **_: Any) -> None:
    request_reindexing(book.collection_id, Unit.PAGES)


@receiver(text_changed)
def index_the_corrected_pages(book_id: int, **_: Any) -> None:
    for collection_id in Book.objects.filter(pk=book_id).values_list("collection", flat=True):
        request_reindexing(collection_id, Unit.PAGES)


@receiver(language_changed)
def index_the_book_in_its_language(book_id: int, **_: Any) -> None:
    for collection_id in Book.objects.filter(pk=book_id).values_list("collection", flat=True):
        for unit in Unit:
            request_reindexing(collection_id, unit)


@receiver(poems_changed)
def index_the_new_poems(collection_id: int, **_: Any) -> None:
    request_reindexing(collection_id, Unit.POEMS)


@receiver(post_delete, sender=Book)
def drop_the_book_from_its_indexes(instance: Book, **_: Any) -> None:
    for unit in Unit:
        request_reindexing(instance.collection_id, unit)


@receiver(post_delete, sender=Collection)
def delete_its_indexes(instance: Collection, **_: Any) -> None:
    transaction.on_commit(partial(delete_folder, f"search/{instance.pk}"), robust=True)
