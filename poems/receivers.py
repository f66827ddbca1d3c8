"""Keeping the poems in step with the books."""

from typing import Any

from django.core.files.storage import default_storage
from django.db.models.signals import post_delete, pre_delete
from django.dispatch import receiver

from annotations.queue.pool import follow_parts
from corpus.models import Book
from corpus.signals import book_added, book_described, book_imported_again, text_changed
from jobs.actions import waiting_job
from poems.corrections.assembling import assemble_book
from poems.corrections.finder_roles import follow_text
from poems.job_kinds import find_poems, request_finding, request_following, request_reprints
from poems.models import Finding
from poems.project_parts import projects_on_poems
from poems.signals import poems_assembled, poems_changed, works_regrouped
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
    """A poem's author may be its book's creator, and a project may be on the poems of certain years."""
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


@receiver(poems_assembled)
def update_the_projects_on_poems(book_id: int, **_: Any) -> None:
    for project in projects_on_poems().filter(collections__books=book_id):
        follow_parts(project, Book.objects.get(pk=book_id))


@receiver(works_regrouped)
def update_the_projects_on_reprints(**_: Any) -> None:
    """Whether a poem is reprinted depends on other books than its own."""
    for project in projects_on_poems().filter(part__options__only="reprinted"):
        request_following(project)


@receiver(pre_delete, sender=Book)
def mend_the_works_of_a_deleted_book(instance: Book, **_: Any) -> None:
    regroup_without(instance.pk)
