"""Choosing pages by a model's uncertainty, mixed with random. No PyTorch."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from random import Random
from typing import TypeVar

Page = TypeVar("Page", bound=Hashable)
UNCERTAIN_SHARE = 0.5
MIN_PAGES_SCORED = 150  # pages that a new model reads, at least
_TIRING = 0.7  # a book's pages count for this much less each time that one is taken


def mixed_draws(
    uncertainty: Mapping[Page, float], books: Mapping[Page, Hashable], share: float, random: Random
) -> Iterator[Page | None]:
    """Endless. None stands for the next page of the random order, which also follows when the others are used up."""
    left = dict(uncertainty)
    taken = Counter[Hashable]()
    while True:
        if left and random.random() < share:
            page = max(left, key=lambda page: left[page] * _TIRING ** taken[books[page]])
            del left[page]
            taken[books[page]] += 1
            yield page
        else:
            yield None
