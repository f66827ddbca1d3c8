"""Ranking by sentence embeddings, alone and fused with expansion."""

import numpy as np

from retrieval.ranking.base import Ranked, RankingQuery
from retrieval.ranking.expansion import shares_of, with_feedback
from retrieval.ranking.index import UNMATCHED, Index, Weights, best_rows
from retrieval.ranking.lexical import likelihood

_HEAD = 100  # documents, whose scores set the scale
_SOFTENING = 0.7
_NEIGHBOURS, _NEIGHBOURS_SHARE = 5, 0.45


def embeddings(asked: RankingQuery) -> Ranked:
    assert asked.encoder
    return Ranked(_closeness(asked.space.index, asked.encoder.encode(asked.text)), asked.terms)


def fusion(asked: RankingQuery) -> Ranked:
    """Words and meaning choose the feedback together, and both search again with it. Then like poems draw level."""
    assert asked.encoder
    index, vector = asked.space.index, asked.encoder.encode(asked.text)
    first = _fused(index, asked.terms, vector)
    rows = asked.space.best(first, asked.feedback_documents)
    shares = shares_of(first[rows], _SOFTENING)
    query = with_feedback(asked.terms, index, rows, shares, asked.feedback_terms)
    scores = _fused(index, query, vector + _of_length_one(shares @ index.vectors_of(rows, len(vector))))
    if len(head := asked.space.best(scores, _HEAD)) > 2 * _NEIGHBOURS:
        scores[head] = _drawn_to_neighbours(scores[head], _of_length_one(index.vectors_of(head, len(vector))))
    return Ranked(scores, query)


def _of_length_one(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9), np.float32)


def _closeness(index: Index, vector: np.ndarray) -> np.ndarray:
    products = index.project(vector)
    return np.where((products == 0) | (index.lengths == 0), UNMATCHED, products)


def _on_one_scale(scores: np.ndarray) -> np.ndarray:
    """0 for the last of the head, and 1 for its mean, however large the collection is. The rest lie down to -1."""
    head = scores[best_rows(scores, _HEAD)]
    last, unit = (head[-1], (head - head[-1]).mean() or 1) if len(head) else (0, 1)
    scaled = (scores - last) / unit
    return np.asarray(np.where(scaled < 0, np.tanh(scaled), scaled), np.float32)


def _fused(index: Index, terms: Weights, vector: np.ndarray) -> np.ndarray:
    """A document that is yet to be encoded goes by its words alone."""
    by_words, by_meaning = likelihood(index, terms), _closeness(index, vector)
    words, unencoded = _on_one_scale(by_words), by_meaning == UNMATCHED
    scores = (words + np.where(unencoded, words, _on_one_scale(by_meaning))) / 2
    return np.where(unencoded & (by_words == UNMATCHED), UNMATCHED, scores)


def _drawn_to_neighbours(scores: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    likeness = (vectors @ vectors.T).clip(min=0)
    np.fill_diagonal(likeness, 0)
    nearest = np.argsort(-likeness, axis=1)[:, :_NEIGHBOURS]
    weights = np.take_along_axis(likeness, nearest, axis=1)
    pull = (weights * (scores[nearest] - scores[:, None])).sum(axis=1) / weights.sum(axis=1).clip(min=1e-9)
    return np.asarray(scores + _NEIGHBOURS_SHARE * pull)
