from hypothesis import given
from hypothesis import strategies as st

from poems.reprints import cluster_reprints
from tests.support.poems import FERRY, ORCHARD, PROSE, misread


def test_noisy_copies_and_excerpts_join_their_poem_and_nothing_else():
    excerpt = "\n".join(FERRY.split("\n")[2:7]).upper()
    texts = [excerpt, ORCHARD, misread(FERRY, 1), PROSE, misread(ORCHARD, 2).replace("\n", " "), FERRY]
    assert cluster_reprints(texts).tolist() == [0, 1, 0, 3, 1, 0]


def test_a_shared_line_or_a_stock_phrase_is_no_reprint():
    borrowing = ORCHARD + "\n" + FERRY.split("\n")[0]
    assert cluster_reprints(
        [FERRY, borrowing, "Glory to the King of kings", "Glory to the King of kings"]
    ).tolist() == [0, 1, 2, 3]


def test_a_popular_poem_is_one_cluster():
    assert set(cluster_reprints(misread(FERRY + ORCHARD, seed) for seed in range(1200))) == {0}


@given(st.lists(st.text(max_size=80), max_size=6))
def test_any_texts_are_clustered_by_their_first(texts):
    firsts = cluster_reprints(texts).tolist()
    assert [firsts[first] for first in firsts] == firsts
