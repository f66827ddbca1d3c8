"""Queries that are compiled once. Building one, and its objects, costs the ORM ten times what running it does."""

import inspect
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cached_property
from operator import itemgetter
from typing import Any, Generic, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models import Expression, QuerySet
from django.db.models.base import ModelState
from django.db.models.query import FlatValuesListIterable, ModelIterable

from api_base.statements import run

Row = TypeVar("Row")
Maker = Callable[[Sequence[Any]], Any]
_FIELDS: dict[type, models.Field] = {datetime: models.DateTimeField(), UUID: models.UUIDField()}


class _Slot(Expression):
    def __init__(self, place: int) -> None:
        super().__init__(models.Field())
        self.place = place

    def as_sql(self, *_: Any) -> tuple[str, Any]:
        return "%s", [self]


class Prepared(Generic[Row]):
    """Decorates a function that returns a queryset, of objects or from `values_list`. Calling it returns the rows.

    The function runs once, on stand-ins: it may compare fields with its arguments, and do nothing else with them.
    They are numbers, texts, times or UUIDs, and never None.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self._build = build

    def __call__(self, *values: object) -> list[Row]:
        (sql, places, converters, make), connection = self._compiled, connections[DEFAULT_DB_ALIAS]
        given: list[Any] = [
            field.get_db_prep_value(v, connection) if (field := _FIELDS.get(type(v))) else v for v in values
        ]
        rows = list(map(list, run(connection, sql, [given[place] for place in places])))
        for row in rows:
            for place, convert, column in converters:
                row[place] = convert(row[place], column, connection)
        return list(map(make, rows))

    def first(self, *values: object) -> Row | None:
        return next(iter(self(*values)), None)

    @cached_property
    def _compiled(self) -> tuple[str, list[int], list[tuple[int, Any, Any]], Maker]:
        queryset: Any = self._build(*map(_Slot, range(len(inspect.signature(self._build).parameters))))
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        sql, places = _with_constants(sql, params, compiler.connection)
        columns = [column for column, *_ in compiler.select]
        converters = compiler.get_converters(columns).items()
        each = [(place, convert, column) for place, (steps, column) in converters for convert in steps]
        if queryset._iterable_class is ModelIterable:
            return sql, places, each, _maker(compiler.klass_info, columns, compiler.annotation_col_map)
        return sql, places, each, itemgetter(0) if queryset._iterable_class is FlatValuesListIterable else tuple


def _with_constants(sql: str, params: Sequence[Any], connection: Any) -> tuple[str, list[int]]:
    """Given a parameter that a partial index's condition mentions, SQLite would plan the query anew each time."""
    quoted = connection.schema_editor().quote_value
    written = tuple("%s" if type(each) is _Slot else quoted(each).replace("%", "%%") for each in params)
    return sql.replace("%%", "%%%%") % written, [each.place for each in params if type(each) is _Slot]


def _maker(info: dict[str, Any], columns: Sequence[Any], annotations: dict[str, int]) -> Maker:
    """Makes an object, with those that `select_related` asked for, as `Model.from_db` would."""
    model, places = (
        info["model"],
        {columns[place].target.attname: place for place in info["select_fields"]} | annotations,
    )
    related = [(each["field"].cache_name, _maker(each, columns, {})) for each in info.get("related_klass_infos", ())]
    key = places[model._meta.pk.attname]

    def make(row: Sequence[Any]) -> Any:
        if row[key] is None:
            return None
        made, state = object.__new__(model), ModelState()
        vars(state).update(
            db=DEFAULT_DB_ALIAS, adding=False, fields_cache={name: inner(row) for name, inner in related}
        )
        vars(made).update({name: row[place] for name, place in places.items()}, _state=state)
        return made

    return make
