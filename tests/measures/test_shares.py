import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import beta

from measures.audit_plans import Aim, Goal, PlannedStratum, allocate, pages_needed, plan_rounds
from measures.shares import Stratum, findings, prevalence

STRATA = [PlannedStratum(90_000, False, 0.002), PlannedStratum(6000, False, 0.15), PlannedStratum(4000, True, 0.9)]


@pytest.mark.parametrize(("hits", "pages"), [(0, 50), (3, 40), (40, 40)])
def test_one_stratum_gives_clopper_and_pearsons_interval(hits, pages):
    found = findings([Stratum(10**9, True, hits, pages - hits)]).precision
    low = beta.ppf(0.025, hits, pages - hits + 1) if hits else 0
    high = beta.ppf(0.975, hits + 1, pages - hits) if hits < pages else 1
    assert (found.value, found.low, found.high) == pytest.approx((hits / pages, low, high), abs=0.008)


def test_no_hits_still_leave_room_for_what_is_missed():
    found = findings([Stratum(100_000, False, 0, 300), Stratum(1000, True, 1000, 0)])
    assert found.missed == pytest.approx(1000, rel=0.1)  # the rule of three
    assert found.completeness == pytest.approx(0.5, abs=0.03)


def test_a_census_is_exact_but_for_its_skips():
    found = findings([Stratum(80, False, 2, 78), Stratum(20, True, 15, 2, undecided=3)])
    assert (found.prevalence.low, found.prevalence.high, found.completeness, found.missed) == (0.17, 0.2, 1, 0)


def test_the_limits_hold_the_truth_where_hits_are_rare():
    random = np.random.default_rng(0)
    held = []
    sizes, positives, counts = np.array([[90_000, 6000, 4000], [450, 900, 3600], [250, 60, 40]])
    for _ in range(300):
        hits = random.hypergeometric(positives, sizes - positives, counts)
        found = findings(list(map(Stratum, sizes, (False, False, True), hits, counts - hits)))
        truths = {"prevalence": 0.0495, "precision": 0.9, "recall": 3600 / 4950}
        held.append([getattr(found, name).low <= truth <= getattr(found, name).high for name, truth in truths.items()])
        held[-1].append(found.completeness <= (3600 + hits[:2].sum()) / 4950)
    assert np.mean(held, axis=0).min() >= 0.93


@given(st.lists(st.tuples(st.integers(0, 3000), st.floats(0, 1)), min_size=1, max_size=5), st.integers(1, 20_000))
def test_pages_are_allocated_to_every_stratum_and_never_past_its_size(strata, pages):
    counts = allocate([PlannedStratum(size, rate > 0.5, rate) for size, rate in strata], pages, Aim.SHARE)
    assert all(min(size, 1) <= count <= size for count, (size, _) in zip(counts, strata, strict=True))
    assert sum(counts) >= min(pages, sum(size for size, _ in strata)) - len(strata)


def test_the_pages_needed_meet_the_goal_and_are_far_fewer_than_in_plain_sampling():
    goal = Goal(Aim.SHARE, 0.01)
    pages = pages_needed(STRATA, [], goal)
    counts = allocate(STRATA, pages, Aim.SHARE)
    found = prevalence(
        [Stratum(p.size, p.flagged, p.rate * n, n - p.rate * n) for p, n in zip(STRATA, counts, strict=True)]
    )
    assert found.high - found.low == pytest.approx(0.02, abs=0.001)
    assert pages < 500 < 1600 < pages_needed([PlannedStratum(100_000, False, 0.047)], [], goal)


def test_each_round_includes_the_one_before():
    rounds = plan_rounds(STRATA, [], Goal(Aim.COMPLETENESS, 0.6), 3)
    assert (len(rounds), sum(rounds[1])) == (3, pages_needed(STRATA, [], Goal(Aim.COMPLETENESS, 0.6), 0.05 / 3))
    assert (np.diff(rounds, axis=0) >= 0).all()
