"""Reading many rows with flat memory."""

from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import Any

from django.db.models import QuerySet


def in_id_order(
    rows: QuerySet[Any, Any], at_once: int, id_of: Callable[[Any], object] = itemgetter(0)
) -> Iterator[list[Any]]:
    """In groups of a short query each, so that a slow reader holds no cursor open."""
    rows = rest = rows.order_by("pk")
    while group := list(rest[:at_once]):
        yield group
        rest = rows.filter(pk__gt=id_of(group[-1]))
