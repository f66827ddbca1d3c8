"""The notes on spans. They are loaded apart from the answers, since differing notes are not a dispute."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from django.db.models import Q

from annotations import models
from annotations.adjudication.cases import Case
from annotations.core.snapshot import Snapshot
from formats.annotated.documents import Span

_Place = tuple[int, int, int, str]  # a draw, and a span's start, end and label


class SpanNotes:
    """The notes of several cases, loaded in two queries."""

    def __init__(self, snapshot: Snapshot, cases: Collection[Case]) -> None:
        names = {pk: label.name for pk, label in snapshot.labels.items()}
        columns = ("start", "end", "label", "note")

        self._of_annotators: dict[_Place, list[str]] = defaultdict(list)
        noted = models.Span.objects.filter(annotation__in=[pk for case in cases for pk in case.basis]).exclude(note="")
        for draw, start, end, label, note in noted.order_by("pk").values_list("annotation__task__draw", *columns):
            self._of_annotators[draw, start, end, names[label]].append(note)

        self._of_gold: dict[_Place, list[str]] = defaultdict(list)
        self._unsure: set[_Place] = set()
        golds = [case.gold.pk for case in cases if case.gold]
        decided = models.GoldSpan.objects.filter(~Q(note="") | Q(unsure=True), gold__in=golds).order_by("pk")
        for draw, start, end, label, note, unsure in decided.values_list("gold__draw", *columns, "unsure"):
            self._of_gold[draw, start, end, names[label]].append(note)
            if unsure:
                self._unsure.add((draw, start, end, names[label]))

    def noted(self, case: Case, span: Span) -> Span:
        """Return the span with the gold's note if the gold has the span, or else with its annotators' notes."""
        place = (case.draw_id, span.start, span.end, span.label)
        in_gold = case.gold_content is not None and span in case.gold_content.spans
        notes = (self._of_gold if in_gold else self._of_annotators).get(place, [])
        return replace(span, note="; ".join(dict.fromkeys(filter(None, notes))), unsure=place in self._unsure)
