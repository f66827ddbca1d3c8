import pytest
from hypothesis import given
from hypothesis import strategies as st

from poems.reprints import cluster_reprints
from poems.works.extent import Extent, find_excerpts
from poems.works.grouping import Printing, group_printings
from tests.support.poems import FERRY, ORCHARD, SAILOR, lines_of, misread


def firsts(*printings):
    """Each is a text, or a text and its title, in a book of its own."""
    titled = [each if isinstance(each, tuple) else (each, "") for each in printings]
    grouped = group_printings([Printing(text, book, title) for book, (text, title) in enumerate(titled)])
    return [each.first for each in grouped]


def test_noisy_copies_and_excerpts_are_one_work():
    assert firsts(lines_of(FERRY, 0, 3), misread(FERRY, 1), lines_of(FERRY, 5, 8).upper(), FERRY) == [0, 0, 0, 0]


def test_a_stanza_that_two_poems_share_does_not_link_them():
    stanza = lines_of(SAILOR, 0, 3)
    texts = [f"{FERRY}\n{stanza}", f"{stanza}\n{ORCHARD}", stanza]
    assert len(set(cluster_reprints(texts))) == 1
    assert firsts(*texts) in ([0, 1, 0], [0, 1, 1])


def test_poems_that_one_book_runs_together_stay_apart():
    both = (f"{FERRY}\n{ORCHARD}", "The Ferry")
    assert firsts((FERRY, "THE FERRY."), (ORCHARD, "The Orchard"), both, lines_of(FERRY, 0, 4)) == [0, 1, 0, 0]
    assert firsts(FERRY, FERRY, ORCHARD, ORCHARD, both) == [0, 0, 2, 2, 0]


@pytest.mark.parametrize(
    ("second_title", "works"), [("", 1), ("FERRY (continued)", 1), ("Amy Lowell", 1), ("ORCHARD", 2)]
)
def test_two_pieces_in_one_book_are_one_work_unless_each_has_a_title_of_its_own(second_title, works):
    printings = [Printing(f"{FERRY}\n{ORCHARD}", 1), Printing(FERRY, 2, "FERRY"), Printing(ORCHARD, 2, second_title)]
    assert len({each.first for each in group_printings(printings)}) == works


def test_many_different_excerpts_all_find_their_poem():
    poem = f"{FERRY}\n{ORCHARD}\n{SAILOR}"
    excerpts = [lines_of(poem, start, start + size) for size in (3, 6) for start in range(17)]
    assert set(firsts(poem, *excerpts)) == {0}


def test_a_printing_that_runs_on_does_not_make_excerpts_of_those_that_agree():
    extents = [Extent(letters, book, titled=True) for book, letters in enumerate([900, 500, 490, 200])]
    assert find_excerpts(extents) == [False, False, False, True]


@given(st.lists(st.sampled_from([FERRY, ORCHARD, FERRY + ORCHARD, FERRY[:60]]) | st.text(max_size=30), max_size=6))
def test_any_texts_are_grouped_by_their_first(texts):
    found = firsts(*((text, text[:9]) for text in texts))
    assert [found[first] for first in found] == found
