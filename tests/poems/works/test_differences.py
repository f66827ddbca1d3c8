from hypothesis import given
from hypothesis import strategies as st

from poems.works.differences import Ignoring, compare_texts
from tests.support.poems import FERRY, lines_of


def marked(line):
    return [stretch.text for stretch in line.stretches if stretch.differs]


def test_an_excerpt_is_set_beside_its_own_lines():
    pairs = compare_texts(FERRY, "^^ ,, ;\n" + lines_of(FERRY, 5, 7), Ignoring())
    assert [pair.status for pair in pairs] == ["left_only"] * 4 + ["changed", "same", "same", "left_only"]


def test_words_that_differ_are_marked_and_case_and_punctuation_can_be_ignored():
    left = "And takes the morning's light ;"
    right = "and steals a mornings light!"
    (pair,) = compare_texts(left, right, Ignoring())
    assert marked(pair.left) == ["And takes the morning's", ";"]
    (pair,) = compare_texts(left, right, Ignoring(case=True, punctuation=True))
    assert (marked(pair.left), marked(pair.right)) == (["takes the"], ["steals a"])


@given(st.text("ab ,\n\r\u2019é", max_size=40), st.text(max_size=40))
def test_each_side_gives_back_all_its_lines_in_order(left, right):
    pairs = compare_texts(left, right, Ignoring(punctuation=True))
    for text, lines in ((left, [pair.left for pair in pairs]), (right, [pair.right for pair in pairs])):
        shown = ["".join(stretch.text for stretch in line.stretches) for line in lines if line]
        assert shown == [line for line in text.split("\n") if line.strip()]
