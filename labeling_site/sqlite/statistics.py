"""Fixed statistics for SQLite's query planner, which always describe a large site.

With no statistics it takes "in this project" to leave ten rows, and reads a whole project to find one answer. Measured
ones would go stale as a site grows, and would give small sites, and so the tests, other plans than large ones.
"""

from typing import Any

from django.apps import apps
from django.db import connections, transaction
from django.db.models import Model

_USUAL_ROWS = 1_000_000
_ROWS = {
    **dict.fromkeys(("project", "collection"), 20),
    **dict.fromkeys(("user", "label", "membership", "batch", "participant", "source", "topic", "rankerrun"), 200),
    **dict.fromkeys(("book", "taggedbook", "indexedbook", "project_books", "booksplit"), 10_000),
}
# How many distinct values to assume in a column. A 2 means that one project may hold half of all the rows.
_DISTINCT = {
    **dict.fromkeys(("project_id", "collection_id", "version", "sources", "decade"), 2),
    **{"state": 5, "trial": 1, "queue": 3, "kind": 5},
}
_USUAL_REPEATS = 5
_PARTIAL_SHARE = 10  # a partial index has one row in so many


def write_statistics(using: str, **_: Any) -> None:
    """Runs after migrating, since a table that is rebuilt loses its statistics."""
    connection = connections[using]
    if connection.vendor != "sqlite":
        return
    with transaction.atomic(using), connection.cursor() as cursor:
        cursor.execute("ANALYZE sqlite_schema")  # makes the table of statistics
        cursor.execute("DELETE FROM sqlite_stat1")
        for model in apps.get_models(include_auto_created=True):
            table = model._meta.db_table
            indexes = cursor.execute('SELECT name, "unique", partial FROM pragma_index_list(%s)', [table]).fetchall()
            for index, unique, partial in indexes:
                columns = [name for (name,) in cursor.execute("SELECT name FROM pragma_index_info(%s)", [index])]
                figures = _figures(model, columns, unique, partial)
                cursor.execute("INSERT INTO sqlite_stat1 VALUES (%s, %s, %s)", [table, index, figures])
        cursor.execute("ANALYZE sqlite_schema")  # reads it again


def _rows(model: type[Model]) -> int:
    return _ROWS.get(str(model._meta.model_name), _USUAL_ROWS)


def _figures(model: type[Model], columns: list[str], unique: bool, partial: bool) -> str:
    """An index's line in `sqlite_stat1`: its rows, then how many share a value of its first column, its first two…"""
    targets = {field.column: field.related_model for field in model._meta.concrete_fields}
    figures = [_rows(model) // _PARTIAL_SHARE if partial else _rows(model)]
    for column in columns:
        target = targets.get(column)
        distinct = _DISTINCT.get(column) or (_rows(target) if target else _rows(model) // _USUAL_REPEATS)
        figures.append(max(1, figures[-1] // distinct))
    if unique:
        figures[-1] = 1
    return " ".join(map(str, figures))
