"""Emotion and category vectors (Foley §5.2.3 and §5.2.4), with feedback from the best documents by likelihood."""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy import sparse

from formats.search_terms import terms_of
from retrieval.ranking.base import Ranked, RankingQuery, TermTable
from retrieval.ranking.index import UNMATCHED
from retrieval.ranking.lexical import likelihood, mean_length
from retrieval.ranking.segments import TERM, Segment

_CATEGORY_SHARE = 0.9  # the thesis's best lambda


def lexicon_table(entries: Iterable[tuple[str, str, float]]) -> TermTable:
    """From words, emotions and weights. A stem takes its strongest word's weight; phrases are passed over."""
    cells: dict[tuple[bytes, str], float] = {}
    for word, name, weight in entries:
        if weight > 0 and len(word.split()) == 1 and len(terms := list(terms_of(word))) == 1:
            cells[terms[0], name] = max(weight, cells.get((terms[0], name), 0))
    stems, rows = np.unique(np.array([term for term, _ in cells], TERM), return_inverse=True)
    names, columns = np.unique(np.array([name for _, name in cells], str), return_inverse=True)
    weights = sparse.csr_array((list(cells.values()), (rows, columns)), (len(stems), len(names)))
    return TermTable(names.tolist(), stems, weights)


def category_table(poems: Segment, categories: Mapping[str, list[int]]) -> TermTable:
    """A language model for each category, from the rows that have it."""
    counts = poems.counts().astype(np.float32)
    uses = (counts[rows].sum(axis=0) for rows in categories.values())
    models = sparse.vstack([sparse.csr_array(each[None] / max(1, each.sum())) for each in uses])
    return TermTable(list(categories), poems.terms, models.T.tocsr())


def emotions(asked: RankingQuery) -> Ranked:
    assert asked.table
    return _by_vectors(asked, asked.table.terms, asked.table.weights)


def categories(asked: RankingQuery) -> Ranked:
    """A word's weight is its log odds against the collection, less what they are for a word that the category lacks."""
    assert asked.table
    index, odds = asked.space.index, asked.table.weights.copy()
    background = index.frequencies(asked.table.terms.tolist())[1].clip(min=1) / max(1, index.total_length)
    ratios = odds.data / np.repeat(background, np.diff(odds.indptr))
    odds.data = np.log1p(ratios * _CATEGORY_SHARE / (1 - _CATEGORY_SHARE))
    return _by_vectors(asked, asked.table.terms, odds)


def _by_vectors(asked: RankingQuery, terms: np.ndarray, weights: sparse.csr_array) -> Ranked:
    """Vectors are measured from the collection's own, or the commonest emotion would win every search.

    A document's is linear in its words, so none is stored: the query's becomes a weight for each word.
    """
    index = asked.space.index
    rows = asked.space.best(likelihood(index, asked.terms), asked.feedback_documents)
    if not len(rows):
        return Ranked(np.full(len(index), UNMATCHED), asked.terms)
    usual, found = index.frequencies(terms.tolist())[1] / index.total_length, np.zeros(len(terms))
    for own, counts in map(index.terms_in, rows):
        _, here, there = np.intersect1d(terms, own, assume_unique=True, return_indices=True)
        found[here] += counts[there] / counts.sum() / len(rows)
    by_term = weights @ ((found - usual) @ weights)
    above_usual = index.weigh(terms, by_term) - np.float32(usual @ by_term) * index.lengths
    scores = above_usual / (index.lengths + np.float32(mean_length(index)))  # so that one word cannot make a poem first
    return Ranked(np.where(index.lengths > 0, scores, UNMATCHED), asked.terms)
