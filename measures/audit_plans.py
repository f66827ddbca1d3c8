"""Planning an audit: its strata by score, how many pages from each, and what a goal will cost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from measures.shares import ALPHA, Stratum, findings, prevalence

CUTS = (0.02, 0.15, 0.5, 0.9)  # of scores, between strata
THRESHOLD = 0.5
_FEWEST = 4  # pages from a stratum
_DOUBT = 0.006  # added to each stratum's variance: even where the finder is sure, that must be shown


class Aim(StrEnum):
    SHARE = "share"  # the half-width of its interval is at most the goal's figure
    COMPLETENESS = "completeness"  # its lower limit is at least the figure


@dataclass(frozen=True)
class Goal:
    aim: Aim
    figure: float

    def is_met(self, strata: Sequence[Stratum], alpha: float) -> bool:
        if self.aim == Aim.COMPLETENESS:
            return findings(strata, alpha).completeness >= self.figure
        share = prevalence(strata, alpha)
        return share.high - share.low <= 2 * self.figure


@dataclass(frozen=True)
class PlannedStratum:
    """A stratum before its audit."""

    size: int
    flagged: bool
    rate: float  # the share of positives to be expected
    undecided: float = 0  # and of pages that will be skipped or tied

    def expected(self, pages: int) -> Stratum:
        decided = pages * (1 - self.undecided)
        return Stratum(self.size, self.flagged, self.rate * decided, (1 - self.rate) * decided, pages - decided)


def stratum_of(scores: np.ndarray) -> NDArray[np.intp]:
    return np.asarray(np.searchsorted(CUTS, scores, side="right"))


def is_flagged(stratum: int) -> bool:
    return stratum > CUTS.index(THRESHOLD)


def allocate(prospects: Sequence[PlannedStratum], pages: int, aim: Aim) -> list[int]:
    """So many in all, by Neyman's rule. What is missed can lie only where the finder flags nothing."""
    sizes = np.array([each.size for each in prospects])
    spreads = np.sqrt([each.rate * (1 - each.rate) + _DOUBT for each in prospects])
    weights = sizes * spreads * [0.25 if each.flagged and aim == Aim.COMPLETENESS else 1 for each in prospects]
    low, high = 0.0, 1e3
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if np.clip(middle * weights, _FEWEST, sizes).sum() < pages else (low, middle)
    return [int(each) for each in np.diff(np.clip(high * weights, _FEWEST, sizes).cumsum().round(), prepend=0)]


def pages_needed(
    prospects: Sequence[PlannedStratum], known: Sequence[Stratum], goal: Goal, alpha: float = ALPHA
) -> int | None:
    """The pages to label, if the rates are as expected. None if skips put the goal out of reach."""

    def suffices(pages: int) -> bool:
        return goal.is_met(
            [*map(PlannedStratum.expected, prospects, allocate(prospects, pages, goal.aim)), *known], alpha
        )

    low, high = 0, sum(each.size for each in prospects)
    if not suffices(high):
        return None
    while high - low > max(1, high // 50):
        middle = max(low + 1, math.isqrt(max(low, 1) * high))
        low, high = (low, middle) if suffices(middle) else (middle, high)
    return sum(allocate(prospects, high, goal.aim))


def plan_looks(
    prospects: Sequence[PlannedStratum], known: Sequence[Stratum], goal: Goal, looks: int
) -> list[list[int]]:
    """By look, each stratum's pages so far. With several, the price lies midway, and the last allows for bad luck."""
    if (pages := pages_needed(prospects, known, goal, ALPHA / looks)) is None:
        return []
    factors = np.geomspace(0.5, 2, looks) if looks > 2 else (1, 2)[:looks]
    counts = np.maximum.accumulate([allocate(prospects, round(pages * each), goal.aim) for each in factors]).tolist()
    return [each for place, each in enumerate(counts) if each not in counts[:place]]
