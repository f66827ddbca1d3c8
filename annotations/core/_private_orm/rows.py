"""Writing rows with SQL that is built directly from a model's fields."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model

from annotations.core._private_orm.statements import run

_PLAIN_TYPES = {int, str, float, bool, bytes, type(None)}  # which the database's driver takes as they are


class _Columns:
    """Some columns of one table, named by their attributes."""

    def __init__(self, model: type[Model], names: tuple[str, ...]) -> None:
        by_name = {field.attname: field for field in model._meta.concrete_fields}
        self.names = names
        self._fields = [by_name[name] for name in names]
        self._plain_types = [
            set() if each.get_internal_type() == "JSONField" else _PLAIN_TYPES for each in self._fields
        ]
        table = f'"{model._meta.db_table}"'
        quoted = [f'"{field.column}"' for field in self._fields]
        assignments = [f"{column} = %s" for column in quoted]
        self.insert_sql = f"INSERT INTO {table} ({', '.join(quoted)}) VALUES ({_placeholders(len(quoted))})"
        self.update_sql = f"UPDATE {table} SET {', '.join(assignments)}"

    def params(self, values: Iterable[object], connection: Any) -> list[Any]:
        return [
            value if type(value) in plain_types else field.get_db_prep_save(value, connection)
            for value, field, plain_types in zip(values, self._fields, self._plain_types, strict=True)
        ]


_columns = cache(_Columns)


@cache
def _inserted_columns(model: type[Model]) -> _Columns:
    fields = [field for field in model._meta.concrete_fields if not field.generated and not field.primary_key]
    return _Columns(model, tuple(field.attname for field in fields))


def _placeholders(count: int) -> str:
    return ", ".join(["%s"] * count)


def insert(row: Model) -> None:
    connection = connections[DEFAULT_DB_ALIAS]
    columns = _inserted_columns(type(row))
    params = columns.params([getattr(row, name) for name in columns.names], connection)
    returned = run(connection, f"{columns.insert_sql} RETURNING id", params)
    row.pk = returned[0][0]
    row._state.adding = False


def insert_many(model: type[Model], rows: Sequence[Mapping[str, object]]) -> None:
    if not rows:
        return
    connection = connections[DEFAULT_DB_ALIAS]
    columns = _inserted_columns(model)
    params = [columns.params([row[name] for name in columns.names], connection) for row in rows]
    with connection.cursor() as cursor:
        cursor.executemany(columns.insert_sql, params)


def update(model: type[Model], ids: Sequence[int], values: Mapping[str, object]) -> None:
    if not ids:
        return
    connection = connections[DEFAULT_DB_ALIAS]
    columns = _columns(model, tuple(values))
    params = [*columns.params(values.values(), connection), *ids]
    run(connection, f"{columns.update_sql} WHERE id IN ({_placeholders(len(ids))})", params)


def delete(row: Model) -> None:
    run(connections[DEFAULT_DB_ALIAS], f'DELETE FROM "{row._meta.db_table}" WHERE id = %s', [row.pk])
