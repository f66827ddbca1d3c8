"""Paired tests by randomisation: how often swapping two systems' answers, unit by unit, gives as large a difference."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from measures.intervals import Units, mean_difference

_FEWEST_QUERIES = 10  # for an interval
_SHUFFLES = 10_000
_ALL_SHUFFLES = 13  # with no more units than this, every way is tried


@dataclass
class PairedDifference:
    difference: float  # of the means
    low: float | None  # of its 95% interval
    high: float | None
    no_interval: str  # why, if it has none
    p: float
    adjusted_p: float  # by Holm's method, for all the comparisons that were made


def swaps_of(units: int) -> np.ndarray:
    """A row for each shuffle, with 1 for each unit whose answers are swapped. The first row swaps nothing."""
    if units <= _ALL_SHUFFLES:
        return np.array(list(product((0, 1), repeat=units)))
    swaps = np.random.default_rng(0).integers(2, size=(_SHUFFLES, units))
    swaps[0] = 0
    return swaps


def p_value(differences: np.ndarray) -> float:
    """The share of the shuffles' differences that are at least as large as the first, which is the observed one."""
    return float(np.mean(np.abs(differences) >= abs(differences[0]) - 1e-12))


def paired_differences(systems: Sequence[Sequence[float]], baseline: Sequence[float]) -> list[PairedDifference]:
    """Compare each system with the baseline. Each has a score for every query."""
    gains = np.reshape(systems, (len(systems), len(baseline))).T - np.reshape(baseline, (-1, 1))  # a row per query
    signs = 1.0 - 2 * swaps_of(len(gains))
    p_values = np.array([p_value(shuffled) for shuffled in (signs @ gains).T])
    queries = Units("query", len(gains), _FEWEST_QUERIES)
    means = [mean_difference(each, queries) for each in gains.T]
    return [
        PairedDifference(mean.value or 0.0, mean.low, mean.high, mean.no_interval, p=p, adjusted_p=adjusted)
        for mean, p, adjusted in zip(means, p_values.tolist(), _holm(p_values).tolist(), strict=True)
    ]


def _holm(p_values: np.ndarray) -> np.ndarray:
    order = np.argsort(p_values)
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted
