"""Keeping the poems in step with the books."""

from typing import Any

from django.core.files.storage import default_storage
from django.db.models.signals import post_delete, pre_delete
from django.dispatch import receiver

from corpus.models import Book
from corpus.signals import book_added, book_described, book_imported_again, text_changed
from jobs.actions import waiting_job
from poems.corrections.assembling import assemble_book
from poems.corrections.finder_roles import follow_text
from poems.job_kinds import find_poems, request_finding, request_reprints
from poems.models import Finding
from poems.signals import poems_changed
from poems.works.keeping import regroup_without


@receiver(book_added)
def find_poems_in_the_new_book(book: Book, **_: Any) -> None:
    request_finding(book.pk)


@receiver(book_imported_again)
def finish_an_interrupted_import(book: Book, **_: Any) -> None:
    """If the finder has never read the book, its first import may have died before announcing it."""
    if not Finding.objects.filter(book=book).exists():
        book_added.send(Book, book=book)


@receiver(book_described)
def attribute_the_poems_again(book_id: int, **_: Any) -> None:
    """A poem's author may be its book's creator."""
    assemble_book(book_id)


@receiver(text_changed)
def put_the_new_text_in_the_poems(book_id: int, page_ids: list[int], **_: Any) -> None:
    needs_the_finder = follow_text(book_id, page_ids)
    finding = Finding.objects.filter(book=book_id).first()
    if not needs_the_finder or not finding or waiting_job(find_poems, f"book:{book_id}"):
        return
    if finding.stored_as and default_storage.exists(finding.stored_as):
        request_finding(book_id, finding.model, finding.stored_as)
    else:
        request_finding(book_id)


@receiver(poems_changed)
@receiver(post_delete, sender=Book)
def regroup_the_reprints(**_: Any) -> None:
    request_reprints()


@receiver(pre_delete, sender=Book)
def mend_the_works_of_a_deleted_book(instance: Book, **_: Any) -> None:
    regroup_without(instance.pk)
