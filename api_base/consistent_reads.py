"""Reading the database as it was at one moment, while others go on writing."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection

_is_reading = ContextVar("is_reading", default=False)


@contextmanager
def consistent_read() -> Iterator[None]:
    """A transaction that sees one moment, and must not write. `atomic` would keep everyone from writing, on SQLite.

    Within another transaction, it shares that one.
    """
    if _is_reading.get() or connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(
            "BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        )
        outer = _is_reading.set(True)
        try:
            yield
        finally:
            _is_reading.reset(outer)
            cursor.execute("ROLLBACK")
