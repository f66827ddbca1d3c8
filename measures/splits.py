"""Assigning whole books to train, dev and test."""

from collections import Counter
from collections.abc import Iterable, Mapping

TRAIN = "train"
DEV = "dev"
TEST = "test"
SPLITS = (TRAIN, DEV, TEST)


def extend_splits(sizes: Mapping[str, int], fixed: Mapping[str, str], shares: Mapping[str, float]) -> dict[str, str]:
    """A split for each book that has none, taken in the order given, so that the pages come near the shares."""
    held = Counter[str]()
    for book in sizes.keys() & fixed.keys():
        held[fixed[book]] += sizes[book]
    new = [book for book in sizes if book not in fixed]
    wanted = [split for split in (TRAIN, TEST, DEV) if shares[split] > 0]
    given = {}
    for book in new:  # by the Sainte-Laguë method of apportionment
        given[book] = min(wanted, key=lambda split: (held[split] + sizes[book] / 2) / shares[split])
        held[given[book]] += sizes[book]
    # A split that is still empty takes a new book from a split that has others.
    for empty in (split for split in wanted if not held[split]):
        if spare := [book for book in new if held[given[book]] > sizes[book]]:
            book = min(spare, key=lambda book: abs(sizes[book] - shares[empty] * held.total()))
            held[given[book]] -= sizes[book]
            held[empty] += sizes[book]
            given[book] = empty
    return given


def reprinted_from(training_pages: Iterable[int], reprints: Iterable[set[int]]) -> set[int]:
    """The other pages that print the same text as a training page. Scoring a model on them would flatter it."""
    training = set(training_pages)
    return {page for pages in reprints if pages & training for page in pages - training}
