"""An authority list as CSV, which can be imported again."""

from collections.abc import Iterable, Iterator, Sequence

from annotations.models import Entity
from formats.annotated import documents
from formats.tables import csv_lines

_HEADINGS = ("name", "aliases", "type", "note", "outside_ids", "link")


def entity_lines(entities: Iterable[Entity]) -> Iterator[bytes]:
    return csv_lines((*_HEADINGS, "shared"), ((*_cells(each.link, each), each.shared) for each in entities))


def released_entity_lines(entities: dict[str, documents.Entity]) -> Iterator[bytes]:
    """`entities` are by link. A release does not say which were shared among the project's annotators."""
    return csv_lines(_HEADINGS, (_cells(link, entity) for link, entity in entities.items()))


def _cells(link: str, entity: Entity | documents.Entity) -> tuple[str, ...]:
    return entity.name, _joined(entity.aliases), entity.type, entity.note, _joined(entity.outside_ids), link


def _joined(values: Sequence[str]) -> str:
    if any("|" in value for value in values):
        return "\n".join([*values, *values[:1]] if len(values) == 1 else values)
    return f"{values[0]} |" if len(values) == 1 and ";" in values[0] else " | ".join(values)
