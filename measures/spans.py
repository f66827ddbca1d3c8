"""Comparing two people's spans on one text. Stacked spans count one by one."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from formats.annotated.documents import Attributes, Place, Span
from formats.annotated.layers import into_layers
from formats.annotated.relations import follow_targets
from formats.tokens import Token, trimmed

Tags = tuple[tuple[str, str], ...]  # a token's labels, each with B or I; none for O


def comparable(spans: Iterable[Span], text: str, merged_as: str = "") -> set[Span]:
    """The spans without their notes and details, or the white space at their edges.

    With `merged_as`, all take that label and only the outermost remain. Of two that cross, the longer remains.
    """
    bare = {Span(*trimmed(text, span.start, span.end), merged_as or span.label) for span in spans}
    bare = {span for span in bare if span.start < span.end}
    return set(into_layers(bare)[0]) if merged_as and bare else bare


def comparable_with_details(spans: Collection[Span], text: str, merged_as: str = "") -> set[Span]:
    """The same spans as `comparable` gives, with their links, attributes and relations."""
    bare = comparable(spans, text, merged_as)
    if not any(span.has_details for span in spans):
        return bare
    places = {span.place: Place(*trimmed(text, span.start, span.end), merged_as or span.label) for span in spans}
    return set(carried_details(spans, {old: new for old, new in places.items() if Span(*new) in bare}))


def carried_details(spans: Iterable[Span], new_places: Mapping[Place, Place]) -> list[Span]:
    """The spans that have a new place, there, with their details and nothing else. Two that meet become one."""
    placed = sorted(span for span in spans if span.place in new_places)
    found: dict[Place, Span] = {}
    for span in follow_targets(placed, new_places):
        place = new_places[span.place]
        earlier = found.get(place) or Span(*place)
        found[place] = Span(
            *place,
            link=earlier.link or span.link,
            attributes=Attributes(sorted((dict(span.attributes) | dict(earlier.attributes)).items())),
            relations=tuple(sorted({*earlier.relations, *span.relations})),
        )
    return list(found.values())


def without_details(spans: Iterable[Span]) -> set[Span]:
    return {Span(*span.place) if span.has_details else span for span in spans}


def moved_spans(moves: Sequence[tuple[Span, Place]]) -> list[Span]:
    """Each span at its new place. Relations follow their targets, and those to other spans are dropped."""
    spans = [replace(span, start=start, end=end, label=label) for span, (start, end, label) in moves]
    if not any(span.relations for span in spans):
        return spans
    return follow_targets(spans, {span.place: place for span, place in moves})


def inner_spans(spans: Collection[Span]) -> set[Span]:
    """The spans that lie inside a longer one."""
    inner = set()
    reach = -1
    for start, end in sorted({(span.start, span.end) for span in spans}, key=lambda each: (each[0], -each[1])):
        if end <= reach:
            inner.add((start, end))
        reach = max(reach, end)
    return {span for span in spans if (span.start, span.end) in inner}


def token_tags(spans: Iterable[Span], tokens: Sequence[Token]) -> dict[int, Tags]:
    """The tags of the tokens that a span touches, by token number. Within a label, the outermost span sets the tag."""
    by_label = defaultdict(list)
    for span in spans:
        by_label[span.label].append(span)
    starts = [start for start, _ in tokens]
    ends = [end for _, end in tokens]
    tags: dict[int, dict[str, str]] = defaultdict(dict)
    for label in sorted(by_label):
        for span in into_layers(by_label[label])[0]:
            first = bisect_right(ends, span.start)
            for index in range(first, bisect_left(starts, span.end)):
                tags[index].setdefault(label, "I" if index > first else "B")
    return {index: tuple(of_token.items()) for index, of_token in tags.items()}


def overlapping_pairs(firsts: Collection[Span], seconds: Collection[Span]) -> list[tuple[Span, Span]]:
    """As many pairs of overlapping spans with one label as can be made, with no span in two."""
    pairs = []
    for label in {span.label for span in firsts}:
        sides = [(span, side) for side, spans in enumerate((firsts, seconds)) for span in spans if span.label == label]
        by_start = sorted(sides, reverse=True)
        begun: tuple[set[Span], set[Span]] = (set(), set())
        # The span that ends first takes the partner that ends first, which leaves the most for the others.
        for span, side in sorted(sides, key=lambda each: (each[0].end, each)):
            while by_start and by_start[-1][0].start < span.end:
                other, its_side = by_start.pop()
                begun[its_side].add(other)
            if span in begun[side]:
                begun[side].remove(span)
                if partner := min(begun[1 - side], key=lambda other: (other.end, other), default=None):
                    begun[1 - side].remove(partner)
                    pairs.append((partner, span) if side else (span, partner))
    return pairs


def confusions(firsts: set[Span], seconds: set[Span]) -> list[tuple[Span | None, Span | None]]:
    """Each span with its counterpart: the same span, else one of the same extent, else an overlap of its label."""
    same = firsts & seconds
    pairs: list[tuple[Span | None, Span | None]] = [(span, span) for span in same]
    firsts = firsts - same
    seconds = seconds - same
    by_extent = defaultdict(list)
    for span in sorted(seconds, reverse=True):
        by_extent[span.start, span.end].append(span)
    for span in sorted(firsts):
        if by_extent[span.start, span.end]:
            relabelled = by_extent[span.start, span.end].pop()
            pairs.append((span, relabelled))
            firsts.remove(span)
            seconds.remove(relabelled)
    for first, second in overlapping_pairs(firsts, seconds):
        pairs.append((first, second))
        firsts.remove(first)
        seconds.remove(second)
    return [*pairs, *((span, None) for span in firsts), *((None, span) for span in seconds)]
