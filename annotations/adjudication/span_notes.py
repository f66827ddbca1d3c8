"""The notes on spans. They are loaded apart from the answers, since differing notes are not a dispute."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from django.db.models import F, Q, QuerySet
from more_itertools import map_reduce

from annotations import models
from annotations.adjudication.cases import Case
from annotations.core.carrying import carry_rows
from annotations.core.snapshot import Snapshot
from corpus.text_versions.pinning import Origin
from formats.annotated.documents import Span

_Place = tuple[int, int, int, str]  # a draw, and a span's start, end and label


class SpanNotes:
    """The notes of several cases, loaded in two queries."""

    def __init__(self, snapshot: Snapshot, cases: Collection[Case]) -> None:
        self._snapshot = snapshot
        self._cases = {case.draw_id: case for case in cases}
        # Where a span goes can depend on its neighbours, so all the spans of a corrected page are read.
        corrected = [case.draw_id for case in cases if case.text_version]

        self._of_annotators: dict[_Place, list[str]] = defaultdict(list)
        spans = models.Span.objects.filter(annotation__in=[pk for case in cases for pk in case.basis])
        spans = spans.filter(~Q(note="") | Q(annotation__task__draw__in=corrected))
        for place, span in self._placed(spans, "annotation", "annotation__task__draw"):
            self._of_annotators[place].append(span.note)

        self._of_gold: dict[_Place, list[str]] = defaultdict(list)
        self._unsure: set[_Place] = set()
        decided = models.GoldSpan.objects.filter(gold__in=[case.gold.pk for case in cases if case.gold])
        decided = decided.filter(~Q(note="") | Q(unsure=True) | Q(gold__draw__in=corrected))
        for place, span in self._placed(decided, "gold", "gold__draw"):
            self._of_gold[place].append(span.note)
            if span.unsure:
                self._unsure.add(place)

    def _placed(self, spans: QuerySet[Any], answer: str, draw: str) -> list[tuple[_Place, Any]]:
        """Each span with its place in the text of its case."""
        labels = self._snapshot.labels
        origin = {"answer_id": F(answer), "draw_id": F(draw), "made_on": F(f"{answer}__text_version")}
        rows = list(spans.annotate(**origin).order_by("pk"))
        origins = {}
        for row in rows:
            case = self._cases[row.draw_id]
            origins[row.answer_id] = Origin(case.page_id, row.made_on, case.text_version)
        by_answer = map_reduce(rows, lambda row: row.answer_id)
        for answer_id, carrier in self._snapshot.text_versions.carriers(origins).items():
            carry_rows(by_answer[answer_id], carrier, self._snapshot.region_ids)
        return [((row.draw_id, row.start, row.end, labels[row.label_id].name), row) for row in rows]

    def noted(self, case: Case, span: Span) -> Span:
        """Return the span with the gold's note if the gold has the span, or else with its annotators' notes."""
        place = (case.draw_id, span.start, span.end, span.label)
        in_gold = case.gold_content is not None and span.place in case.gold_content.places
        notes = (self._of_gold if in_gold else self._of_annotators).get(place, [])
        note = "; ".join(dict.fromkeys(filter(None, notes)))
        return replace(span, note=note, unsure=place in self._unsure, text_changed=span in case.changed_spans)
