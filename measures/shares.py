"""How much there is of something, and how much a finder has missed, from labels in strata.

The limits hold with no hits. As in Clopper and Pearson's, an upper one supposes one more hit, and a lower one more
miss; as in Fay and Feuer's, that goes only to the stratum where it weighs most. The prevalence takes their mid-p form.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

ALPHA = 0.05
_DRAWS = 4000
_NEARLY_NONE = 1e-6


@dataclass(frozen=True)
class Stratum:
    size: int
    flagged: bool  # by the finder
    hits: float = 0  # a plan may expect a fraction
    misses: float = 0
    undecided: float = 0  # sampled, but skipped or tied: hits for the upper limit, and misses for the lower

    @property
    def sampled(self) -> int:
        return round(self.hits + self.misses + self.undecided)


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Findings:
    prevalence: Interval
    precision: Interval | None  # None if the finder flags nothing
    recall: Interval | None  # None until there is a hit
    completeness: float  # a one-sided lower limit on the share of positives that are flagged or labelled
    missed: int  # a one-sided upper limit on the number of positives that are neither


class _Positives:
    """The number of positives in some strata: its estimate, and a distribution for each of its limits."""

    def __init__(self, strata: Sequence[Stratum], seed: int, mid_p: bool = False) -> None:
        table = np.array([(s.size, s.sampled, s.hits, s.misses) for s in strata if s.size], dtype=float).reshape(-1, 4)
        sizes, sampled, hits, misses = table.T
        self.size = sizes.sum()
        self.labelled = hits.sum()
        self.value = sizes @ (hits / np.maximum(hits + misses, _NEARLY_NONE))
        random = np.random.default_rng(seed)
        extra = np.arange(_DRAWS) % 2 if mid_p else np.ones(_DRAWS)
        self.high = _at_most(sizes, sampled, sampled - misses, extra, random)
        self.low = self.size - _at_most(sizes, sampled, sampled - hits, extra, random)


def _at_most(
    sizes: np.ndarray, sampled: np.ndarray, hits: np.ndarray, extra: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Draws of the total number of hits. Where `extra` is 1, one more hit is supposed, and otherwise one more miss."""
    rest = (sizes - sampled).astype(np.int64)
    misses = np.maximum(sampled - hits, 0)
    gain = rest * misses / np.maximum(sampled * (sampled + 1), 1)
    heaviest = np.arange(len(sizes)) == (gain.argmax() if len(gain) else 0)
    rates = random.beta(
        hits + np.where(sampled == 0, 1, 0) + np.outer(extra, heaviest) + _NEARLY_NONE,
        misses + np.outer(1 - extra, heaviest) + _NEARLY_NONE,
    )
    return np.asarray(hits.sum() + random.binomial(rest, rates).sum(axis=1))


def _share(value: float, low: np.ndarray, high: np.ndarray, alpha: float) -> Interval:
    lowest = np.quantile(low, alpha / 2, method="lower")
    highest = np.quantile(high, 1 - alpha / 2, method="higher")
    return Interval(float(value), float(min(value, lowest)), float(max(value, highest)))


def prevalence(strata: Sequence[Stratum], alpha: float = ALPHA) -> Interval:
    count = _Positives(strata, seed=0, mid_p=True)
    return _share(count.value / count.size, count.low / count.size, count.high / count.size, alpha)


def simple_random_share(sample: Stratum) -> Interval | None:
    """The share in a simple random sample, with exact limits: for one stratum, mid-p ones can be too narrow."""
    return findings([replace(sample, flagged=True)]).precision if sample.hits + sample.misses else None


def findings(strata: Sequence[Stratum], alpha: float = ALPHA) -> Findings:
    flagged = _Positives([stratum for stratum in strata if stratum.flagged], seed=2)
    unflagged = _Positives([stratum for stratum in strata if not stratum.flagged], seed=1)
    precision = recall = None
    if flagged.size:
        precision = _share(flagged.value / flagged.size, flagged.low / flagged.size, flagged.high / flagged.size, alpha)
    if flagged.value + unflagged.value:
        low = flagged.low / np.maximum(flagged.low + unflagged.high, 1)
        high = 1 - unflagged.low / np.maximum(flagged.high + unflagged.low, 1)
        recall = _share(flagged.value / (flagged.value + unflagged.value), low, high, alpha)
    missed = unflagged.high - unflagged.labelled
    complete = 1 - missed / np.maximum(flagged.low + unflagged.high, 1)
    return Findings(
        prevalence=prevalence(strata, alpha),
        precision=precision,
        recall=recall,
        completeness=float(np.quantile(complete, alpha, method="lower")),
        missed=round(np.quantile(missed, 1 - alpha, method="higher")),
    )
