import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet
from django.http import Http404

from annotations.core import fast_queries
from annotations.models import Project, Release
from api_base.refusals import Conflict

# SQLite's writers wait by sleeping and trying again, which idles the server; this process's threads queue here instead.
_turns = threading.RLock()


@contextmanager
def _my_turn() -> Iterator[None]:
    with ExitStack() as turn:
        if connection.vendor == "sqlite" and not connection.in_atomic_block:  # else it has the database already
            if not _turns.acquire(timeout=connection.settings_dict["OPTIONS"]["timeout"]):
                raise OperationalError("database is locked")
            turn.callback(_turns.release)
        yield


@contextmanager
def locked(project: Project) -> Iterator[Project]:
    """A transaction in which nobody else changes this project's queue or work. Yields the fresh row.

    One lock per project cannot deadlock, and makes ids commit in order, which queue positions rely on.
    """
    with _my_turn(), transaction.atomic():
        fresh = fast_queries.project_for_update.first(project.pk)
        if not fresh:
            raise Http404
        yield fresh


def releases_under_way(project: Project) -> QuerySet[Release]:
    """The earliest first."""
    return project.releases.filter(sha256="", job__isnull=False, job__finished_at=None).order_by("pk")


def refuse_while_releasing(project: Project) -> None:
    """For an action that rewrites or deletes rows, which no moment can hide. Needs the project's lock."""
    if release := releases_under_way(project).first():
        raise Conflict(
            f"The release {release} is still being written, and this would change it. "
            "Try again when it is finished, or cancel it under Releases."
        )
