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
    undecided: float = 0  # sampled, and skipped or tied. The limits take them both ways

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
    missed: int  # likewise an upper limit, on the others


class _Count:
    """Of the positives in some strata: the likeliest, and a distribution for each limit."""

    def __init__(self, strata: Sequence[Stratum], seed: int, mid_p: bool = False) -> None:
        table = np.array([(s.size, s.sampled, s.hits, s.misses) for s in strata if s.size], dtype=float).reshape(-1, 4)
        sizes, sampled, hits, misses = table.T
        self.size, self.labelled = sizes.sum(), hits.sum()
        self.value = sizes @ (hits / np.maximum(hits + misses, _NEARLY_NONE))
        random = np.random.default_rng(seed)
        extra = np.arange(_DRAWS) % 2 if mid_p else np.ones(_DRAWS)
        self.high = _at_most(sizes, sampled, sampled - misses, extra, random)
        self.low = self.size - _at_most(sizes, sampled, sampled - hits, extra, random)


def _at_most(
    sizes: np.ndarray, sampled: np.ndarray, hits: np.ndarray, extra: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    rest, misses = (sizes - sampled).astype(np.int64), np.maximum(sampled - hits, 0)
    gain = rest * misses / np.maximum(sampled * (sampled + 1), 1)
    heaviest = np.arange(len(sizes)) == (gain.argmax() if len(gain) else 0)
    rates = random.beta(
        hits + (sampled == 0) + np.outer(extra, heaviest) + _NEARLY_NONE,
        misses + np.outer(1 - extra, heaviest) + _NEARLY_NONE,
    )
    return np.asarray(hits.sum() + random.binomial(rest, rates).sum(axis=1))


def _share(value: float, low: np.ndarray, high: np.ndarray, alpha: float) -> Interval:
    limits = np.quantile(low, alpha / 2, method="lower"), np.quantile(high, 1 - alpha / 2, method="higher")
    return Interval(float(value), float(min(value, limits[0])), float(max(value, limits[1])))


def prevalence(strata: Sequence[Stratum], alpha: float = ALPHA) -> Interval:
    count = _Count(strata, 0, mid_p=True)
    return _share(count.value / count.size, count.low / count.size, count.high / count.size, alpha)


def simple_random_share(sample: Stratum) -> Interval | None:
    """Of a simple random sample, in the exact form: with one stratum, mid-p can fall short."""
    return findings([replace(sample, flagged=True)]).precision if sample.hits + sample.misses else None


def findings(strata: Sequence[Stratum], alpha: float = ALPHA) -> Findings:
    found, passed = (_Count([s for s in strata if s.flagged == flagged], 1 + flagged) for flagged in (True, False))
    precision = recall = None
    if found.size:
        precision = _share(found.value / found.size, found.low / found.size, found.high / found.size, alpha)
    if found.value + passed.value:
        low, high = (
            found.low / np.maximum(found.low + passed.high, 1),
            1 - passed.low / np.maximum(found.high + passed.low, 1),
        )
        recall = _share(found.value / (found.value + passed.value), low, high, alpha)
    missed = passed.high - passed.labelled
    complete = 1 - missed / np.maximum(found.low + passed.high, 1)
    limits = np.quantile(complete, alpha, method="lower"), np.quantile(missed, 1 - alpha, method="higher")
    return Findings(prevalence(strata, alpha), precision, recall, float(limits[0]), round(limits[1]))
