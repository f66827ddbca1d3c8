"""The effect of a treatment that was given to pages at random.

Arms are compared only within strata, such as one annotator under one chance of treatment. Otherwise a change of that
chance would pass off people's growing skill as an effect.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from math import exp, log

import numpy as np
from scipy.special import stdtrit

from measures.coefficients import Values

FEWEST_PAGES_PER_ARM = 10
_NONE = 1e-18


@dataclass(frozen=True)
class Observation:
    page: Hashable  # what was randomised; several people may have answered it
    stratum: Hashable
    treated: bool
    value: float


@dataclass(frozen=True)
class Effect:
    """With too few pages in an arm it has only the counts."""

    treated_pages: int
    control_pages: int
    treated: float | None = None  # the arms' means, with the strata weighted alike in both
    control: float | None = None
    change: float | None = None  # their difference or, from `relative_effect`, their ratio less 1
    low: float | None = None  # of its 95% interval; null if no value differs from another
    high: float | None = None

    @property
    def is_clear(self) -> bool:
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high


def effect(observations: Sequence[Observation]) -> Effect:
    """The difference of the arms' means. A stratum that has only one arm says nothing, and is left out."""
    arms = defaultdict(set)
    for each in observations:
        arms[each.stratum].add(each.treated)
    usable = [each for each in observations if len(arms[each.stratum]) == 2]
    treated_pages = len({each.page for each in usable if each.treated})
    control_pages = len({each.page for each in usable if not each.treated})
    fewest = min(treated_pages, control_pages)
    if fewest < FEWEST_PAGES_PER_ARM:
        return Effect(treated_pages, control_pages)

    strata = _Strata(usable)
    weights = _weights(strata.counts)
    control, treated = (weights @ (strata.sums / strata.counts) / weights.sum()).tolist()
    change = treated - control
    # The jackknife allows for unequal spreads and for shared pages, but is too sure when a small arm is all alike.
    variance = max(strata.jackknife_variance(), strata.pooled_variance())
    found = Effect(treated_pages, control_pages, treated, control, change)
    if variance < _NONE:  # each arm is all alike, so the only spread is what chance would make of the difference
        variance = change**2 / len(usable)
    if variance < _NONE:
        return found
    margin = float(stdtrit(fewest - 1, 0.975) * np.sqrt(variance))
    return replace(found, low=change - margin, high=change + margin)


def relative_effect(observations: Sequence[Observation]) -> Effect:
    """For positive values with a long tail, such as times: the ratio of the arms' geometric means, less 1."""
    found = effect([replace(each, value=log(each.value)) for each in observations])
    treated, control = (None if mean is None else exp(mean) for mean in (found.treated, found.control))
    change, low, high = (None if each is None else exp(each) - 1 for each in (found.change, found.low, found.high))
    return Effect(found.treated_pages, found.control_pages, treated, control, change, low, high)


def _numbered(keys: Sequence[Hashable]) -> np.ndarray:
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return np.array([numbers[key] for key in keys])


def _weights(counts: Values) -> Values:
    """How precise each stratum's difference is. The last axis is the arm."""
    return np.asarray(counts.prod(axis=-1) / counts.sum(axis=-1).clip(1))


def _weighted_differences(counts: Values, sums: Values) -> Values:
    means = sums / counts.clip(1)
    return np.asarray(_weights(counts) * (means[:, 1] - means[:, 0]))


class _Strata:
    """Counts and sums, with a row for each stratum and a column for each arm."""

    def __init__(self, observations: Sequence[Observation]) -> None:
        self._pages = _numbered([each.page for each in observations])
        self._strata = _numbered([each.stratum for each in observations])
        self._arms = np.array([int(each.treated) for each in observations])
        self._values = np.array([each.value for each in observations], dtype=float)
        self.counts, self.sums = self._totals(self._strata)

    def _totals(self, rows: np.ndarray) -> tuple[Values, Values]:
        counts = np.zeros((rows.max() + 1, 2))
        sums = np.zeros_like(counts)
        np.add.at(counts, (rows, self._arms), 1)
        np.add.at(sums, (rows, self._arms), self._values)
        return counts, sums

    def pooled_variance(self) -> float:
        """Of the difference, if both arms have the same spread."""
        residuals = self._values - (self.sums / self.counts)[self._strata, self._arms]
        freedom = max(len(residuals) - self.counts.size, 1)
        return float(residuals @ residuals / freedom / _weights(self.counts).sum())

    def jackknife_variance(self) -> float:
        """Of the difference, from leaving out each page in turn. A page changes only the strata that it is in."""
        pairs, pair_of_each = np.unique(np.column_stack([self._pages, self._strata]), axis=0, return_inverse=True)
        page, stratum = pairs.T
        own_counts, own_sums = self._totals(pair_of_each.ravel())
        other_counts = self.counts[stratum] - own_counts
        other_sums = self.sums[stratum] - own_sums
        weights = _weights(self.counts)
        differences = _weighted_differences(self.counts, self.sums)
        lost_weight = np.bincount(page, weights[stratum] - _weights(other_counts))
        lost_difference = np.bincount(page, differences[stratum] - _weighted_differences(other_counts, other_sums))
        without_each = (differences.sum() - lost_difference) / (weights.sum() - lost_weight)
        return float((len(without_each) - 1) * without_each.var())
