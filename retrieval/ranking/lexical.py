"""Rankers that match the query's terms: query likelihood with Dirichlet smoothing, and BM25."""

import numpy as np

from retrieval.ranking.index import COUNTS, UNMATCHED, Index, Weights

PRIOR_LENGTHS = 2.5  # Dirichlet's mu, in mean lengths of a document, so that it suits both couplets and pages
K1, B = 1.5, 0.75


def mean_length(index: Index) -> float:
    return max(1.0, index.total_length / max(1, len(index)))


def log_likelihoods(index: Index, query: Weights) -> tuple[np.ndarray, np.ndarray]:
    """Of every document, less a constant; and which of them have none of the terms."""
    terms, mu = list(query), PRIOR_LENGTHS * mean_length(index)
    uses, weights = index.frequencies(terms)[1], np.array(list(query.values()))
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
    terms, slope = list(query), np.float32(K1 * B / mean_length(index))
    documents = index.frequencies(terms)[0]
    rarity = np.log1p((len(index) - documents + 0.5) / (documents + 0.5))
    weights = (np.array(list(query.values())) * rarity * (K1 + 1)).astype(np.float32)
    scores = np.zeros(len(index), np.float32)
    for term, part, rows, counts in index.postings(terms):
        saturation = counts + np.float32(K1 * (1 - B)) + slope * index.lengths[part].take(rows)
        np.add.at(scores[part], rows, weights[term] * counts / saturation)
    return np.where(scores == 0, UNMATCHED, scores)
