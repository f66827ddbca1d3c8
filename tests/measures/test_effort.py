import pytest

from measures.effort import Effort, effort


def test_effort_leaves_out_breaks_and_unmeasured_pages():
    assert effort([0, 2, 4, 12, 301]) == Effort(3, 4, 6, pytest.approx(2.2), pytest.approx(11.2), 18)
    assert effort([0]) is None
