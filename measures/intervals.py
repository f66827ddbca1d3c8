"""A figure with its interval, and the words for it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from measures.agreement import Values

RESAMPLES = 1000
FEWEST_UNITS = 5  # any fewer, and resampling them tells nothing
_MOST_UNITS = 500
# Ivanova's bands (§3.2.4), and below 0.60 those of her source, McHugh 2012. Each is the least value, in hundredths.
_BANDS = ((91, "almost perfect"), (80, "strong"), (60, "moderate"), (40, "weak"), (21, "minimal"))


@dataclass(frozen=True)
class Estimate:
    value: float | None
    low: float | None  # of the 95% interval
    high: float | None
    band: str
    undefined: str  # why there is no value, if there is none


def band(kappa: float) -> str:
    return next((name for least, name in _BANDS if round(100 * kappa) >= least), "no agreement")


def estimate(values: Values, if_undefined: str, banded: bool = False) -> Estimate:
    """The first value is the sample's own, and the others are from its resamples."""
    if np.isnan(value := float(values[0])):
        return Estimate(None, None, None, "", if_undefined)
    defined = values[1:][~np.isnan(values[1:])]
    low, high = np.percentile(defined, [2.5, 97.5]).tolist() if 2 * len(defined) > len(values) else (0, 0)
    if high - low < 1e-9:  # resamples that are all alike would claim a certainty that nobody has
        low = high = None
    return Estimate(value, low, high, band(value) if banded else "", "")


def unit_numbers(units: Sequence[Hashable]) -> list[int]:
    """From 0. Very many units are resampled in groups, which are as independent as they are."""
    numbers = {unit: number for number, unit in enumerate(dict.fromkeys(units))}
    groups = np.random.default_rng(0).permutation(len(numbers)) % _MOST_UNITS
    return [int(groups[numbers[unit]]) for unit in units]


def with_resamples(by_unit: Values) -> Values:
    """The column totals, then those of each bootstrap resample of the rows. The same on every run."""
    units = len(by_unit)
    weights = np.ones((1, units))
    if units >= FEWEST_UNITS:
        drawn = np.random.default_rng(0).multinomial(units, np.full(units, 1 / units), RESAMPLES)
        weights = np.vstack([weights, drawn])
    return weights @ by_unit
