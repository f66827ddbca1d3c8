import numpy as np
import pytest
from scipy.stats import permutation_test

from measures.paired import paired_differences


def test_p_is_scipys_and_holm_adjusts_it():
    baseline, *systems = np.random.default_rng(0).random((4, 10)) + np.array([[0], [0.5], [0.2], [0]])
    found = paired_differences(systems, baseline)
    for system, ours in zip(systems, found, strict=True):
        theirs = permutation_test((system - baseline,), np.mean, permutation_type="samples")
        assert (ours.difference, ours.p) == pytest.approx((theirs.statistic, theirs.pvalue))
        assert ours.low < ours.difference < ours.high
    first, second, third = sorted(found, key=lambda each: each.p)
    assert (first.adjusted_p, second.adjusted_p) == pytest.approx((3 * first.p, 2 * second.p))
    assert third.adjusted_p == max(third.p, second.adjusted_p)
