"""What annotations and gold answers say, in a form that can be compared."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import QuerySet

from annotations import models
from annotations.core import fast_queries
from annotations.core.carrying import carry_rows, carry_value
from annotations.core.span_rows import SpanValues, distinct, named_span
from annotations.core.stored_relations import StoredRelation
from corpus.text_versions.carrying import Carrier
from corpus.text_versions.pinning import Origin, PinnedVersions, present_version
from corpus.text_versions.reading import text_at
from formats.annotated.documents import Place, Span

Labels = Mapping[int, models.Label]

_SPAN_FIELDS = ("pk", "start", "end", "label", "text_changed", "link", "attributes", "relations")


@dataclass(frozen=True)
class NewSpan:
    start: int
    end: int
    label: int
    note: str = ""
    unsure: bool = False
    text_changed: bool = False
    link: str = ""
    attributes: dict[str, Any] = field(default_factory=dict)
    relations: list[StoredRelation] = field(default_factory=list)


@dataclass(frozen=True)
class NewContent:
    """What an answer says, as a client sends it. Labels go by their ids."""

    label: int | None = None
    spans: Sequence[NewSpan] = ()
    value: Any = None
    text_version: int = 0  # of the page's text that it was made on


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

    @cached_property
    def places(self) -> frozenset[Place]:
        return frozenset(span.place for span in self.spans)

    @property
    def changed_spans(self) -> frozenset[Span]:
        """Those whose words have been corrected since they were marked."""
        return frozenset(span for span in self.spans if span.text_changed)

    @property
    def without_spans(self) -> "Content":
        """What it says of the item as a whole."""
        return Content(self.label, value=self.value)


def annotation_contents(
    labels: Labels, ids: Collection[int], versions: PinnedVersions | None = None
) -> dict[int, Content]:
    """Each is read through the edits since it was made: up to `versions`, or else up to the present text."""
    spans = models.Span.objects.filter(annotation__in=ids).values_list("annotation", *_SPAN_FIELDS)
    return _contents(labels, models.Annotation.objects.filter(pk__in=ids), "task__draw", spans, versions)


def gold_contents(labels: Labels, ids: Collection[int], versions: PinnedVersions | None = None) -> dict[int, Content]:
    spans = models.GoldSpan.objects.filter(gold__in=ids).values_list("gold", *_SPAN_FIELDS)
    return _contents(labels, models.Gold.objects.filter(pk__in=ids), "draw", spans, versions)


def _contents(
    labels: Labels, answers: QuerySet, draw_field: str, span_rows: QuerySet, versions: PinnedVersions | None
) -> dict[int, Content]:
    spans = defaultdict(list)
    for answer, *span in span_rows:
        spans[answer].append(SpanValues(*span))
    page = f"{draw_field}__page"
    rows = list(answers.values_list("pk", "label", "value", page, "text_version", present_version(page)))
    origins = {answer: Origin(*origin) for answer, _, _, *origin in rows}
    carriers = (versions or PinnedVersions()).carriers(origins)
    kind_name = answers.values_list(f"{draw_field}__project__kind", flat=True).first() if carriers else ""
    contents = {}
    for answer, label, value, *_ in rows:
        carrier = carriers.get(answer)
        contents[answer] = Content(
            label=labels[label].name if label else "",
            spans=_compared_spans(labels, spans[answer], carrier),
            value=carry_value(value, carrier, str(kind_name)) if carrier else value,
        )
    return contents


def _compared_spans(labels: Labels, rows: list[SpanValues], carrier: Carrier | None) -> frozenset[Span]:
    if carrier:
        carry_rows(rows, carrier, {pk for pk, label in labels.items() if label.region})
    return frozenset(named_span(row, labels) for row in distinct(rows))


def text_of(content: NewContent, page_id: int) -> str:
    """The text that the answer was made on."""
    ((text, present),) = fast_queries.page_text(page_id)
    return text if content.text_version == present else text_at(page_id, content.text_version)
