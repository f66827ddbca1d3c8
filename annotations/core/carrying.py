"""Reading answers through the edits to their page's text. What is carried here is never saved over the answer."""

from collections.abc import Collection, Sequence
from typing import Any

from annotations.core.kind_table import kinds_by_name
from annotations.models import GoldSpan, Label, Span
from corpus.text_versions.carrying import Carried, Carrier, LabelledRange


def carry_places(places: Sequence[LabelledRange], carrier: Carrier) -> list[Carried]:
    """Each is a start, an end and a label's id, and all are of one answer."""
    return carrier.carry_all(places, region_ids({label for _, _, label in places}))


def region_ids(label_ids: Collection[int]) -> set[int]:
    return set(Label.with_deleted.filter(pk__in=label_ids, region=True).values_list("pk", flat=True))


def carry_rows(spans: Sequence[Span | GoldSpan], carrier: Carrier, regions: Collection[int]) -> None:
    """Move the objects of one answer's spans, in memory."""
    places = [(span.start, span.end, span.label_id) for span in spans]
    for span, carried in zip(spans, carrier.carry_all(places, regions), strict=True):
        span.start = carried.start
        span.end = carried.end
        span.text_changed |= carried.changed


def carry_value(value: Any, carrier: Carrier, kind_name: str) -> Any:
    if value is None or carrier.keeps_lines:
        return value
    return kinds_by_name()[kind_name].answers.carry_value(value, carrier.lines(), carrier.text)
