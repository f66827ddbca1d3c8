"""Where several answers to one page differ in their spans, and in what way."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from formats.annotated.documents import Span


class DisputeKind(StrEnum):
    MISSED = "missed"
    BOUNDARY = "boundary"
    LABEL = "label"
    LINK = "link"
    ATTRIBUTE = "attribute"
    RELATION = "relation"


@dataclass(frozen=True)
class Dispute:
    kind: DisputeKind
    options: tuple[frozenset[Span], ...]  # the spans that each answer has here
    start: int = 0
    end: int = 0


def majority(options: Sequence[Hashable]) -> int | None:
    """The index of an option that more than half of them equal, if there is one."""
    option, holders = Counter(options).most_common(1)[0]
    return options.index(option) if 2 * holders > len(options) else None


def whole_answer_disputes(answers: Sequence[Hashable]) -> list[Dispute]:
    """For answers that have no parts: one dispute, unless all are the same."""
    if len(set(answers)) <= 1:
        return []
    return [Dispute(DisputeKind.LABEL, (frozenset(),) * len(answers))]


def find_disputes(answers: Sequence[frozenset[Span]]) -> list[Dispute]:
    """The disputes, in reading order. Every span that some answer lacks is in exactly one of them."""
    agreed = frozenset.intersection(*answers) if answers else frozenset()
    holders = defaultdict(set)
    versions = defaultdict(set)  # of a bare span: those at its place, which differ in their details
    for number, answer in enumerate(answers):
        for span in answer - agreed:
            bare = Span(span.start, span.end, span.label, region=span.region)
            holders[bare].add(number)
            versions[bare].add(span)
    groups = {span: frozenset([span]) for span in holders}
    # Two spans are rivals if they overlap and nobody has both.
    rivals = [(a, b) for a, b in _overlaps(sorted(groups)) if a.region == b.region and not holders[a] & holders[b]]
    for a, b in sorted(rivals, key=lambda pair: not _same_label_or_extent(*pair)):
        if _same_label_or_extent(a, b) or len(groups[a]) == len(groups[b]) == 1:
            joined = groups[a] | groups[b]
            groups.update(dict.fromkeys(joined, joined))
    in_order = sorted(set(groups.values()), key=_reading_order)
    return [_dispute(frozenset(span for bare in group for span in versions[bare]), answers) for group in in_order]


def _reading_order(group: frozenset[Span]) -> tuple[int, int, Span]:
    first = min(group)
    return first.start, -max(span.end for span in group), first


def _overlaps(in_order: Sequence[Span]) -> Iterator[tuple[Span, Span]]:
    unended: list[Span] = []
    for span in in_order:
        unended = [earlier for earlier in unended if earlier.end > span.start]
        yield from ((earlier, span) for earlier in unended)
        unended.append(span)


def _same_label_or_extent(a: Span, b: Span) -> bool:
    return a.label == b.label or (a.start, a.end) == (b.start, b.end)


def _dispute(group: frozenset[Span], answers: Sequence[frozenset[Span]]) -> Dispute:
    options = tuple(answer & group for answer in answers)
    start = min(span.start for span in group)
    end = max(span.end for span in group)
    return Dispute(_kind(group, options), options, start, end)


def _kind(group: frozenset[Span], options: Sequence[frozenset[Span]]) -> DisputeKind:
    """The first thing in which they differ: where the span is, what it is, whether it is there, and its details."""
    if len({(span.start, span.end) for span in group}) > 1:
        return DisputeKind.BOUNDARY
    if len({span.label for span in group}) > 1:
        return DisputeKind.LABEL
    if not all(options):
        return DisputeKind.MISSED
    if len({span.link for span in group}) > 1:
        return DisputeKind.LINK
    if len({span.attributes for span in group}) > 1:
        return DisputeKind.ATTRIBUTE
    return DisputeKind.RELATION
