"""Sorting overlapping spans into layers in which none overlap."""

from bisect import bisect
from collections.abc import Iterable

from formats.annotated.documents import Span


def into_layers(spans: Iterable[Span]) -> list[list[Span]]:
    """The longest span is placed first, then the leftmost. So the first layer is what flattening keeps."""
    layers: list[list[Span]] = []
    for span in sorted(spans, key=lambda span: (span.start - span.end, span.start, span.label)):
        for layer in layers:
            at = bisect(layer, span)
            clears_previous = at == 0 or layer[at - 1].end <= span.start
            clears_next = at == len(layer) or span.end <= layer[at].start
            if clears_previous and clears_next:
                layer.insert(at, span)
                break
        else:
            layers.append([span])
    return layers


def flatten(spans: Iterable[Span]) -> list[Span]:
    """The outermost entities. Regions are dropped, or they would hide the entities inside them."""
    return next(iter(into_layers(span for span in spans if not span.region)), [])
