"""The index of names, and every mention behind it, as streams."""

import json
from collections.abc import Callable, Iterator

from django.db.models import Count, QuerySet
from django.db.models.functions import Coalesce

from api_base.paging import in_id_order
from entities.models import Mention, TaggedBook
from formats.tables import csv_lines

_AT_ONCE = 5000
_MENTION = {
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
}


def mentions_in(tagged: QuerySet[TaggedBook]) -> QuerySet:
    """With `label_name`, which follows a merge."""
    present = Coalesce("label__merged_into__name", "label__name")
    return Mention.objects.filter(tagged__in=tagged, label__deleted=False).annotate(label_name=present)


def index_of(mentions: QuerySet) -> QuerySet:
    """Rows of words, label, mentions, pages and books, the commonest first."""
    counts = {"count": Count("pk"), "pages": Count("page", distinct=True), "books": Count("tagged", distinct=True)}
    rows: QuerySet = mentions.values_list("words", "label_name").annotate(**counts)
    return rows.order_by("-count", "words", "label_name")


def _rows(mentions: QuerySet) -> Iterator[tuple[object, ...]]:
    for some in in_id_order(mentions.values_list("pk", *_MENTION.values()), _AT_ONCE):
        yield from ((*place, round(chance, 4), model) for _, *place, chance, model in some)


def _json_lines(mentions: QuerySet) -> Iterator[bytes]:
    return (json.dumps(dict(zip(_MENTION, row, strict=True))).encode() + b"\n" for row in _rows(mentions))


EXPORTS: dict[str, Callable[[QuerySet], Iterator[bytes]]] = {
    "names.csv": lambda found: csv_lines(("text", "label", "mentions", "pages", "books"), index_of(found).iterator()),
    "mentions.csv": lambda found: csv_lines(list(_MENTION), _rows(found)),
    "mentions.jsonl": _json_lines,
}
