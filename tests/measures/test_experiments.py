import numpy as np
import pytest
from scipy import stats

from benchmarks.suggestion_effects import check, seconds
from measures.experiments import Effect, Observation, effect, relative_effect


def arm(treated, values, stratum="ann"):
    return [Observation((stratum, treated, page), stratum, treated, value) for page, value in enumerate(values)]


def test_one_stratum_gives_nearly_welchs_interval():
    random = np.random.default_rng(0)
    treated, control = random.normal(1, 1, 150), random.normal(0, 3, 50)
    found = effect(arm(True, treated) + arm(False, control))
    welch = stats.ttest_ind(treated, control, equal_var=False).confidence_interval()
    assert (found.treated, found.control) == pytest.approx((treated.mean(), control.mean()))
    assert (found.low, found.high) == pytest.approx((welch.low, welch.high), abs=0.02)


def test_a_fast_annotator_who_saw_more_suggestions_is_no_effect():
    slow = arm(True, [100] * 5, "slow") + arm(False, [100] * 20, "slow")
    fast = arm(True, [10] * 20, "fast") + arm(False, [10] * 5, "fast")
    found = relative_effect(slow + fast + arm(True, [1] * 50, "never without"))
    assert (found.treated_pages, found.control_pages) == (25, 25)
    assert found.change == pytest.approx(0)
    assert not found.is_clear


def test_a_page_that_two_people_answered_alike_is_no_more_evidence():
    random = np.random.default_rng(0)
    once = arm(True, random.normal(size=30)) + arm(False, random.normal(size=30))
    twice = once + [Observation(each.page, "bob", each.treated, each.value) for each in once]
    assert vars(effect(twice)) == pytest.approx(vars(effect(once)))


def test_a_small_arm_that_never_met_a_rare_label_proves_nothing():
    assert not effect(arm(True, [1] * 20 + [0] * 380) + arm(False, [0] * 12)).is_clear


def test_arms_that_differ_without_exception_differ_clearly():
    assert effect(arm(True, [1] * 10) + arm(False, [0] * 10)).is_clear
    assert effect(arm(True, [1] * 10) + arm(False, [1] * 10)).low is None


def test_too_few_pages_give_only_their_counts():
    assert effect(arm(True, range(50)) + arm(False, range(9))) == Effect(50, 9)
    assert relative_effect([]) == Effect(0, 0)


@pytest.mark.parametrize(("truth", "least_clear", "most_clear"), [(0, 0, 0.1), (-0.25, 0.7, 1)])
def test_simulated_projects_give_back_their_effect(truth, least_clear, most_clear):
    mean, held, clear = check(seconds, truth, pages=200, runs=100)
    assert mean == pytest.approx(truth, abs=0.03)
    assert held >= 0.9
    assert least_clear <= clear <= most_clear
