"""Reading many rows without holding them all in memory."""

from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import Any

from django.db.models import QuerySet


def in_id_order(
    rows: QuerySet[Any, Any], at_once: int, id_of: Callable[[Any], object] = itemgetter(0)
) -> Iterator[list[Any]]:
    """Yields groups of rows. Each group is one short query, so that a slow reader holds no cursor open."""
    rows = rows.order_by("pk")
    rest = rows
    while group := list(rest[:at_once]):
        yield group
        rest = rows.filter(pk__gt=id_of(group[-1]))
