"""The lock that orders all changes to one project."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet
from django.http import Http404

from annotations.core import fast_queries
from annotations.models import Project, Release
from api_base.refusals import Conflict

# A writer that waits for SQLite sleeps and tries again, which wastes time. This process's threads queue here instead.
_sqlite_writer = threading.RLock()


@contextmanager
def _sqlite_write_turn() -> Iterator[None]:
    with ExitStack() as turn:
        if connection.vendor == "sqlite" and not connection.in_atomic_block:  # in a transaction, it has SQLite's lock
            if not _sqlite_writer.acquire(timeout=connection.settings_dict["OPTIONS"]["timeout"]):
                raise OperationalError("database is locked")
            turn.callback(_sqlite_writer.release)
        yield


@contextmanager
def locked(project: Project) -> Iterator[Project]:
    """A transaction in which nobody else changes this project's queue or work. Yields the fresh row.

    One lock per project cannot deadlock, and makes ids commit in order, which queue positions rely on.
    """
    with _sqlite_write_turn(), transaction.atomic():
        fresh = fast_queries.project_for_update.first(project.pk)
        if not fresh:
            raise Http404
        yield fresh


def releases_under_way(project: Project) -> QuerySet[Release]:
    """The releases that are still being written, the earliest first."""
    return project.releases.filter(sha256="", job__isnull=False, job__finished_at=None).order_by("pk")


def refuse_while_releasing(project: Project) -> None:
    """Call it before rewriting or deleting rows, which a release's snapshot would show. Needs the project's lock."""
    if release := releases_under_way(project).first():
        raise Conflict(
            f"The release {release} is still being written, and this would change it. "
            "Try again when it is finished, or cancel it under Releases."
        )
