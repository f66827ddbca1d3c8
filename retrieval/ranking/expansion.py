"""Relevance-model expansion (Foley §5.2.1): the words of the best documents join the query."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from retrieval.ranking.base import Ranked, RankingQuery, SearchSpace
from retrieval.ranking.index import Index, Weights
from retrieval.ranking.lexical import likelihood

DOCUMENTS = (3, 10, 30)
TERMS = (10, 50, 100)
_OWN_SHARE = 0.3  # the original words' share of the expanded query
_TEMPERATURE = 2  # without it, the first document would get nearly all the weight
_DISTINCTIVE_TERMS = 30


def mixed(queries: Iterable[tuple[float, Weights]]) -> dict[bytes, float]:
    """Combine queries. Each counts by its share, however many terms it has."""
    weights: dict[bytes, float] = defaultdict(float)
    for share, query in queries:
        if not share:
            continue
        total = sum(query.values())
        for term, weight in query.items():
            weights[term] += share * weight / total
    return weights


def softmax(scores: np.ndarray, temperature: float) -> np.ndarray:
    weights = np.exp((scores - scores.max(initial=-np.inf)) / temperature)
    return np.asarray(weights / weights.sum())


def with_feedback(query: Weights, index: Index, rows: np.ndarray, shares: np.ndarray, most: int) -> Weights:
    """Add to the query the `most` likeliest terms of those rows, each row counting by its share."""
    if not len(rows):
        return mixed([(1, query)])
    documents = [index.terms_in(row) for row in rows]
    terms, numbers = np.unique(np.concatenate([terms for terms, _ in documents]), return_inverse=True)
    probabilities = [
        share * counts / max(1, counts.sum()) for share, (_, counts) in zip(shares, documents, strict=True)
    ]
    model = np.bincount(numbers, np.concatenate(probabilities))
    kept = np.argsort(-model, kind="stable")[: min(most, np.count_nonzero(model))]
    added = dict(zip(terms[kept].tolist(), model[kept].tolist(), strict=True))
    return mixed([(_OWN_SHARE, query), (1 - _OWN_SHARE, added)])


class Feedback:
    """The results of a first search, from which any number of expansions can be made."""

    def __init__(self, space: SearchSpace, query: Weights, documents: int = max(DOCUMENTS)) -> None:
        self._index = space.index
        self._query = query
        scores = likelihood(space.index, query)
        self._rows = space.best(scores, documents)
        self._scores = scores[self._rows]

    def expanded(self, documents: int, terms: int) -> Weights:
        shares = softmax(self._scores[:documents], _TEMPERATURE)
        return with_feedback(self._query, self._index, self._rows[:documents], shares, terms)


def expansion(query: RankingQuery) -> Ranked:
    feedback = Feedback(query.source or query.space, query.terms, query.feedback_documents)
    terms = feedback.expanded(query.feedback_documents, query.feedback_terms)
    return Ranked(likelihood(query.space.index, terms), terms)


def distinctive_terms(index: Index, terms: Weights) -> Weights:
    """A text's best terms by tf-idf, as a query for similar texts. Terms that no other text has are left out."""
    documents, _ = index.frequencies(list(terms))
    tf_idf = np.log1p(list(terms.values())) * np.log1p(len(index) / documents.clip(min=1))
    weights = np.where(documents > 1, tf_idf, 0)
    best = sorted(zip(weights.tolist(), terms, strict=True), reverse=True)[:_DISTINCTIVE_TERMS]
    return {term: weight / best[0][0] for weight, term in best if weight}
