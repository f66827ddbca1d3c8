"""Choosing pages by a model's uncertainty, mixed with random pages. It needs no PyTorch."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from random import Random
from typing import TypeVar

Page = TypeVar("Page", bound=Hashable)
UNCERTAIN_SHARE = 0.5
MIN_PAGES_SCORED = 150  # by each new model, to find those that it is unsure of
_SAME_BOOK_DISCOUNT = 0.7  # each page taken from a book multiplies the uncertainty of its other pages by this


def mixed_draws(
    uncertainty: Mapping[Page, float], books: Mapping[Page, Hashable], share: float, random: Random
) -> Iterator[Page | None]:
    """Yield the most uncertain page for a `share` of the draws, without end.

    The other draws are None, which means the next page of the random order. So are all, once no uncertain page is left.
    """
    left = dict(uncertainty)
    taken = Counter[Hashable]()
    while True:
        if left and random.random() < share:
            page = max(left, key=lambda page: left[page] * _SAME_BOOK_DISCOUNT ** taken[books[page]])
            del left[page]
            taken[books[page]] += 1
            yield page
        else:
            yield None
