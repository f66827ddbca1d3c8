"""Bootstrap intervals, the reasons why a figure may have none, and the words for a kappa's strength."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from formats.messages import counted
from measures.coefficients import Values

RESAMPLES = 1000
_MOST_UNITS = 500
_TAILS = (0.025, 0.975)
_NEARLY_NONE = 1e-7
_ALL_ALIKE = "every resample gives the same figure"
_OFTEN_UNDEFINED = "the figure is undefined in most resamples"
# Ivanova's bands (§3.2.4), and below 0.60 those of her source, McHugh 2012. Each is the least value, in hundredths.
_BANDS = ((91, "almost perfect"), (80, "strong"), (60, "moderate"), (40, "weak"), (21, "minimal"))


@dataclass(frozen=True)
class Estimate:
    value: float | None
    low: float | None  # of the 95% interval
    high: float | None
    band: str
    undefined: str  # why there is no value, if there is none
    no_interval: str  # why a value has no interval, if it has none


@dataclass(frozen=True)
class Units:
    """The independent things that a figure rests on, and that are resampled for its interval."""

    name: str  # of one, such as book
    count: int
    fewest: int  # with fewer, an interval would be too narrow

    @property
    def too_few(self) -> str:
        """The reason to give no interval. It is empty if there are enough units."""
        if self.count >= self.fewest:
            return ""
        return f"an interval needs {counted(self.fewest, self.name)}, and this rests on {self.count}"


def band(kappa: float) -> str:
    return next((name for least, name in _BANDS if round(100 * kappa) >= least), "no agreement")


def estimate(values: Values, units: Units, if_undefined: str = "", banded: bool = False, least: float = -1) -> Estimate:
    """A figure that can run from `least` to 1, with its interval.

    The first of the `values` is the sample's own, and the others are those of its resamples.
    """
    value = float(values[0])
    if np.isnan(value):
        return Estimate(None, None, None, band="", undefined=if_undefined, no_interval="")
    its_band = band(value) if banded else ""
    defined = values[1:][~np.isnan(values[1:])]
    if units.too_few or 2 * len(defined) <= len(values):
        return _without_interval(value, units.too_few or _OFTEN_UNDEFINED, its_band)
    percentiles = np.quantile(defined, _TAILS)
    if np.ptp(percentiles) < 1e-9:  # an interval of no width would claim certainty
        return _without_interval(value, _ALL_ALIKE, its_band)
    low, high = (value + _widening(units.count) * (percentiles - value)).clip(least, 1).tolist()
    return Estimate(value, low, high, band=its_band, undefined="", no_interval="")


def _without_interval(value: float, reason: str, band: str = "") -> Estimate:
    return Estimate(value, None, None, band=band, undefined="", no_interval=reason)


def _widening(units: int) -> float:
    """With few units, percentile intervals are too narrow. Widen them by the ratio of Student's to the normal."""
    return float(np.sqrt(units / (units - 1)) * stdtrit(units - 1, _TAILS[1]) / 1.96)


def mean_difference(differences: Values, units: Units) -> Estimate:
    """The mean difference between scores that run from 0 to 1, with its interval.

    It uses the bootstrap-t, which allows for a few large differences among many small ones.
    """
    moments = with_resamples(np.column_stack([differences, differences**2]), units) / len(differences)
    means = moments[:, 0]
    deviations = np.sqrt((moments[:, 1] - means**2).clip(_NEARLY_NONE**2))
    value = float(means[0])
    if units.too_few:
        return _without_interval(value, units.too_few)
    errors = (means[1:] - value) / deviations[1:]
    high, low = (value - deviations[0] * np.quantile(errors, _TAILS)).tolist()
    if not _NEARLY_NONE * 100 < high - low < 2:
        return _without_interval(value, f"the difference is the same for nearly every {units.name}")
    return Estimate(value, max(low, -1), min(high, 1), band="", undefined="", no_interval="")


def unit_numbers(units: Sequence[Hashable]) -> list[int]:
    """A row number, from 0, for each unit. Very many units share rows, to keep resampling cheap."""
    numbers = {unit: number for number, unit in enumerate(dict.fromkeys(units))}
    groups = np.random.default_rng(0).permutation(len(numbers)) % _MOST_UNITS
    return [int(groups[numbers[unit]]) for unit in units]


def with_resamples(by_unit: Values, units: Units) -> Values:
    """The column totals, then those of each bootstrap resample of the rows. The seed is fixed."""
    rows = len(by_unit)
    weights = np.ones((1, rows))
    if not units.too_few:
        drawn = np.random.default_rng(0).multinomial(rows, np.full(rows, 1 / rows), RESAMPLES)
        weights = np.vstack([weights, drawn])
    return weights @ by_unit
