"""What annotations and gold answers say, in a form that can be compared."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.db.models import QuerySet

from annotations import models
from formats.annotated.documents import Span

Labels = Mapping[int, models.Label]


@dataclass(frozen=True)
class Content:
    label: str = ""
    spans: frozenset[Span] = frozenset()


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
        answer: Content(labels[label].name if label else "", frozenset(spans[answer]))
        for answer, label in answers.values_list("pk", "label")
    }
