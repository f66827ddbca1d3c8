"""Drawing from the strategies by weight, with limits on pages from one book and on near copies."""

import math
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from active_learning.profiles.terms import near_copies
from active_learning.sampling.strategies import STRATEGIES
from active_learning.sampling.strategies.base import Mask, Pick, SamplingContext, Unavailable
from annotations.models import RANDOM

WINDOW = 20  # the limits hold within any run of this many draws; random draws count, but are never limited


@dataclass(frozen=True, eq=False)
class RecentPage:
    book_id: int
    signature: NDArray[np.uint32]


@dataclass(frozen=True)
class MixedDraw:
    strategy: str
    pick: Pick | None  # None for the next page of the random order, which no limit applies to
    fallback: str


def most_draws_per_book(book_count: int) -> int:
    """A tenth of a window or, where books are few, one and a half times an equal share."""
    return max(WINDOW // 10, math.ceil(1.5 * WINDOW / book_count))


def mix(
    context: SamplingContext, weights: Mapping[str, float], undrawn: Mask, recent: Sequence[RecentPage | None]
) -> Iterator[MixedDraw]:
    """Yields draws without end. `recent` holds the latest draws, oldest first, with None for a random one."""
    pages = context.pages
    undrawn = undrawn.copy()
    share = most_draws_per_book(max(1, len(np.unique(pages.book_ids[undrawn]))))
    window = deque(recent, WINDOW - 1)
    while True:
        counts = Counter(page.book_id for page in window if page)
        free = undrawn & ~np.isin(pages.book_ids, [book for book, count in counts.items() if count >= share])
        for page in filter(None, window):
            free &= ~near_copies(pages.signatures, page.signature)
        draw = _draw(context, weights, free)
        if draw.pick:
            row = draw.pick.row
            undrawn[row] = False
            window.append(RecentPage(int(pages.book_ids[row]), pages.signatures[row]))
            if context.seen_books is not None:
                context.seen_books.add(int(pages.book_ids[row]))
        else:
            window.append(None)
        yield draw


def _draw(context: SamplingContext, weights: Mapping[str, float], free: Mask) -> MixedDraw:
    """A strategy with nothing to offer gives its turn to the others, and in the end to the random order."""
    left = {name: weight for name, weight in weights.items() if weight > 0}
    fallback = ""
    while left:
        shares = np.array(list(left.values()))
        name = str(context.random.choice(list(left), p=shares / shares.sum()))
        if name == RANDOM:
            break
        try:
            return MixedDraw(name, STRATEGIES[name](context, free), fallback)
        except Unavailable as reason:
            fallback = fallback or f"{name}: {reason}"
            del left[name]
    return MixedDraw(RANDOM, None, fallback)
