"""What annotations and gold answers say, in a form that can be compared."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from annotations import models
from formats.annotated.documents import Span

Labels = Mapping[int, models.Label]


@dataclass(frozen=True)
class NewSpan:
    start: int
    end: int
    label: int
    note: str = ""
    unsure: bool = False


@dataclass(frozen=True)
class NewContent:
    """What an answer says, as a client sends it. Labels go by their ids."""

    label: int | None = None
    spans: Sequence[NewSpan] = ()
    value: Any = None


@dataclass(frozen=True)
class Content:
    """What a saved answer says. Two answers agree exactly when their contents are equal. Labels go by their names."""

    label: str = ""
    spans: frozenset[Span] = frozenset()
    value: Any = field(default=None, hash=False)  # JSON, which may be a list

    @property
    def label_names(self) -> list[str]:
        """Its own label and those of its spans, each as often as it is used."""
        names = [span.label for span in self.spans]
        return [self.label, *names] if self.label else names

    @property
    def without_spans(self) -> "Content":
        """What it says of the item as a whole."""
        return Content(self.label, value=self.value)


def annotation_contents(labels: Labels, ids: Collection[int]) -> dict[int, Content]:
    spans = models.Span.objects.filter(annotation__in=ids).values_list("annotation", "start", "end", "label")
    return _contents(labels, models.Annotation.objects.filter(pk__in=ids), spans)


def gold_contents(labels: Labels, ids: Collection[int]) -> dict[int, Content]:
    spans = models.GoldSpan.objects.filter(gold__in=ids).values_list("gold", "start", "end", "label")
    return _contents(labels, models.Gold.objects.filter(pk__in=ids), spans)


def _contents(labels: Labels, answers: QuerySet, span_rows: QuerySet) -> dict[int, Content]:
    spans = defaultdict(set)
    for answer, start, end, label in span_rows:
        spans[answer].add(Span(start, end, labels[label].name, region=labels[label].region))
    return {
        answer: Content(labels[label].name if label else "", frozenset(spans[answer]), value)
        for answer, label, value in answers.values_list("pk", "label", "value")
    }
