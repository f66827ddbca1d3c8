"""Writing rows at a fraction of the ORM's cost. No signal is sent, no `save` method runs, and nothing cascades."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model
from more_itertools import chunked

from api_base.statements import run

Row = TypeVar("Row", bound=Model)
_ROWS_AT_ONCE = 2000
_AS_THEY_ARE = {int, str, float, bool, bytes, type(None)}


def stored_fields(model: type[Model]) -> list[Field]:
    return [field for field in model._meta.concrete_fields if not field.generated]


class _Columns:
    def __init__(self, model: type[Model], names: Iterable[str]) -> None:
        fields = {field.attname: field for field in stored_fields(model)}
        self.table, self._fields = f'"{model._meta.db_table}"', [fields[name] for name in names]
        self.quoted = [f'"{field.column}"' for field in self._fields]
        self._plain = [set() if field.get_internal_type() == "JSONField" else _AS_THEY_ARE for field in self._fields]

    def adapted(self, values: Iterable[object], connection: Any) -> list[Any]:
        each = zip(values, self._fields, self._plain, strict=True)
        return [
            value if type(value) in plain else field.get_db_prep_save(value, connection) for value, field, plain in each
        ]


_columns = cache(_Columns)


def _marks(count: int) -> str:
    return ", ".join(["%s"] * count)


def _unnamed(model: type[Model], names: Sequence[str]) -> list[Field]:
    return [field for field in stored_fields(model) if field.attname not in names and not field.primary_key]


def insert_rows(model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> int:
    """Each has a value for each of those attributes. The others get their defaults. Returns how many."""
    connection, others = connections[DEFAULT_DB_ALIAS], _unnamed(model, names)
    given, defaulted = _columns(model, tuple(names)), _columns(model, tuple(field.attname for field in others))
    defaults, quoted = (
        defaulted.adapted((field.get_default() for field in others), connection),
        given.quoted + defaulted.quoted,
    )
    sql, count = f"INSERT INTO {given.table} ({', '.join(quoted)}) VALUES ({_marks(len(quoted))})", 0
    for some in chunked(rows, _ROWS_AT_ONCE):
        with connection.cursor() as cursor:
            cursor.executemany(sql, [given.adapted(row, connection) + defaults for row in some])
        count += len(some)
    return count


@cache
def _insertion(model: type[Model]) -> tuple[list[str], _Columns, str]:
    columns = _Columns(model, names := [field.attname for field in _unnamed(model, ())])
    return (
        names,
        columns,
        f"INSERT INTO {columns.table} ({', '.join(columns.quoted)}) VALUES ({_marks(len(names))}) RETURNING id",
    )


def insert(row: Row) -> Row:
    """It gets its id."""
    connection, (names, columns, sql) = connections[DEFAULT_DB_ALIAS], _insertion(type(row))
    ((row.pk,),) = run(connection, sql, columns.adapted([getattr(row, name) for name in names], connection))
    row._state.adding = False
    return row


def update(model: type[Model], ids: Sequence[int], **values: object) -> None:
    if ids:
        connection, columns = connections[DEFAULT_DB_ALIAS], _columns(model, tuple(values))
        sql = f"UPDATE {columns.table} SET {' = %s, '.join(columns.quoted)} = %s WHERE id IN ({_marks(len(ids))})"
        run(connection, sql, [*columns.adapted(values.values(), connection), *ids])


def store(row: Model, *names: str) -> None:
    """Those of its attributes."""
    update(type(row), [row.pk], **{name: getattr(row, name) for name in names})


def delete(row: Model) -> None:
    run(connections[DEFAULT_DB_ALIAS], f'DELETE FROM "{row._meta.db_table}" WHERE id = %s', [row.pk])
