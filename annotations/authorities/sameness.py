"""Finding the entity that a description is of."""

from collections.abc import Callable
from typing import TypeVar

from django.db.models import Q, QuerySet

from annotations.authorities.descriptions import Description
from annotations.authorities.keys import id_key, ids_conflict, words_key
from annotations.models import Entity, OwnDescription

_Row = TypeVar("_Row", Entity, OwnDescription)


def same_entity(
    rows: QuerySet[_Row], wanted: Description, homonym: bool = False, allowed: Callable[[_Row], bool] = lambda _: True
) -> _Row | None:
    """The row with one of its outside ids, or else with its name and type. A `homonym` must have its note too.

    Of several with that name, the one with the same note is taken, or else the oldest.
    """
    rows = rows.order_by("created_at" if rows.model is Entity else "pk")
    if keys := [f"\n{id_key(each)}\n" for each in wanted.outside_ids]:
        with_id = rows.filter(Q(*(("id_keys__contains", key) for key in keys), _connector=Q.OR))
        for row in with_id:
            if any(key in row.id_keys for key in keys) and allowed(row):  # SQLite ignores case, and ids do not
                return row
    named = rows.filter(name_key=words_key(wanted.name)) if wanted.name else rows.none()
    namesakes = [row for row in named if could_be_one(row.description, wanted) and allowed(row)]
    with_note = [row for row in namesakes if wanted.note and words_key(row.note) == words_key(wanted.note)]
    fitting = with_note if homonym else with_note or namesakes
    return fitting[0] if fitting else None


def could_be_one(first: Description, second: Description) -> bool:
    """For two that have the same name."""
    return words_key(first.type) == words_key(second.type) and not ids_conflict(first.outside_ids, second.outside_ids)
