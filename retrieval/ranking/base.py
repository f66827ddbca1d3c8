"""What a ranker is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import sparse

from retrieval.ranking.index import Index, ReprintKeys, Weights, best_distinct

if TYPE_CHECKING:
    from retrieval.ranking.encoder import Encoder


@dataclass(frozen=True)
class SearchSpace:
    """An index, and the function that says which of its documents are reprints of each other."""

    index: Index
    reprint_keys: ReprintKeys | None = None

    def best(self, scores: np.ndarray, most: int) -> np.ndarray:
        return best_distinct(scores, most, self.reprint_keys)


@dataclass(frozen=True)
class TermTable:
    """Emotions or categories, as a weight for each term."""

    names: list[str]
    terms: np.ndarray
    weights: sparse.csr_array  # a row for each term, and a column for each name


@dataclass(frozen=True)
class RankingQuery:
    space: SearchSpace
    text: str
    terms: Weights
    feedback_documents: int = 10
    feedback_terms: int = 50
    source: SearchSpace | None = None  # another collection, or an outside corpus, to expand from
    # These are set only for a ranker that needs them.
    encoder: "Encoder | None" = None
    table: TermTable | None = None
    mixture: Mapping[str, float] = field(default_factory=dict)


class Ranked(NamedTuple):
    scores: np.ndarray  # one for each row of the index
    terms: Weights  # the query's terms, after any expansion
