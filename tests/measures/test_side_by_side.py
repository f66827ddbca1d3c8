import numpy as np
import pytest

from measures.matches import Matches
from measures.side_by_side import SideBySide


def test_figures_are_pooled_over_pages_and_a_share_of_nothing_is_undefined():
    found = SideBySide(["a", "a"]).figures(
        {"silent": [Matches(3, 0, 0), Matches(1, 0, 0)], "good": [Matches(3, 4, 3), Matches(1, 1, 0)]}
    )
    good, silent = found["good"], found["silent"]
    assert (good.precision.value, good.recall.value, good.f1.value) == pytest.approx((3 / 5, 3 / 4, 2 / 3))
    assert good.f1.no_interval == "an interval needs 5 pages, and this rests on 2"
    assert good.behind is None
    assert (silent.precision.value, silent.recall.value, silent.behind.value) == (None, 0, pytest.approx(2 / 3))


def test_books_are_resampled_whole_and_gaps_are_paired():
    correct = np.repeat([10, 30, 50, 70, 80, 90], 10).tolist()
    runs = {
        "first": [Matches(100, 100, each) for each in correct],
        "second": [Matches(100, 100, each - 2 - page // 30) for page, each in enumerate(correct)],
    }
    by_book = SideBySide([page // 10 for page in range(60)])
    by_page = SideBySide(["one book"] * 60)
    assert (by_book.units.name, by_page.units.name) == ("book", "page")
    wide, narrow = by_book.figures(runs), by_page.figures(runs)
    assert wide["first"].f1.high - wide["first"].f1.low > 3 * (narrow["first"].f1.high - narrow["first"].f1.low)
    assert 0.01 < wide["second"].behind.low < wide["second"].behind.high < 0.04
