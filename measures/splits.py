"""Dealing whole books into train, dev and test."""

from collections import Counter
from collections.abc import Mapping

SPLITS = ("train", "dev", "test")


def extend_splits(sizes: Mapping[str, int], fixed: Mapping[str, str], shares: Mapping[str, float]) -> dict[str, str]:
    """A split for each book that has none, taken in the order given, so that the pages come near the shares."""
    held = Counter[str]()
    for book in sizes.keys() & fixed.keys():
        held[fixed[book]] += sizes[book]
    new = [book for book in sizes if book not in fixed]
    wanted = [split for split in ("train", "test", "dev") if shares[split] > 0]
    given = {}
    for dealt, book in enumerate(new):
        empty = [split for split in wanted if not held[split]]
        # Sainte-Laguë's rule for seats, except that no split is left empty while a book could fill it.
        fairest = min(wanted, key=lambda split: (held[split] + sizes[book] / 2) / shares[split])
        given[book] = empty[0] if len(empty) >= len(new) - dealt else fairest
        held[given[book]] += sizes[book]
    return given
