"""The stored spans of one answer, as they are read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from annotations import models
from annotations.core.stored_relations import Place, StoredRelation, Targets, stored_relation, target_of
from formats.annotated import documents


@dataclass(slots=True)
class SpanValues:
    """What answers are compared by. It is much quicker to load than a model's instance."""

    pk: int
    start: int
    end: int
    label_id: int
    text_changed: bool
    link: str
    attributes: dict[str, Any]
    relations: list[StoredRelation]
    note: str = ""
    unsure: bool = False


SpanRow = models.Span | models.GoldSpan | SpanValues
_Row = TypeVar("_Row", bound=SpanRow)


def place_of_row(span: SpanRow) -> Place:
    return span.start, span.end, span.label_id


def distinct(spans: Iterable[_Row]) -> list[_Row]:
    """In reading order. Two that became equal when labels were merged are one, with what both had."""
    found: dict[Place, _Row] = {}
    for span in sorted(spans, key=lambda span: (span.start, -span.end, span.label_id, span.pk)):
        first = found.setdefault(place_of_row(span), span)
        if first is not span:
            _absorb(first, span)
    if related := {place: span for place, span in found.items() if span.relations}:
        targets = Targets(found)
        for place, span in related.items():
            span.relations = targets.resolve(place, span.relations)
    return list(found.values())


def _absorb(first: SpanRow, twin: SpanRow) -> None:
    notes = [note for note in (first.note, twin.note) if note]
    first.note = "; ".join(dict.fromkeys(notes))
    first.unsure |= twin.unsure
    first.text_changed |= twin.text_changed
    first.link = first.link or twin.link
    first.attributes = twin.attributes | first.attributes
    first.relations = first.relations + twin.relations


def named_span(row: SpanRow, labels: Mapping[int, models.Label]) -> documents.Span:
    """The span with its labels by name, as answers are compared and written. Notes and doubts are left out."""
    label = labels[row.label_id]
    relations = (_named_relation(relation, labels) for relation in row.relations)
    return documents.Span(
        row.start,
        row.end,
        label.name,
        region=label.region,
        text_changed=row.text_changed,
        link=row.link,
        attributes=documents.Attributes.of(row.attributes) if row.attributes else documents.NO_ATTRIBUTES,
        relations=tuple(sorted(relations)),
    )


def _named_relation(relation: StoredRelation, labels: Mapping[int, models.Label]) -> documents.Relation:
    start, end, label = target_of(relation)
    return documents.Relation(relation["label"], documents.Place(start, end, labels[label].name))


def stored_details(span: documents.Span, label_ids: Mapping[str, int]) -> dict[str, Any]:
    """The link, attributes and relations of a named span, as the fields of a stored one."""
    relations = [stored_relation(label, (to.start, to.end, label_ids[to.label])) for label, to in span.relations]
    return {"link": span.link, "attributes": span.attributes.as_dict(), "relations": relations}
