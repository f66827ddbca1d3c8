"""Counting a name's mentions by book, poem, poet or decade."""

from typing import Any

from django.db import models
from django.db.models import F, Max, Min, QuerySet
from django.db.models.functions import Substr

from entities.indexing.totals import COUNTS
from entities.models.index import Measure
from entities.names.selection import Selection

_LONGEST_FIRST_LINE = 100


class Grouping(models.TextChoices):
    BOOK = "book"
    POEM = "poem"
    POET = "poet"
    DECADE = "decade"


_BOOK = {"identifier": F("indexed__book__identifier"), "book_title": F("indexed__book__title")}
_KEYS: dict[Grouping, dict[str, Any]] = {
    Grouping.BOOK: {"key": F("indexed__book"), **_BOOK},
    Grouping.POEM: {
        "key": F("poem"),
        **_BOOK,
        "number": F("poem__number"),
        "title": F("poem__title"),
        "opening": Substr("poem__text", 1, _LONGEST_FIRST_LINE),
        "poet": F("poem__author"),
        "work_id": F("poem__work"),
    },
    Grouping.POET: {"key": F("poem__author")},
    Grouping.DECADE: {"key": F("decade")},
}


def counts_by(selection: Selection, names: list[int], grouping: Grouping) -> QuerySet[Any, Any]:
    """A row for each name and group, with the group's `key`, its details, the years of its books and the counts."""
    mentions = selection.mentions_of(names)
    if grouping in (Grouping.POEM, Grouping.POET):
        mentions = in_visible_poems(selection, mentions)
    years = {"first_year": Min("indexed__book__year"), "last_year": Max("indexed__book__year")}
    measures = {measure: COUNTS[measure] for measure in Measure.values}
    return mentions.values("name_id", **_KEYS[grouping]).annotate(**years, **measures)


def in_visible_poems(selection: Selection, mentions: QuerySet) -> QuerySet:
    return mentions.filter(poem__book__collection__in=selection.access.collections_with_poems)


def poem_title(title: str, text: str) -> str:
    """An untitled poem goes by its first line."""
    return title or text[:_LONGEST_FIRST_LINE].partition("\n")[0]
