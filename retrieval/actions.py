from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from corpus.models import Book
from corpus.signals import book_added
from jobs.actions import enqueue
from jobs.models import Job, JobState
from retrieval.job_kinds import find_poems

STARTER = "the starter model"


@transaction.atomic
def request_poems(book_ids: Iterable[int], model: str = STARTER, file: str = "") -> None:
    """With the finder in that stored file. What it finds replaces what a book has."""
    for book in book_ids:
        arguments = {"book": book, "model": model, "file": file}
        waiting = enqueue(find_poems, f"book:{book}", arguments)
        Job.objects.filter(pk=waiting.pk, state=JobState.QUEUED).update(arguments=arguments)


@receiver(book_added)
def search_the_new_book(book: Book, **_: Any) -> None:
    request_poems([book.pk])
