"""Gathering a file's spans under the ids by which its relations name them."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from formats.annotated.documents import OUTSIDE, Span
from formats.annotated.reading import Reading
from formats.annotated.records import optional_text
from formats.annotated.relations import NumberedRelation, with_relations

_UNNAMED_RELATION = "related"


class SpansById:
    """An id may have no span, if its label was mapped to O, or several, such as the parts of a discontinuous one."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._spans: list[Span] = []
        self._numbers: dict[Hashable, list[int]] = {}
        self._relations: dict[NumberedRelation, None] = {}

    def add(self, span_id: Hashable, spans: list[Span]) -> None:
        for span in spans:
            self._numbers.setdefault(span_id, []).append(len(self._spans))
            self._spans.append(span)

    def first(self, span_id: Hashable) -> Span | None:
        return self._spans[self._numbers[span_id][0]] if span_id in self._numbers else None

    def change(self, span_id: Hashable, **fields: Any) -> None:
        for number in self._numbers[span_id]:
            self._spans[number] = replace(self._spans[number], **fields)

    def relate(self, source: Hashable, target: Hashable, given_label: object) -> None:
        """Join the first spans of two ids. If either has none, the relation is counted as left out."""
        name = optional_text(given_label).strip()
        label = self._reading.label(name or _UNNAMED_RELATION)
        if label == OUTSIDE or source not in self._numbers or target not in self._numbers:
            self._reading.leave_out("Relations", name=name)
            return
        if not name:
            self._reading.note(f"Relations with no label, read as {label}")
        relation = NumberedRelation(self._numbers[source][0], self._numbers[target][0], label)
        if relation in self._relations:
            self._reading.note("Relations that repeat another exactly, read once")
        self._relations[relation] = None

    def spans(self) -> list[Span]:
        return with_relations(self._spans, self._relations)
