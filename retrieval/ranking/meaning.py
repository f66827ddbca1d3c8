"""Ranking by sentence embeddings, alone and fused with expansion."""

import numpy as np

from retrieval.ranking.base import Ranked, RankingQuery
from retrieval.ranking.expansion import softmax, with_feedback
from retrieval.ranking.index import UNMATCHED, Index, Weights, best_rows
from retrieval.ranking.lexical import likelihood

_TOP = 100  # this many of the best documents set the scale of the scores
_TEMPERATURE = 0.7
_NEIGHBOURS = 5
_NEIGHBOURS_SHARE = 0.45


def embeddings(query: RankingQuery) -> Ranked:
    assert query.encoder
    return Ranked(_similarity(query.space.index, query.encoder.encode(query.text)), query.terms)


def fusion(query: RankingQuery) -> Ranked:
    """Rank by words and meaning together, expand both with the best results, rank again, and smooth the top scores."""
    assert query.encoder
    index = query.space.index
    vector = query.encoder.encode(query.text)
    first_scores = _fused(index, query.terms, vector)
    rows = query.space.best(first_scores, query.feedback_documents)
    shares = softmax(first_scores[rows], _TEMPERATURE)
    terms = with_feedback(query.terms, index, rows, shares, query.feedback_terms)
    feedback_vector = _normalised(shares @ index.vectors_of(rows, len(vector)))
    scores = _fused(index, terms, vector + feedback_vector)
    top = query.space.best(scores, _TOP)
    if len(top) > 2 * _NEIGHBOURS:
        scores[top] = _smoothed(scores[top], _normalised(index.vectors_of(top, len(vector))))
    return Ranked(scores, terms)


def _normalised(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9), np.float32)


def _similarity(index: Index, vector: np.ndarray) -> np.ndarray:
    products = index.project(vector)
    return np.where((products == 0) | (index.lengths == 0), UNMATCHED, products)


def _on_one_scale(scores: np.ndarray) -> np.ndarray:
    """Rescale so that the last of the top scores is 0 and their mean is 1. Lower scores are squeezed above -1."""
    top = scores[best_rows(scores, _TOP)]
    last = top[-1] if len(top) else 0
    unit = ((top - last).mean() or 1) if len(top) else 1
    scaled = (scores - last) / unit
    return np.asarray(np.where(scaled < 0, np.tanh(scaled), scaled), np.float32)


def _fused(index: Index, terms: Weights, vector: np.ndarray) -> np.ndarray:
    """The mean of the scores by words and by meaning. A document that is not encoded yet is scored by words alone."""
    by_words = likelihood(index, terms)
    by_meaning = _similarity(index, vector)
    words = _on_one_scale(by_words)
    unencoded = by_meaning == UNMATCHED
    scores = (words + np.where(unencoded, words, _on_one_scale(by_meaning))) / 2
    return np.where(unencoded & (by_words == UNMATCHED), UNMATCHED, scores)


def _smoothed(scores: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Move each score towards those of the most similar documents, since similar poems suit the same queries."""
    similarity = (vectors @ vectors.T).clip(min=0)
    np.fill_diagonal(similarity, 0)
    nearest = np.argsort(-similarity, axis=1)[:, :_NEIGHBOURS]
    weights = np.take_along_axis(similarity, nearest, axis=1)
    pull = (weights * (scores[nearest] - scores[:, None])).sum(axis=1) / weights.sum(axis=1).clip(min=1e-9)
    return np.asarray(scores + _NEIGHBOURS_SHARE * pull)
