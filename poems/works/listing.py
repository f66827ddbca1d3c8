"""Counting and ranking works. Everything here is worked out from the printings that the caller passes in."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Max, Min, Q, QuerySet

from poems.filters import filter_poems
from poems.models import Poem
from poems.works.models import Work

_FIRST_YEAR = F("first_year").asc(nulls_last=True)
ORDERS: dict[str, tuple[Any, ...]] = {
    "books": ("-books", "-whole_books", _FIRST_YEAR),
    "earliest": (_FIRST_YEAR, "-books"),
    "latest": (F("last_year").desc(nulls_last=True), "-books"),
    "span": ((F("last_year") - F("first_year")).desc(nulls_last=True), "-books"),
}


@dataclass
class WorkInPrint:
    """A work, as far as some printings of it show."""

    id: int
    printings: list[Poem]  # the best first

    @property
    def best(self) -> Poem:
        return self.printings[0]

    @property
    def title(self) -> str:
        return next((poem.title for poem in self.printings if poem.title), "")

    @property
    def attributed(self) -> Poem:
        """The best printing that names an author."""
        return next((poem for poem in self.printings if poem.author), self.best)

    @property
    def books(self) -> int:
        return len({poem.book_id for poem in self.printings})

    @property
    def whole_books(self) -> int:
        return len({poem.book_id for poem in self.printings if not poem.excerpt})

    @property
    def years(self) -> list[int]:
        """The year of each book that has one, in order."""
        return sorted(book.year for book in {poem.book for poem in self.printings} if book.year is not None)

    @property
    def by_date(self) -> list[Poem]:
        return sorted(self.printings, key=_date_order)


def _date_order(poem: Poem) -> tuple[bool, int, int, int]:
    return poem.book.year is None, poem.book.year or 0, poem.book_id, poem.number


def _best_first(poem: Poem) -> tuple[Any, ...]:
    faults = (not poem.checked_at, poem.excerpt, poem.run_together, poem.embedded, not poem.title)
    return faults, -(poem.ocr_quality or 0), _date_order(poem)


def works_in(printings: QuerySet[Poem], work_ids: Iterable[int]) -> list[WorkInPrint]:
    """The works in the order of their ids here, leaving out those that have none of the printings."""
    wanted = list(work_ids)
    by_work = defaultdict(list)
    for poem in printings.filter(work__in=wanted).select_related("book__collection"):
        by_work[poem.work_id].append(poem)
    return [WorkInPrint(pk, sorted(by_work[pk], key=_best_first)) for pk in wanted if pk in by_work]


def books_by_work(printings: QuerySet[Poem], work_ids: Collection[int | None]) -> dict[int | None, int]:
    counts = printings.filter(work__in=work_ids).order_by().values_list("work").annotate(Count("book", distinct=True))
    return dict(counts)


def ranked_works(printings: QuerySet[Poem], order: str = "books") -> QuerySet[Poem, Any]:
    """The ids of the printings' works."""
    counted = printings.values("work").annotate(
        books=Count("book", distinct=True),
        whole_books=Count("book", distinct=True, filter=Q(excerpt=False)),
        first_year=Min("book__year"),
        last_year=Max("book__year"),
    )
    return counted.order_by(*ORDERS[order], "work").values_list("work", flat=True)


def printings_of_works(
    searched: QuerySet[Poem], counted: QuerySet[Poem], query: Mapping[str, Any], visible: QuerySet[Poem]
) -> QuerySet[Poem]:
    """Those of `counted` whose work has a printing among `searched` that passes the filters.

    The years also limit what is counted, so that works can be ranked within a period.
    """
    counted = filter_poems(counted, {name: query.get(name) for name in ("year_from", "year_to")}, visible)
    printings = counted.filter(work__in=filter_poems(searched, query, visible).values("work"))
    if query.get("min_books", 1) > 1:
        books = counted.values("work").annotate(books=Count("book", distinct=True))
        printings = printings.filter(work__in=books.filter(books__gte=query["min_books"]).values("work"))
    return printings


def current_work_id(work_id: int) -> int:
    """The id itself, or for a work that has gone into another, that work's id."""
    passed = {work_id}
    while True:
        successor = Work.objects.filter(pk=work_id).values_list("successor", flat=True).first()
        if successor is None or successor in passed:
            return work_id
        passed.add(successor)
        work_id = successor
