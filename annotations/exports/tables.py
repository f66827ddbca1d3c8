"""Answers as a table, with a row for each item and annotator. It is streamed, so that memory stays flat."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotations.core.snapshot import Snapshot
from annotations.models import Annotation
from api_base.paging import in_id_order
from formats.datasets import Columns, Row
from formats.tables import csv_lines

_ROWS_AT_ONCE = 2000
_NAMES_OF_TEXTS = ("book", "title", "page_name")


class Column(NamedTuple):
    type: type | list[type]
    field: str  # its path from an annotation
    convert: Callable[[Snapshot, Any], Any] | None = None  # turns the field's value into the cell's


_PAGE = {
    "collection": Column(str, "task__draw__book__collection__name"),
    "book": Column(str, "task__draw__book__identifier"),
    "leaf": Column(int, "task__draw__page__leaf"),
    "page_index": Column(int, "task__draw__page__index"),
    "page_name": Column(str, "task__draw__page__name"),
    "title": Column(str, "task__draw__book__title"),
    "creator": Column(str, "task__draw__book__creator"),
    "year": Column(int, "task__draw__book__year"),
}
_CIRCUMSTANCES = {
    "annotator": Column(str, "task__annotator__username", lambda snapshot, name: snapshot.author_name(name)),
    "time": Column(str, "created_at", lambda snapshot, time: snapshot.format_time(time)),
    "seconds": Column(float, "total_ms", lambda _, ms: ms / 1000),
    "comment": Column(str, "comment", lambda snapshot, comment: "" if snapshot.pseudonyms else comment),
    "revision": Column(int, "revision"),
    "surplus": Column(bool, "task__surplus"),
    "strategy": Column(str, "task__draw__strategy"),
    "fallback": Column(str, "task__draw__fallback"),
    "query": Column(str, "task__draw__query"),
    "model_version": Column(int, "task__draw__model_version"),
    "score": Column(float, "task__draw__score"),
    "probability": Column(float, "task__draw__probability"),
    "random_sample": Column(bool, "task__draw__rank", lambda snapshot, rank: rank < snapshot.random_sample_end),
    "batch": Column(int, "task__batch"),
    "guidelines": Column(int, "guidelines"),
    "after_feedback": Column(bool, "after_feedback"),
    "held_out": Column(bool, "task__draw__book", lambda snapshot, book: book in snapshot.held_out),
}


def answer_columns(own: Mapping[str, Column]) -> dict[str, Column]:
    """Put a kind's own columns between those that name the page and those that say how it was answered."""
    return {**_PAGE, "status": Column(str, "status"), **own, **_CIRCUMSTANCES}


@dataclass(frozen=True)
class AnswerTable:
    own_columns: Mapping[str, Column]

    @cached_property
    def columns(self) -> Mapping[str, Column]:
        return {**self.own_columns, "printed_number": Column(str, "task__draw__page__printed_number")}

    @property
    def types(self) -> Columns:
        return {name: column.type for name, column in self.columns.items()}

    def rows(self, snapshot: Snapshot, answers: QuerySet[Annotation]) -> Iterator[Row]:
        for group in self._groups(snapshot, answers):
            yield from group

    def json_lines(self, snapshot: Snapshot) -> Iterator[bytes]:
        for group in self._groups(snapshot, snapshot.answers()):
            yield "".join(json.dumps(row) + "\n" for row in group).encode()

    def csv(self, snapshot: Snapshot) -> Iterator[bytes]:
        return csv_lines(list(self.columns), (row.values() for row in self.rows(snapshot, snapshot.answers())))

    def _groups(self, snapshot: Snapshot, answers: QuerySet[Annotation]) -> Iterator[list[Row]]:
        fields = {column.field for column in self.columns.values()}
        values = answers.annotate(total_ms=snapshot.active_ms()).values("pk", *fields)
        for group in in_id_order(values, _ROWS_AT_ONCE, itemgetter("pk")):
            yield [self._row(snapshot, answer) for answer in group]

    def _row(self, snapshot: Snapshot, answer: Mapping[str, Any]) -> Row:
        row = {
            name: convert(snapshot, answer[field]) if convert else answer[field]
            for name, (_, field, convert) in self.columns.items()
        }
        for name in _NAMES_OF_TEXTS:
            row[name] = snapshot.text_name(row["collection"], row[name])
        return row
