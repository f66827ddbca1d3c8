"""Taking back a project, a book or a query that was a mistake. Nothing that has been answered can go."""

from contextlib import ExitStack

from django.db import transaction
from django.db.models import QuerySet

from annotations.actions.locking import locked
from annotations.actions.people import grant_reading
from annotations.models import Annotation, Draw, Label, Opening, Project, Task, Topic
from api_base.refusals import Conflict
from corpus.actions import delete_book
from corpus.models import Book
from jobs.actions import cancel_all
from operations.recording import forget_operations


def remove_book(book: Book) -> None:
    with transaction.atomic(), ExitStack() as locks:
        projects = [locks.enter_context(locked(project)) for project in book.collection.projects.order_by("pk")]
        _delete_draws(Draw.objects.filter(book=book), "Pages of this book have been answered")
        for project in projects:
            _shrink_pool(project, page__book=book)
        delete_book(book)


def remove_topic(topic: Topic) -> None:
    with locked(topic.project) as project:
        _delete_draws(project.draws.filter(candidate__topic=topic), "This query has judgments")
        _shrink_pool(project, candidate__topic=topic)
        topic.delete()
        project.passages.filter(candidates=None).delete()


def _shrink_pool(project: Project, **which: object) -> None:
    pool = project.pool.filter(**which)
    project.drawn_count -= pool.filter(drawn=True).count()
    project.pool_size -= pool.delete()[0]
    project.save(update_fields=["drawn_count", "pool_size"])


def remove_project(project: Project) -> None:
    with locked(project) as project:
        if follower := project.followers.first():
            raise Conflict(f"The project {follower} takes its pages from this one, so it cannot be deleted.")
        _delete_draws(project.draws.all(), "This project has answers")
        for rows in (
            project.openings,
            project.guidelines,
            project.pool,
            Label.with_deleted.filter(project=project),
            project.memberships,
            project.invitations,
        ):
            rows.all().delete()
        grant_reading(project)
        cancel_all(project.job_subject)
        forget_operations(project.job_subject)
        project.delete()


def _delete_draws(draws: QuerySet[Draw], if_answered: str) -> None:
    if Annotation.objects.filter(task__draw__in=draws).exists():
        raise Conflict(f"{if_answered}, so it cannot be deleted.")
    Task.objects.filter(draw__in=draws).delete()
    Opening.objects.filter(draw__in=draws).delete()
    draws.delete()
