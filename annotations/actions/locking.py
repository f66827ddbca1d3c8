import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet
from django.http import Http404

from annotations.models import Project
from api_base.prepared import Prepared

# SQLite's writers wait by sleeping and trying again, which idles the server; this process's threads queue here instead.
_turns = threading.RLock()


@Prepared
def _project_for_update(project_id: int) -> QuerySet[Project]:
    return Project.objects.select_for_update(no_key=True).filter(pk=project_id)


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
        if not (fresh := _project_for_update.first(project.pk)):
            raise Http404
        yield fresh
