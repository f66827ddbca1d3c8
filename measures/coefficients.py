"""Coefficients of agreement beyond chance.

Each is computed for many rows of counts at once, to make resampling cheap.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]  # NaN where undefined
Pair = tuple[str, str]


class Ratings(NamedTuple):
    """The categories that two or more people gave one item."""

    people: tuple[str, ...]  # sorted
    given: tuple[Hashable, ...]


class Coefficients(NamedTuple):
    observed: Values
    cohen: Values
    fleiss: Values
    alpha: Values  # Krippendorff's, nominal
    ac1: Values  # Gwet's, which stays meaningful when one category is rare


def coefficients(patterns: Sequence[Ratings], counts: Values) -> Coefficients:
    """`counts` has a column for each pattern, with the number of items rated so. Each row gets its own result.

    Items may have different numbers of raters; Fleiss' kappa and AC1 then take Gwet's general form.
    """
    categories = list(dict.fromkeys(category for pattern in patterns for category in pattern.given))
    one_hot = dict(zip(categories, np.eye(len(categories)), strict=True))
    votes = np.array([sum(one_hot[category] for category in pattern.given) for pattern in patterns])
    votes = votes.reshape(len(patterns), len(categories))
    raters = votes.sum(axis=1)
    agreeing = (votes * (votes - 1)).sum(axis=1) / (raters - 1)

    items = counts.sum(axis=1)
    ratings = counts @ raters
    observed = ratio(counts @ (agreeing / raters), items)
    shares = ratio(counts @ (votes / raters[:, None]), items[:, None])
    totals = counts @ votes
    alpha_chance = ratio((totals * (totals - 1)).sum(axis=1), ratings * (ratings - 1))
    return Coefficients(
        observed=observed,
        cohen=mean_over_pairs(_cohen_by_pair(patterns, counts, one_hot), patterns, counts),
        fleiss=beyond_chance(observed, (shares**2).sum(axis=1)),
        alpha=beyond_chance(ratio(counts @ agreeing, ratings), alpha_chance),
        ac1=beyond_chance(observed, (shares * (1 - shares)).sum(axis=1) / max(1, len(categories) - 1)),
    )


def _cohen_by_pair(patterns: Sequence[Ratings], counts: Values, one_hot: dict[Hashable, Values]) -> dict[Pair, Values]:
    by_pair = defaultdict(list)
    for column, pattern in enumerate(patterns):
        for (first, a), (second, b) in combinations(zip(*pattern, strict=True), 2):
            by_pair[first, second].append((column, one_hot[a], one_hot[b]))
    kappas = {}
    for pair, entries in by_pair.items():
        columns, firsts, seconds = map(np.array, zip(*entries, strict=True))
        shares = ratio(counts[:, columns], counts[:, columns].sum(axis=1, keepdims=True))
        chance = ((shares @ firsts) * (shares @ seconds)).sum(axis=1)
        kappas[pair] = beyond_chance(shares @ (firsts * seconds).sum(axis=1), chance)
    return kappas


def beyond_chance(observed: Values, chance: Values) -> Values:
    return np.minimum(ratio(observed - chance, 1 - chance), 1)


def ratio(numerator: Values, denominator: Values) -> Values:
    """Divide, giving NaN where the denominator is 0."""
    return numerator / np.where(denominator > 1e-12, denominator, np.nan)


def mean_over_pairs(values: Mapping[Pair, Values], patterns: Sequence[Ratings], counts: Values) -> Values:
    """The mean over the pairs of annotators for which the value is defined.

    Each pair is weighted by the items that it shares, so that a pair with one page cannot sway the mean.
    """
    total = np.zeros(len(counts))
    weight = np.zeros(len(counts))
    for (first, second), value in values.items():
        items = counts @ np.array([first in pattern.people and second in pattern.people for pattern in patterns])
        total += np.nan_to_num(value) * items
        weight += np.where(np.isnan(value), 0, items)
    return ratio(total, weight)
