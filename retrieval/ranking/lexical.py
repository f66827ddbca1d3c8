"""Rankers that match the query's terms: query likelihood with Dirichlet smoothing, and BM25."""

import numpy as np

from retrieval.ranking.base import Ranked, RankingQuery
from retrieval.ranking.index import COUNTS, UNMATCHED, Index, Weights

PRIOR_LENGTHS = 2.5  # Dirichlet's mu, in mean lengths of a document, so that it suits both couplets and pages
K1 = 1.5
B = 0.75


def mean_length(index: Index) -> float:
    return max(1.0, index.total_length / max(1, len(index)))


def log_likelihoods(index: Index, query: Weights) -> tuple[np.ndarray, np.ndarray]:
    """Every document's log likelihood, up to a constant, and a mask of those that have none of the terms."""
    terms = list(query)
    mu = PRIOR_LENGTHS * mean_length(index)
    _, uses = index.frequencies(terms)
    weights = np.array(list(query.values()))
    background = mu * uses.clip(min=1) / max(1.0, index.total_length)
    gains = (weights[:, None] * np.log1p(COUNTS / background[:, None])).astype(np.float32)
    scores = np.zeros(len(index), np.float32)
    for term, part, rows, counts in index.postings(terms):
        np.add.at(scores[part], rows, gains[term].take(counts))
    unmatched = scores == 0
    scores -= np.float32(weights[uses > 0].sum()) * np.log(1 + index.lengths / np.float32(mu))
    return scores, unmatched


def likelihood(index: Index, query: Weights) -> np.ndarray:
    scores, unmatched = log_likelihoods(index, query)
    return np.where(unmatched, UNMATCHED, scores)


def bm25(index: Index, query: Weights) -> np.ndarray:
    terms = list(query)
    slope = np.float32(K1 * B / mean_length(index))
    documents, _ = index.frequencies(terms)
    rarity = np.log1p((len(index) - documents + 0.5) / (documents + 0.5))
    weights = (np.array(list(query.values())) * rarity * (K1 + 1)).astype(np.float32)
    scores = np.zeros(len(index), np.float32)
    for term, part, rows, counts in index.postings(terms):
        saturation = counts + np.float32(K1 * (1 - B)) + slope * index.lengths[part].take(rows)
        np.add.at(scores[part], rows, weights[term] * counts / saturation)
    return np.where(scores == 0, UNMATCHED, scores)


def rank_by_likelihood(query: RankingQuery) -> Ranked:
    return Ranked(likelihood(query.space.index, query.terms), query.terms)


def rank_by_bm25(query: RankingQuery) -> Ranked:
    return Ranked(bm25(query.space.index, query.terms), query.terms)
