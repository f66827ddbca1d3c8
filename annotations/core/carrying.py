"""Reading answers through the edits to their page's text. What is carried here is never saved over the answer."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from annotations.core.kind_table import kinds_by_name
from annotations.core.span_rows import SpanRow, place_of_row
from annotations.core.stored_relations import Place, StoredRelation, retargeted, target_of
from annotations.models import Label
from corpus.text_versions.carrying import Carried, Carrier


class CarriedPlaces:
    """Where the spans of one answer, and the targets of their relations, are in a later text."""

    def __init__(
        self, places: Iterable[Place], relations: Iterable[StoredRelation], carrier: Carrier, regions: Collection[int]
    ) -> None:
        old_places = list({*places, *map(target_of, relations)})
        self._carried = dict(zip(old_places, carrier.carry_all(old_places, regions), strict=True))
        self._new_places = {place: (new.start, new.end, place[2]) for place, new in self._carried.items()}

    def of(self, place: Place) -> Carried:
        return self._carried[place]

    def relations(self, relations: Iterable[StoredRelation]) -> list[StoredRelation]:
        return retargeted(relations, self._new_places)


def region_ids(label_ids: Collection[int]) -> set[int]:
    return set(Label.with_deleted.filter(pk__in=label_ids, region=True).values_list("pk", flat=True))


def carry_rows(spans: Sequence[SpanRow], carrier: Carrier, regions: Collection[int]) -> None:
    """Move the objects of one answer's spans, in memory."""
    relations = [relation for span in spans for relation in span.relations]
    carried = CarriedPlaces(map(place_of_row, spans), relations, carrier, regions)
    for span in spans:
        new = carried.of(place_of_row(span))
        span.start = new.start
        span.end = new.end
        span.text_changed |= new.changed
        span.relations = carried.relations(span.relations)


def carry_value(value: Any, carrier: Carrier, kind_name: str) -> Any:
    if value is None or carrier.keeps_lines:
        return value
    return kinds_by_name()[kind_name].answers.carry_value(value, carrier.lines(), carrier.text)
