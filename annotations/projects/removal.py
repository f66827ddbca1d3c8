"""Deleting a project or a book. Anything that someone has worked on is refused."""

from contextlib import ExitStack
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from annotations.batches.actions import choose_other_pages
from annotations.core.locking import locked
from annotations.models import Draw, Label, MachineAnswer, Opening, Passage, Project, Task
from annotations.people.members import grant_reading
from annotations.queue.pool import shrink_pool
from api_base.refusals import Conflict
from corpus.actions import delete_book
from corpus.models import Book
from corpus.text_versions.reading import corrected_pages
from formats.messages import counted
from jobs.actions import cancel_all
from operations.recording import forget_operations
from operations.steps import Undone, kept, taken_back


def remove_book(book: Book) -> None:
    with transaction.atomic(), ExitStack() as locks:
        projects = [locks.enter_context(locked(project)) for project in book.collection.projects.order_by("pk")]
        delete_draws(Draw.objects.filter(book=book), "Pages of this book have been answered")
        for project in projects:
            shrink_pool(project, page__book=book)
        delete_book(book)


@dataclass
class BookCorrections:
    pages: int  # whose text has a correction that stands
    of_poems: int
    of_names: int  # wordings that were moved in a project's index of names
    of_page_numbers: int


def corrections_of(book: Book) -> BookCorrections | None:
    pages = corrected_pages(book).count()
    of_poems = Book.objects.filter(pk=book.pk, poem_corrections__isnull=False).count()
    of_poems += _joins_and_splits_in(book)
    of_names = Project.objects.filter(group_corrections__book=book).count()
    counts = (pages, of_poems, of_names, book.number_corrections.count())
    return BookCorrections(*counts) if any(counts) else None


def _joins_and_splits_in(book: Book) -> int:
    """The decisions about works that are in force, and name a printing in this book."""
    in_force = Count("decidedprintings__decision", distinct=True, filter=Q(decidedprintings__decision__undone_at=None))
    return int(Book.objects.filter(pk=book.pk).aggregate(count=in_force)["count"])


def remove_book_if_confirmed(book: Book, with_corrections: bool) -> None:
    """People's corrections go with the book only if that is asked for. The refusal counts them."""
    corrections = None if with_corrections else corrections_of(book)
    # A book with answers is refused anyway, and for the better reason.
    if corrections and not tasks_with_work().filter(draw__book=book).exists():
        counts = {
            "corrected page": corrections.pages,
            "poem correction": corrections.of_poems,
            "corrected name": corrections.of_names,
            "page number correction": corrections.of_page_numbers,
        }
        what = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
        raise Conflict(f"This book has {what}, which would be lost with it.", corrections)
    remove_book(book)


def has_work(book: Book) -> bool:
    """Whether its pages have a correction, or in any project an answer, a draft, a machine's answer or a candidate."""
    return (
        corrections_of(book) is not None
        or tasks_with_work().filter(draw__book=book).exists()
        or MachineAnswer.objects.filter(page__book=book).exists()
        or Passage.objects.filter(page__book=book).exists()
    )


def remove_added_book(book_id: int) -> Undone:
    book = Book.objects.filter(pk=book_id).first()
    if not book:
        return Undone()
    if has_work(book):
        return kept("book")
    remove_book(book)
    return taken_back("book")


def remove_project(project: Project) -> None:
    with locked(project) as project:
        if follower := project.followers.first():
            raise Conflict(f"The project {follower} takes its pages from this one, so it cannot be deleted.")
        delete_draws(project.draws.all(), "This project has answers")
        for related in (
            project.openings,
            project.guidelines,
            project.pool,
            Label.with_deleted.filter(project=project),
            project.memberships,
            project.invitations,
        ):
            related.all().delete()
        grant_reading(project)
        cancel_all(project.job_subject)
        forget_operations(project.job_subject)
        project.delete()


def delete_draws(draws: QuerySet[Draw], if_answered: str) -> None:
    """Delete draws with their tasks, unless one has work. `if_answered` begins the refusal's message."""
    worked_on = tasks_with_work().filter(draw__in=draws)
    if worked_on.filter(latest__isnull=False).exists():
        raise Conflict(f"{if_answered}, so it cannot be deleted.")
    if drafted := worked_on.first():
        raise Conflict(f"{drafted.annotator.username} has a draft on one of its pages, so it cannot be deleted.")
    choose_other_pages(draws)
    Task.objects.filter(draw__in=draws).delete()
    Opening.objects.filter(draw__in=draws).delete()
    draws.delete()


def tasks_with_work() -> QuerySet[Task]:
    """Return the tasks that have a draft or an answer, even one that was undone."""
    return Task.objects.filter(Q(latest__isnull=False) | Q(draft__isnull=False))
