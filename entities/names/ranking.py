"""The names that are commonest, overall and in each decade."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from entities.indexing.totals import COUNTS
from entities.models import Name
from entities.models.index import UNDATED, Measure
from entities.names.selection import Selection
from entities.names.totals import Row, Totals


@dataclass
class IndexedName:
    id: int
    name: str
    label: int
    link: str  # that of its entity; empty if it is not in the authority list
    mentions: int
    poems: int  # the printings of one work count once
    printings: int
    books: int
    from_gold: int  # these three add up to the mentions
    from_people: int
    from_model: int
    linked: int  # the mentions that people linked. The others were grouped by machine


@dataclass
class NameCount:
    id: int
    name: str
    count: int


@dataclass
class Decade:
    decade: str  # such as 1850, or undated
    books: int
    printings_read: int  # the poems that have a page that people or a model read
    leaders: list[NameCount]
    counts: list[int]  # for each of the names that are commonest overall


@dataclass
class Decades:
    names: list[IndexedName]
    decades: list[Decade]


def described(rows: Iterable[Row]) -> list[IndexedName]:
    counts = {row["name_id"]: {field: row[field] for field in COUNTS} for row in rows}
    found = Name.objects.filter(pk__in=counts).values_list("pk", "name", "label", "entity__link")
    names = {pk: IndexedName(pk, name, label, link or "", **counts[pk]) for pk, name, label, link in found}
    return [names[pk] for pk in counts if pk in names]


def decade_order(decade: str) -> tuple[bool, int]:
    return (True, 0) if decade == UNDATED else (False, int(decade))


def by_decade(selection: Selection, by: Measure, overall: int, in_each: int) -> Decades:
    names = described(Totals(selection).ranked(by, overall))
    books: dict[str, list[int]] = {}
    for decade, printings_read in selection.books().values_list("decade", "printings_read"):
        books.setdefault(decade, []).append(printings_read.get(selection.filters.sources, 0))
    decades = []
    for decade in sorted(books, key=decade_order):
        then = Totals(Selection(selection.access, replace(selection.filters, decade=decade)))
        leaders = described(then.ranked(by, in_each))
        counts = {row["name_id"]: row[by] for row in then.of([name.id for name in names])}
        decades.append(
            Decade(
                decade=decade,
                books=len(books[decade]),
                printings_read=sum(books[decade]),
                leaders=[NameCount(name.id, name.name, getattr(name, by)) for name in leaders],
                counts=[counts.get(name.id, 0) for name in names],
            )
        )
    return Decades(names, decades)
