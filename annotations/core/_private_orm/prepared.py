"""Queries that are compiled once. Building a small query costs the ORM ten times what running it does."""

import inspect
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache, cached_property, partial
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models import Expression, QuerySet
from django.db.models.base import ModelState
from django.db.models.query import FlatValuesListIterable, ModelIterable

from annotations.core._private_orm.statements import run

Row = TypeVar("Row")
RowFactory = Callable[[Sequence[Any]], Any]
_ADAPTED_BY: dict[type, models.Field] = {datetime: models.DateTimeField(), UUID: models.UUIDField()}


class _Placeholder(Expression):
    """Stands for one argument while the query is compiled."""

    def __init__(self, position: int) -> None:
        super().__init__(models.Field())
        self.position = position

    def as_sql(self, *_: Any) -> tuple[str, Any]:
        return "%s", [self]


class _Compiled(NamedTuple):
    sql: str
    positions: list[int]  # of the argument for each parameter
    converters: list[tuple[int, Any, Any]]  # a column's index, a function from its stored value, and its expression
    make_row: RowFactory


class Prepared(Generic[Row]):
    """Decorates a function that returns a queryset, of objects or from `values_list`. Calling it returns the rows.

    The function runs once, on placeholders, so it may only compare fields with its arguments. The arguments must be
    numbers, strings, times or UUIDs, and never None.
    """

    def __init__(self, queryset: Callable[..., QuerySet[Any, Row]]) -> None:
        self.queryset = queryset

    def __call__(self, *arguments: object) -> list[Row]:
        compiled = self._compiled
        connection = connections[DEFAULT_DB_ALIAS]
        params = [_adapted(arguments[position], connection) for position in compiled.positions]
        rows = [list(row) for row in run(connection, compiled.sql, params)]
        for row in rows:
            for index, convert, column in compiled.converters:
                row[index] = convert(row[index], column, connection)
        return [compiled.make_row(row) for row in rows]

    def first(self, *arguments: object) -> Row | None:
        rows = self(*arguments)
        return rows[0] if rows else None

    @cached_property
    def _compiled(self) -> _Compiled:
        argument_count = len(inspect.signature(self.queryset).parameters)
        queryset: Any = self.queryset(*map(_Placeholder, range(argument_count)))
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        columns = [column for column, *_ in compiler.select]
        converters = [
            (index, convert, column)
            for index, (functions, column) in compiler.get_converters(columns).items()
            for convert in functions
        ]
        make_row: RowFactory
        if queryset._iterable_class is ModelIterable:
            make_row = _object_factory(compiler.klass_info, columns, compiler.annotation_col_map)
        elif queryset._iterable_class is FlatValuesListIterable:
            make_row = itemgetter(0)
        else:
            make_row = tuple
        positions = [param.position for param in params if isinstance(param, _Placeholder)]
        return _Compiled(_with_constants(sql, params, compiler.connection), positions, converters, make_row)


class PreparedPerModel:
    """Like `Prepared`, for a function whose first argument is a model. `of(model)` gives that model's query."""

    def __init__(self, queryset: Callable[..., QuerySet[Any, Any]]) -> None:
        self.of: Callable[[Any], Prepared[Any]] = cache(lambda model: Prepared(partial(queryset, model)))


def is_prefetched(row: models.Model, relation: str) -> bool:
    return relation in getattr(row, "_prefetched_objects_cache", ())


def _adapted(argument: object, connection: Any) -> object:
    field = _ADAPTED_BY.get(type(argument))
    return field.get_db_prep_value(argument, connection) if field else argument


def _with_constants(sql: str, params: Sequence[Any], connection: Any) -> str:
    """Writes constants into the SQL. If a partial index depends on a parameter, SQLite plans the query at every run."""
    quote = connection.schema_editor().quote_value
    written = tuple("%s" if isinstance(param, _Placeholder) else quote(param).replace("%", "%%") for param in params)
    return sql.replace("%%", "%%%%") % written


def _object_factory(info: dict[str, Any], columns: Sequence[Any], annotations: dict[str, int]) -> RowFactory:
    """Makes an object from a row as `Model.from_db` would, with the objects that `select_related` asked for."""
    model = info["model"]
    indexes = {columns[index].target.attname: index for index in info["select_fields"]} | annotations
    pk_index = indexes[model._meta.pk.attname]
    related = {
        each["field"].cache_name: _object_factory(each, columns, {}) for each in info.get("related_klass_infos", ())
    }

    def make(row: Sequence[Any]) -> Any:
        if row[pk_index] is None:  # an outer join that found nothing
            return None
        state = ModelState()
        related_objects = {name: make_related(row) for name, make_related in related.items()}
        vars(state).update(db=DEFAULT_DB_ALIAS, adding=False, fields_cache=related_objects)
        instance = object.__new__(model)
        vars(instance).update({name: row[index] for name, index in indexes.items()}, _state=state)
        return instance

    return make
