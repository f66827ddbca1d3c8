"""The texts that come with imported annotations, and taking them back."""

from contextlib import suppress

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from more_itertools import chunked

from annotations.core.locking import locked
from annotations.imports.undoing import delete_unneeded_history
from annotations.models import Project
from annotations.projects.actions import texts_collection
from annotations.projects.removal import delete_draws, has_work, remove_book, tasks_with_work
from annotations.queue.pool import add_to_pool, shrink_pool
from api_base.refusals import Conflict
from corpus.actions import delete_collection
from corpus.models import Book, Page
from corpus.texts import CutText, store_texts
from jobs.actions import cancel_all
from operations.models import Operation
from operations.steps import Undone, taken_back

_PAGES_PER_TRANSACTION = 500


def add_texts(project: Project, work: str, texts: list[CutText], operation: Operation) -> Book:
    """Store the texts as one book."""
    with locked(project):
        book = store_texts(texts_collection(project), work, texts)
        operation.add_step("texts_added", project_id=project.pk, book_id=book.pk)
    return book


def remove_added_texts(project_id: int, book_id: int) -> Undone:
    """Delete the book. If someone has since worked on it, it stays, and its other texts leave the pool."""
    book = Book.objects.filter(pk=book_id).first()
    if not book:
        return Undone()
    with locked(Project(pk=project_id)) as project:
        page_ids = list(book.pages.values_list("pk", flat=True))
        delete_unneeded_history(project, page_ids)
        if has_work(book):
            return _unpool_untouched(project, page_ids)
        count = _count_texts(list(project.pool.filter(page__book=book).values_list("page", flat=True)))
        remove_book(book)
        _drop_empty_collection(project)
    return taken_back("text", count)


def pool_texts_again(project: Project, page_ids: set[int], operation: Operation) -> None:
    for some in chunked(sorted(page_ids), _PAGES_PER_TRANSACTION):
        with locked(project) as project:
            pooled = Exists(project.pool.filter(page=OuterRef("pk")))
            add_to_pool(project, Page.objects.filter(~pooled, pk__in=some))
            operation.add_step("texts_pooled", project_id=project.pk, page_ids=some)


def unpool_texts(project_id: int, page_ids: list[int]) -> Undone:
    with locked(Project(pk=project_id)) as project:
        delete_unneeded_history(project, page_ids)
        return _unpool_untouched(project, page_ids)


def _unpool_untouched(project: Project, page_ids: list[int]) -> Undone:
    worked_on = Q(page__in=tasks_with_work().filter(project=project).values("draw__page"))
    worked_on |= Q(page__in=project.machine_answers.values("page"))
    worked_on |= Q(page__text_version__gt=0)
    undone = Undone()
    for some in chunked(page_ids, _PAGES_PER_TRANSACTION):
        pool = project.pool.filter(page__in=some)
        untouched = list(pool.exclude(worked_on).values_list("page", flat=True))
        delete_draws(project.draws.filter(page__in=untouched), "These texts have been answered")
        shrink_pool(project, page__in=untouched)
        undone.taken_back["text"] += _count_texts(untouched)
        undone.kept["text"] += _count_texts(list(pool.values_list("page", flat=True)))
    return undone


def _count_texts(page_ids: list[int]) -> int:
    """Count the texts that these pages belong to. A long text has several pages."""
    digests: set[str] = set()
    for some in chunked(page_ids, _PAGES_PER_TRANSACTION):
        digests.update(Page.objects.filter(pk__in=some).values_list("document_digest", flat=True))
    return len(digests)


def _drop_empty_collection(project: Project) -> None:
    collection = project.texts
    if not collection or collection.books.exists():
        return
    with suppress(Conflict), transaction.atomic():  # it stays if another project or a running job uses it
        Project.objects.filter(pk=project.pk).update(texts=None)
        project.collections.remove(collection)
        cancel_all(collection.job_subject)
        delete_collection(collection)
