"""How a model scores a span that a person marked, however unlikely it finds it, and the spans that are nearly it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ner_model.texts import LONGEST, TokenSpan

_NONE = -50.0  # the logit where there is no such span


class SpanCheck(NamedTuple):
    """All are logits."""

    given: float
    weaker_end: float  # of its first word starting such a span, or of its last word ending one
    relabelled: float  # of the best other label on the same words
    resized: float  # of the best span with one word more or less


def check_span(
    span: TokenSpan,
    marked: Collection[TokenSpan],
    labels: Sequence[str],
    logits: np.ndarray,
    ends: np.ndarray,
    offset: int,
) -> SpanCheck:
    """`logits` is by label, first and last word; `ends` by label, word, and start or end. Word 0 is at `offset`."""

    def logit_of(first: int, last: int, label: str) -> float:
        is_scored = offset <= first <= last < offset + logits.shape[1] and last - first < LONGEST
        return float(logits[labels.index(label), first - offset, last - offset]) if is_scored else _NONE

    def best_of(rivals: list[TokenSpan]) -> float:
        return max((logit_of(*rival) for rival in rivals if rival not in marked), default=_NONE)

    resized = [span._replace(first=span.first + step) for step in (-1, 1)]
    resized += [span._replace(last=span.last + step) for step in (-1, 1)]
    row = labels.index(span.label)
    return SpanCheck(
        given=logit_of(*span),
        weaker_end=float(min(ends[row, span.first - offset, 0], ends[row, span.last - offset, 1])),
        relabelled=best_of([span._replace(label=label) for label in labels]),
        resized=best_of(resized),
    )
