"""Writing the index of names, and the mentions behind it, as CSV or JSON Lines."""

import json
from collections.abc import Callable, Iterator

from django.db.models import QuerySet

from api_base.paging import in_id_order
from entities.tagged_names import index_of
from formats.tables import csv_lines

_AT_ONCE = 5000
_MENTION_COLUMNS = {
    "collection": "tagged__book__collection__name",
    "book": "tagged__book__identifier",
    "leaf": "page__leaf",
    "start": "start",
    "end": "end",
    "text": "words",
    "label": "label_name",
    "is_name": "is_name",
    "chance": "chance",
    "model": "tagged__model__number",
    "printed_number": "page__printed_number",
}


def _rows(mentions: QuerySet) -> Iterator[tuple[object, ...]]:
    for some in in_id_order(mentions.values_list("pk", *_MENTION_COLUMNS.values()), _AT_ONCE):
        yield from ((*place, round(chance, 4), model, number) for _, *place, chance, model, number in some)


def _json_lines(mentions: QuerySet) -> Iterator[bytes]:
    return (json.dumps(dict(zip(_MENTION_COLUMNS, row, strict=True))).encode() + b"\n" for row in _rows(mentions))


EXPORTS: dict[str, Callable[[QuerySet], Iterator[bytes]]] = {
    "names.csv": lambda found: csv_lines(("text", "label", "mentions", "pages", "books"), index_of(found).iterator()),
    "mentions.csv": lambda found: csv_lines(list(_MENTION_COLUMNS), _rows(found)),
    "mentions.jsonl": _json_lines,
}
