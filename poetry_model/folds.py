"""Folds for cross-validation that keep each book's pages together."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

FOLDS = 5


def folds_by_book(books: Sequence[Hashable], count: int = FOLDS) -> list[NDArray[np.intp]]:
    """Return the rows of each fold, given each row's book. Books go, largest first, to the smallest fold so far."""
    sizes = np.zeros(min(count, len(set(books))), dtype=int)
    fold_of = {}
    for book, size in sorted(Counter(books).items(), key=lambda each: (-each[1], str(each[0]))):
        fold_of[book] = sizes.argmin()
        sizes[fold_of[book]] += size
    folds = np.array([fold_of[book] for book in books])
    return [np.flatnonzero(folds == fold) for fold in range(len(sizes))]
