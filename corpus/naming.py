"""When two names are the same: they differ at most in case, in any script.

Names are compared here and not in SQL, since SQLite knows the case of ASCII letters only, and what PostgreSQL knows
depends on its locale. An older site may hold two names that are the same. Both stay, each found by its exact spelling.
"""

import unicodedata
import zlib
from typing import TypeVar

from django.db import connection
from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)


def name_key(name: str) -> str:
    """Return a key that is equal for names that are the same. Accents matter, but not how they are encoded."""
    folded = unicodedata.normalize("NFD", name).upper().casefold()
    return folded.replace("i\u0307", "i")  # Turkish has a dotted capital of i


def named(rows: QuerySet[Row], name: str, field: str = "name") -> QuerySet[Row]:
    """Keep the rows that have this name. Every row's name is read, so filter them first."""
    key = name_key(name)
    return rows.filter(pk__in=[pk for pk, each in rows.values_list("pk", field) if name_key(each) == key])


def find_named(rows: QuerySet[Row], name: str, field: str = "name") -> Row | None:
    """The row with exactly this spelling, or else the oldest with this name."""
    return rows.filter(**{field: name}).first() or named(rows, name, field).order_by("pk").first()


def is_taken(rows: QuerySet[Row], name: str, field: str = "name", but: int | None = None) -> bool:
    """Whether a row has this name. `but` is the id of a row that is being edited, which may keep its own name."""
    if but is None:
        return named(rows, name, field).exists()
    if rows.filter(pk=but, **{field: name}).exists():
        return False
    return named(rows.exclude(pk=but), name, field).exists()


def lock_name(model: type[Model], name: str) -> None:
    """Make others who want this name wait until the transaction ends. Names within a project use its lock."""
    assert connection.in_atomic_block
    if connection.vendor == "postgresql":  # SQLite has one writer at a time
        lock = zlib.crc32(f"{model._meta.db_table}/{name_key(name)}".encode())
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [lock])
