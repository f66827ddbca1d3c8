from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from measures.splits import extend_splits

SHARES = {"train": 0.8, "dev": 0.1, "test": 0.1}


def test_books_of_one_size_are_split_by_the_shares():
    splits = extend_splits(dict.fromkeys(map(str, range(50)), 7), {}, SHARES)
    assert Counter(splits.values()) == {"train": 40, "dev": 5, "test": 5}


@given(st.lists(st.integers(1, 500), min_size=3, max_size=20))
def test_three_books_fill_every_split_and_only_new_books_are_assigned(sizes):
    books = {str(number): size for number, size in enumerate(sizes)}
    first = extend_splits(books, {}, SHARES)
    assert set(first.values()) == set(SHARES)
    assert extend_splits(books | {"new": 9}, first, SHARES).keys() == {"new"}


@given(st.permutations([("large", 16), ("small", 2)]))
def test_the_larger_of_two_books_is_for_training(sizes):
    assert extend_splits(dict(sizes), {}, SHARES) == {"large": "train", "small": "test"}
