"""Choosing, at each mention of an ambiguous name, among the entities that it could name."""

from bisect import bisect_left
from collections.abc import Hashable, Mapping, Sequence
from operator import itemgetter
from typing import Generic, TypeVar

from ner_model.grouping.context import Context, Mention

Candidate = TypeVar("Candidate", bound=Hashable)

_NEIGHBOURS = 12  # mentions that are looked at on each side
_NEAR = 50  # characters; nearer than this makes little difference
FAR = 1000  # characters; where no candidate is named nearer than this, the heaviest wins
_LATER = 0.25  # what a later mention counts for, against an earlier one at the same distance
_BESIDE = 10  # characters, as in "Jane and Miss Bennet", who are two people


class Chooser(Generic[Candidate]):
    """Each candidate has a weight, and the mentions that are known to be its own."""

    def __init__(
        self, context: Context, weights: Mapping[Candidate, float], known: Mapping[Candidate, Sequence[Mention]]
    ) -> None:
        self._context = context
        self._weights = weights
        self._heaviest = max(weights, key=weights.__getitem__)
        self._known = sorted(((mention, each) for each in weights for mention in known[each]), key=itemgetter(0))

    def scores(self, mention: Mention) -> dict[Candidate, float]:
        """Only the heaviest candidate and those that are named nearby get a score."""
        at = bisect_left(self._known, mention, key=itemgetter(0))
        closeness = {self._heaviest: 0.0}
        beside = set()
        for other, candidate in self._known[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]:
            gap = max(mention.start - other.end, other.start - mention.end)
            if gap > FAR:
                continue
            value = (1 if other < mention else _LATER) / (_NEAR + max(gap, 0))
            closeness[candidate] = max(value, closeness.get(candidate, 0))
            if 0 < gap <= _BESIDE and self._context.share_sentence(other, mention):
                beside.add(candidate)
        return {
            candidate: self._weights[candidate] * (1 / FAR + (0 if candidate in beside else value))
            for candidate, value in closeness.items()
        }
