"""The spans of a machine's answer, as they are stored.

Their links, attributes and relations are the machine's own. They add nothing to the project's definitions
or its authority list.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from annotations.models import MachineAnswer
from corpus.text_versions.reading import carrier
from formats.annotated.documents import Attributes, Place, Relation, Span
from formats.annotated.relations import follow_targets


def stored_machine_spans(spans: Sequence[Span]) -> list[list[Any]]:
    """Each is a start, an end and a label's name, and then its details if it has any."""
    return [[*span.place, _details(span)] if span.has_details else list(span.place) for span in spans]


def _details(span: Span) -> dict[str, Any]:
    return {"link": span.link, "attributes": span.attributes.as_dict(), "relations": span.relations}


def _span(start: int, end: int, label: str, details: dict[str, Any] | None = None) -> Span:
    if not details:
        return Span(start, end, label)
    relations = tuple(Relation(name, Place(*target)) for name, target in details["relations"])
    attributes = Attributes.of(details["attributes"])
    return Span(start, end, label, link=details["link"], attributes=attributes, relations=relations)


def machine_spans(answer: MachineAnswer, version: int) -> list[Span]:
    """Where they are in that version of the page's text."""
    spans = [_span(*stored) for stored in answer.spans]
    if answer.text_version == version or not spans:
        return spans
    regions = set(answer.project.labels.filter(region=True).values_list("name", flat=True))
    moved = carrier(answer.page_id, answer.text_version, version).carry_all([span.place for span in spans], regions)
    carried = [
        replace(span, start=new.start, end=new.end, text_changed=new.changed)
        for span, new in zip(spans, moved, strict=True)
    ]
    return follow_targets(carried, {old.place: new.place for old, new in zip(spans, carried, strict=True)})
