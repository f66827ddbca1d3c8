import pytest
from hypothesis import given
from hypothesis import strategies as st

from formats.annotated.documents import Span
from measures.disputes import find_disputes, majority
from tests.support.spans import SPANS


@pytest.mark.parametrize(
    ("first", "second", "kinds"),
    [
        ([(0, 4, "A")], [(0, 4, "A")], []),
        ([(0, 4, "A")], [], ["missed"]),
        ([(0, 4, "A")], [(0, 4, "B")], ["label"]),
        ([(0, 4, "A")], [(0, 9, "A")], ["boundary"]),
        ([(0, 4, "A"), (5, 9, "A")], [(0, 9, "A")], ["boundary"]),
        ([(0, 9, "A"), (5, 9, "B")], [(0, 9, "A")], ["missed"]),
        ([(0, 9, "A"), (5, 9, "B")], [(2, 9, "A")], ["boundary", "missed"]),
        ([(0, 4, "A")], [(4, 9, "A")], ["missed", "missed"]),
    ],
)
def test_each_dispute_is_sorted_by_kind(first, second, kinds):
    answers = [frozenset(Span(*span) for span in spans) for spans in (first, second)]
    assert [dispute.kind for dispute in find_disputes(answers)] == kinds


def test_nested_spans_with_other_links_are_a_dispute_each():
    answers = [frozenset([Span(0, 9, "A", link=outer), Span(5, 9, "A", link=inner)]) for outer, inner in ("ab", "cd")]
    assert [(dispute.kind, dispute.start) for dispute in find_disputes(answers)] == [("link", 0), ("link", 5)]


@given(st.lists(SPANS.map(frozenset), min_size=2, max_size=4))
def test_taking_one_persons_side_in_every_dispute_gives_their_answer(answers):
    agreed = frozenset.intersection(*answers)
    disputes = find_disputes(answers)
    for person, version in enumerate(answers):
        assert sorted([*agreed, *(span for each in disputes for span in each.options[person])]) == sorted(version)
    assert all(len(set(dispute.options)) > 1 for dispute in disputes)


@pytest.mark.parametrize(("votes", "winner"), [("abb", 1), ("ab", None), ("abc", None), ("aabc", None), ("aabb", None)])
def test_a_majority_is_more_than_half(votes, winner):
    assert majority(votes) == winner
