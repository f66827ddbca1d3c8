"""The counts of a selection's names.

Counting a million mentions takes seconds, so the stored totals are used wherever they can be. What the viewer may not
see is counted on request, and subtracted from them.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet, Sum
from more_itertools import chunked

from entities.indexing.totals import COUNTS, DISTINCT
from entities.models import IndexedMention, Total
from entities.models.index import Measure, Sources
from entities.names.selection import Filters, Selection

Row = dict[str, Any]  # `name_id`, and the counts
Losses = dict[int, Row]  # by name

_ALWAYS_SUBTRACTED = 1000  # mentions
_COST_OF_SUBTRACTING = 8  # for one mention, as a multiple of the cost of counting it
_NAMES_AT_ONCE = 5000
# With the name, these find an index. A printing belongs to one work.
_SAME_VALUE = {"work": ["work"], "poem": ["work", "poem"], "indexed": ["indexed"]}


class Totals:
    def __init__(self, selection: Selection) -> None:
        self._selection = selection

    def of(self, names: list[int]) -> list[Row]:
        """For those of the names that have mentions. The filters on names do not apply."""
        if self._losses is None:
            return list(_counted(self._selection.mentions_of(names), COUNTS))
        return self._reduced(self._stored().filter(name__in=names).values("name_id", *COUNTS), Measure.MENTIONS)

    def ranked(self, by: Measure, limit: int | None = None) -> list[Row]:
        """The names that the filters keep, the commonest first. Those with none of what is counted are left out."""
        rows = self._wanted(by)
        if not self._losses:
            return list(rows.order_by(f"-{by}", "-mentions", "name__name", "name_id")[:limit])
        if limit is not None:
            rows = rows.filter(**{f"{by}__gte": self._least_to_rank(by, limit)})
        reduced = self._reduced(rows.values("name_id", "name__name", *COUNTS), by)
        reduced.sort(key=lambda row: (-row[by], -row["mentions"], row["name__name"], row["name_id"]))
        return reduced[:limit]

    def count(self, by: Measure) -> int:
        """How many names `ranked` has."""
        rows = self._wanted(by)
        losses = self._losses or {}
        emptied = 0
        for some in chunked([name for name, lost in losses.items() if lost[by]], _NAMES_AT_ONCE):
            stored = rows.filter(name__in=some).values_list("name_id", by)
            emptied += sum(count == losses[name][by] for name, count in stored)
        return rows.count() - emptied

    def _stored(self) -> QuerySet[Total]:
        filters = self._selection.filters
        return Total.objects.filter(
            project=self._selection.access.project, sources=filters.sources, decade=filters.decade
        )

    def _wanted(self, by: Measure) -> QuerySet[Any, Any]:
        """Before any losses are subtracted."""
        selection = self._selection
        rows: QuerySet[Any, Any]
        if self._losses is None:
            rows = _counted(selection.mentions().filter(selection.wanted_names("name__")), COUNTS)
        else:
            rows = self._stored().filter(selection.wanted_names("")).values("name_id", *COUNTS)
        return rows.filter(**{f"{by}__gt": 0})

    def _least_to_rank(self, by: Measure, limit: int) -> int:
        """A stored count that all of the first `limit` names have, since subtracting raises no count."""
        assert self._losses
        enough = limit + len(self._losses)
        unchanged = 0
        for name, count in self._wanted(by).order_by(f"-{by}").values_list("name_id", by)[:enough]:
            unchanged += name not in self._losses
            if unchanged == limit:
                return int(count)
        return 0

    def _reduced(self, rows: Iterable[Row], by: Measure) -> list[Row]:
        losses = self._losses or {}
        kept = []
        for row in rows:
            if lost := losses.get(row["name_id"]):
                row.update({field: row[field] - lost[field] for field in COUNTS})
            if row[by] > 0:
                kept.append(row)
        return kept

    @cached_property
    def _losses(self) -> Losses | None:
        """What to subtract from the stored totals. None if the selection's mentions must be counted instead."""
        access = self._selection.access
        filters = self._selection.filters
        if filters.book:
            return None
        if access.is_whole:
            return {}
        if access.project.names.filter(is_stale=True).exists():  # their totals do not match their mentions yet
            return None
        of_all_names = replace(self._selection, filters=Filters(filters.sources, decade=filters.decade))
        return of_all_names.cached("losses", lambda: _losses_of(of_all_names))


def _counted(mentions: QuerySet[IndexedMention], counts: Mapping[str, Count]) -> QuerySet[Any, Any]:
    return mentions.values("name_id").annotate(**counts)


def _losses_of(selection: Selection) -> Losses | None:
    left_out = selection.left_out()
    if not _is_quicker_to_subtract(selection, left_out.count()):
        return None
    counts = dict(COUNTS)
    for measure, field in DISTINCT.items():
        # A poem or a book is lost only if none of the name's mentions in it is left.
        same = {each: OuterRef(each) for each in ("name", *_SAME_VALUE[field])}
        counts[measure] = Count(field, distinct=True, filter=~Exists(selection.visible(**same)))
    return {row["name_id"]: row for row in _counted(left_out, counts)}


def _is_quicker_to_subtract(selection: Selection, left_out: int) -> bool:
    if left_out <= _ALWAYS_SUBTRACTED:
        return True
    decade = selection.filters.decade
    totals = Total.objects.filter(project=selection.access.project, sources=Sources.ALL, decade=decade)
    return bool(left_out * _COST_OF_SUBTRACTING <= totals.aggregate(all=Sum("mentions", default=0))["all"])
