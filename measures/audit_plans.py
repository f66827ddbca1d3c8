"""Planning an audit: its strata by score, how many pages from each, and what a goal will cost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from more_itertools import unique_justseen
from numpy.typing import NDArray

from measures.shares import ALPHA, Stratum, findings, prevalence

CUTS = (0.02, 0.15, 0.5, 0.9)  # the scores at which one stratum ends and the next begins
THRESHOLD = 0.5
_FEWEST_PAGES = 4  # from each stratum
_EXTRA_VARIANCE = 0.006  # for each stratum, so that even one in which the finder is sure gets sampled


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
    undecided: float = 0  # the share of pages expected to be skipped or tied

    def expected(self, pages: int) -> Stratum:
        decided = pages * (1 - self.undecided)
        return Stratum(self.size, self.flagged, self.rate * decided, (1 - self.rate) * decided, pages - decided)


def stratum_of(scores: np.ndarray) -> NDArray[np.intp]:
    return np.asarray(np.searchsorted(CUTS, scores, side="right"))


def is_flagged(stratum: int) -> bool:
    return stratum > CUTS.index(THRESHOLD)


def allocate(strata: Sequence[PlannedStratum], pages: int, aim: Aim) -> list[int]:
    """Share out `pages` among the strata, by Neyman's allocation.

    For completeness, flagged strata get less weight, since missed pages can only be in the others.
    """
    sizes = np.array([each.size for each in strata])
    spreads = np.sqrt([each.rate * (1 - each.rate) + _EXTRA_VARIANCE for each in strata])
    weights = sizes * spreads * [0.25 if each.flagged and aim == Aim.COMPLETENESS else 1 for each in strata]
    # Bisect for the factor at which the weights, kept within each stratum's limits, add up to `pages`.
    low = 0.0
    high = 1e3
    for _ in range(50):
        middle = (low + high) / 2
        if np.clip(middle * weights, _FEWEST_PAGES, sizes).sum() < pages:
            low = middle
        else:
            high = middle
    running_totals = np.clip(high * weights, _FEWEST_PAGES, sizes).cumsum().round()  # so that rounding keeps the sum
    return [int(each) for each in np.diff(running_totals, prepend=0)]


def pages_needed(
    strata: Sequence[PlannedStratum], known: Sequence[Stratum], goal: Goal, alpha: float = ALPHA
) -> int | None:
    """The pages to label, if the rates are as expected. None if skips put the goal out of reach."""

    def suffices(pages: int) -> bool:
        counts = allocate(strata, pages, goal.aim)
        expected = [stratum.expected(count) for stratum, count in zip(strata, counts, strict=True)]
        return goal.is_met([*expected, *known], alpha)

    low = 0
    high = sum(each.size for each in strata)
    if not suffices(high):
        return None
    while high - low > max(1, high // 50):
        middle = max(low + 1, math.isqrt(max(low, 1) * high))
        if suffices(middle):
            high = middle
        else:
            low = middle
    return sum(allocate(strata, high, goal.aim))


def plan_rounds(strata: Sequence[PlannedStratum], known: Sequence[Stratum], goal: Goal, rounds: int) -> list[list[int]]:
    """For each round of an audit, how many pages of each stratum are labelled by its end.

    With several rounds, the last has twice the pages that should be needed, to allow for bad luck.
    """
    pages = pages_needed(strata, known, goal, ALPHA / rounds)
    if pages is None:
        return []
    factors = np.geomspace(0.5, 2, rounds) if rounds > 2 else (1, 2)[:rounds]
    counts = np.maximum.accumulate([allocate(strata, round(pages * each), goal.aim) for each in factors]).tolist()
    return list(unique_justseen(counts))
