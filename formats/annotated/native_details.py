"""Links, attributes, relations and entities, as Scansion's own JSON Lines and Parquet hold them."""

import json
from collections.abc import Mapping
from dataclasses import fields

from formats.annotated.documents import NO_ATTRIBUTES, Attributes, Entity, Span
from formats.annotated.offsets import whole_number
from formats.annotated.reading import Reading
from formats.annotated.records import Record, optional_text, text_of
from formats.annotated.relations import numbered_relations
from formats.annotated.spans_by_id import SpansById
from formats.errors import FormatError
from formats.messages import counted

ENTITIES = "linked_entities"  # not `entities`, under which other tools keep their spans
_KEYS_OF_ENTITIES = {field.name for field in fields(Entity)}


def link_of(span: Record) -> str:
    link = span.get("link")
    if isinstance(link, list | dict | bool):
        raise FormatError("a span's link must be one URI or id")
    return optional_text(link).strip()


def attributes_of(span: Record) -> Attributes:
    given = span.get("attributes")
    if not given:
        return NO_ATTRIBUTES
    if isinstance(given, str) and given.startswith("{"):  # Parquet holds them as JSON
        given = json.loads(given)
    if not isinstance(given, dict):
        raise FormatError('a span\'s attributes must be an object, such as {"gender": "female"}')
    # A table gives each span every attribute, with null for those that it lacks.
    present = {text_of(name): value for name, value in given.items() if value is not None}
    for value in present.values():
        if isinstance(value, str):
            text_of(value)
    return Attributes.of(present)


def read_relations(record: Record, spans: SpansById, reading: Reading) -> None:
    """The spans' ids are their places in the record's list."""
    count = len(record.get("spans") or [])
    for relation in record.get("relations") or []:
        if not isinstance(relation, dict):
            reading.leave_out("Relations")
        elif relation.keys() >= {"from", "to"}:
            spans.relate(_place(relation["from"], count), _place(relation["to"], count), relation.get("label"))
            reading.leave_out_keys("Keys of relations", relation, ("from", "to", "label"))
        else:
            reading.leave_out("Relations", name=str(relation.get("label") or relation.get("type") or ""))


def _place(given: object, count: int) -> int:
    place = whole_number(given)
    if not 0 <= place < count:
        raise FormatError(f"a relation names span {place}, but the row has {counted(count, 'span')}, counted from 0")
    return place


def entities_of(record: Record, reading: Reading) -> dict[str, Entity]:
    given = record.get(ENTITIES) or {}
    if isinstance(given, str) and given.startswith("{"):  # the Parquet of a release holds them as JSON
        given = json.loads(given)
    if not isinstance(given, dict) or not all(isinstance(entity, dict) for entity in given.values()):
        raise FormatError(f'{ENTITIES} must have an object for each link, such as {{"Q1": {{"name": "Helen"}}}}')
    return {text_of(link).strip(): _entity(entity, reading) for link, entity in given.items()}


def _entity(given: Record, reading: Reading) -> Entity:
    reading.leave_out_keys("Keys of entities", given, _KEYS_OF_ENTITIES)
    return Entity(
        name=optional_text(given.get("name")),
        type=optional_text(given.get("type")),
        aliases=_texts(given.get("aliases")),
        outside_ids=_texts(given.get("outside_ids")),
        note=optional_text(given.get("note")),
    )


def _texts(given: object) -> tuple[str, ...]:
    listed = given if isinstance(given, list) else [given]
    return tuple(filter(None, map(optional_text, listed)))


def relation_records(spans: list[Span]) -> list[Record]:
    return [{"from": source, "to": target, "label": label} for source, target, label in numbered_relations(spans)]


def entity_records(entities: Mapping[str, Entity]) -> Record:
    return {link: {key: value for key, value in vars(entity).items() if value} for link, entity in entities.items()}
