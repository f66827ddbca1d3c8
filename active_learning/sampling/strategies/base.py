from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from active_learning.profiles.profile import Profile

Mask = NDArray[np.bool_]


class Unavailable(Exception):
    """The strategy has nothing to offer now. The message says why."""


@dataclass(eq=False)
class SamplingContext:
    """Everything that a strategy may use to pick a page."""

    pages: Profile
    random: np.random.Generator
    terms: list[str] = field(default_factory=list)
    matching_books: set[int] = field(default_factory=set)  # those whose metadata has one of the terms
    relevance_model: dict[str, float] = field(default_factory=dict)
    model_version: int | None = None
    model_scores: NDArray[np.float64] | None = None
    seen_books: set[int] | None = None  # books that the model's strategies must avoid; None if there is no such rule


@dataclass(frozen=True)
class Pick:
    row: int
    query: str = ""
    model_version: int | None = None
    score: float | None = None
    probability: float | None = None


def rows_among(wanted: Mask, free: Mask, if_none: str) -> NDArray[np.intp]:
    if not wanted.any():
        raise Unavailable(if_none)
    if not (wanted & free).any():
        raise Unavailable("its pages are used up, or their books have had their share")
    return np.flatnonzero(wanted & free)


def best_row(rows: NDArray[np.intp], merit: np.ndarray, random: np.random.Generator) -> int:
    """Ties are broken by chance, so that no book gains by coming first."""
    return int(random.choice(rows[merit[rows] == merit[rows].max()]))
