"""Where several versions of one page's spans differ, and in what way."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from formats.annotated.documents import Span


class DisputeKind(StrEnum):
    MISSED = "missed"
    BOUNDARY = "boundary"
    LABEL = "label"


@dataclass(frozen=True)
class Dispute:
    kind: DisputeKind
    options: tuple[frozenset[Span], ...]  # what each version has here
    start: int = 0
    end: int = 0


def majority(options: Sequence[Hashable]) -> int | None:
    """The place of an option that more than half hold."""
    option, holders = Counter(options).most_common(1)[0]
    return options.index(option) if 2 * holders > len(options) else None


def whole_answer_disputes(answers: Sequence[Hashable]) -> list[Dispute]:
    """For answers that have no parts: one dispute, unless all are the same."""
    if len(set(answers)) <= 1:
        return []
    return [Dispute(DisputeKind.LABEL, (frozenset(),) * len(answers))]


def find_disputes(versions: Sequence[frozenset[Span]]) -> list[Dispute]:
    """In reading order. Every span that some version lacks is in exactly one."""
    holders = defaultdict(set)
    for number, version in enumerate(versions):
        for span in version:
            holders[span].add(number)
    groups = {span: frozenset([span]) for span, held in holders.items() if len(held) < len(versions)}
    # Two spans are rivals if they overlap and nobody has both.
    rivals = [(a, b) for a, b in _overlaps(sorted(groups)) if a.region == b.region and not holders[a] & holders[b]]
    for a, b in sorted(rivals, key=lambda pair: not _alike(*pair)):
        if _alike(a, b) or len(groups[a]) == len(groups[b]) == 1:
            joined = groups[a] | groups[b]
            groups.update(dict.fromkeys(joined, joined))
    in_order = sorted(
        set(groups.values()), key=lambda group: (min(group).start, -max(s.end for s in group), min(group))
    )
    return [_dispute(group, versions) for group in in_order]


def _overlaps(in_order: Sequence[Span]) -> Iterator[tuple[Span, Span]]:
    unended: list[Span] = []
    for span in in_order:
        unended = [earlier for earlier in unended if earlier.end > span.start]
        yield from ((earlier, span) for earlier in unended)
        unended.append(span)


def _alike(a: Span, b: Span) -> bool:
    return a.label == b.label or (a.start, a.end) == (b.start, b.end)


def _dispute(group: frozenset[Span], versions: Sequence[frozenset[Span]]) -> Dispute:
    extents = {(span.start, span.end) for span in group}
    kind = DisputeKind.BOUNDARY if len(extents) > 1 else DisputeKind.LABEL if len(group) > 1 else DisputeKind.MISSED
    return Dispute(kind, tuple(version & group for version in versions), min(extents)[0], max(e for _, e in extents))
