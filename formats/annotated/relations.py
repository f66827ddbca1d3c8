"""Relations between spans. Each names its target by place, so whatever moves or drops spans must come through here."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from formats.annotated.documents import Place, Relation, Span


class NumberedRelation(NamedTuple):
    """A relation as files have it, with its ends as positions in a list of spans."""

    source: int
    target: int
    label: str


def numbered_relations(spans: Sequence[Span]) -> list[NumberedRelation]:
    """A relation whose target is not among the spans is left out."""
    if not any(span.relations for span in spans):
        return []
    numbers = {span.place: number for number, span in enumerate(spans)}
    return [
        NumberedRelation(source, numbers[relation.to], relation.label)
        for source, span in enumerate(spans)
        for relation in span.relations
        if relation.to in numbers
    ]


def with_relations(spans: Sequence[Span], numbered: Iterable[NumberedRelation]) -> list[Span]:
    by_source = defaultdict(set)
    for source, target, label in numbered:
        by_source[source].add(Relation(label, spans[target].place))
    related = list(spans)
    for source, relations in by_source.items():
        related[source] = replace(spans[source], relations=tuple(sorted(relations.union(spans[source].relations))))
    return related


def follow_targets(spans: Iterable[Span], new_places: Mapping[Place, Place]) -> list[Span]:
    """Point relations at their targets' new places. One whose target has no new place is dropped."""
    return [_following(span, new_places) if span.relations else span for span in spans]


def _following(span: Span, new_places: Mapping[Place, Place]) -> Span:
    relations = {Relation(label, new_places[to]) for label, to in span.relations if to in new_places}
    return replace(span, relations=tuple(sorted(relations)))


def without_loose_relations(spans: Iterable[Span]) -> list[Span]:
    """Drop the relations whose targets are not among the spans."""
    spans = list(spans)
    return follow_targets(spans, {span.place: span.place for span in spans})


def relation_count(spans: Iterable[Span]) -> int:
    return sum(len(span.relations) for span in spans)
