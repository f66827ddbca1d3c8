"""Relevance-model expansion (Foley §5.2.1): the words of the best documents join the query."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from retrieval.ranking.base import Ranked, RankingQuery, SearchSpace
from retrieval.ranking.index import Index, Weights
from retrieval.ranking.lexical import likelihood

DOCUMENTS, TERMS = (3, 10, 30), (10, 50, 100)
_OWN_SHARE = 0.3  # of the expanded query, for the words that were asked
_SOFTENING = 2  # of likelihoods, which would give the first document nearly all the weight
_DISTINCTIVE_TERMS = 30


def mixed(queries: Iterable[tuple[float, Weights]]) -> dict[bytes, float]:
    """Each query counts by its share, however long it is."""
    weights: dict[bytes, float] = defaultdict(float)
    for share, query in queries:
        total = sum(query.values())
        for term, weight in query.items() if share else ():
            weights[term] += share * weight / total
    return weights


def shares_of(scores: np.ndarray, softening: float) -> np.ndarray:
    weights = np.exp((scores - scores.max(initial=-np.inf)) / softening)
    return np.asarray(weights / weights.sum())


def with_feedback(query: Weights, index: Index, rows: np.ndarray, shares: np.ndarray, most: int) -> Weights:
    if not len(rows):
        return mixed([(1, query)])
    documents = [index.terms_in(row) for row in rows]
    terms, numbers = np.unique(np.concatenate([terms for terms, _ in documents]), return_inverse=True)
    chances = [share * counts / max(1, counts.sum()) for share, (_, counts) in zip(shares, documents, strict=True)]
    model = np.bincount(numbers, np.concatenate(chances))
    kept = np.argsort(-model, kind="stable")[: min(most, np.count_nonzero(model))]
    added = dict(zip(terms[kept].tolist(), model[kept].tolist(), strict=True))
    return mixed([(_OWN_SHARE, query), (1 - _OWN_SHARE, added)])


class Feedback:
    """One first search, from which any number of expansions are made."""

    def __init__(self, space: SearchSpace, query: Weights, documents: int = max(DOCUMENTS)) -> None:
        self._index, self._query, scores = space.index, query, likelihood(space.index, query)
        self._rows = space.best(scores, documents)
        self._scores = scores[self._rows]

    def expanded(self, documents: int, terms: int) -> Weights:
        shares = shares_of(self._scores[:documents], _SOFTENING)
        return with_feedback(self._query, self._index, self._rows[:documents], shares, terms)


def expansion(asked: RankingQuery) -> Ranked:
    feedback = Feedback(asked.source or asked.space, asked.terms, asked.feedback_documents)
    query = feedback.expanded(asked.feedback_documents, asked.feedback_terms)
    return Ranked(likelihood(asked.space.index, query), query)


def distinctive_terms(index: Index, terms: Weights) -> Weights:
    """Those that set a whole text apart, as a query for more like it. One that no other text has would find nothing."""
    documents = index.frequencies(list(terms))[0]
    weights = np.log1p(list(terms.values())) * np.log1p(len(index) / documents.clip(min=1)) * (documents > 1)
    best = sorted(zip(weights.tolist(), terms, strict=True), reverse=True)[:_DISTINCTIVE_TERMS]
    return {term: weight / best[0][0] for weight, term in best if weight}
