"""Emotion and category vectors (Foley §5.2.3 and §5.2.4), with feedback from the best documents by likelihood."""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy import sparse

from formats.languages import ENGLISH
from formats.search_terms import terms_of
from retrieval.ranking.base import Ranked, RankingQuery, TermTable
from retrieval.ranking.index import UNMATCHED
from retrieval.ranking.lexical import likelihood, mean_length
from retrieval.ranking.segments import TERM, Segment

_CATEGORY_SHARE = 0.9  # the thesis's best lambda


def lexicon_table(entries: Iterable[tuple[str, str, float]], language: str = ENGLISH) -> TermTable:
    """From words, emotions and weights. A stem takes its strongest word's weight; phrases are passed over."""
    cells: dict[tuple[bytes, str], float] = {}
    for word, name, weight in entries:
        terms = list(terms_of(word, language))
        if weight > 0 and len(word.split()) == 1 and len(terms) == 1:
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


def emotions(query: RankingQuery) -> Ranked:
    assert query.table
    return _by_vectors(query, query.table.terms, query.table.weights)


def categories(query: RankingQuery) -> Ranked:
    """A word's weight is its log odds against the collection, less what they are for a word that the category lacks."""
    assert query.table
    index = query.space.index
    odds = query.table.weights.copy()
    _, uses = index.frequencies(query.table.terms.tolist())
    background = uses.clip(min=1) / max(1, index.total_length)
    ratios = odds.data / np.repeat(background, np.diff(odds.indptr))
    odds.data = np.log1p(ratios * _CATEGORY_SHARE / (1 - _CATEGORY_SHARE))
    return _by_vectors(query, query.table.terms, odds)


def _by_vectors(query: RankingQuery, terms: np.ndarray, weights: sparse.csr_array) -> Ranked:
    """Score documents by their vectors, less the collection's mean, or the commonest emotion would win every search.

    A document's vector is linear in its words, so none is stored: the query's vector becomes a weight for each word.
    """
    index = query.space.index
    rows = query.space.best(likelihood(index, query.terms), query.feedback_documents)
    if not len(rows):
        return Ranked(np.full(len(index), UNMATCHED), query.terms)
    _, uses = index.frequencies(terms.tolist())
    usual = uses / index.total_length
    found = np.zeros(len(terms))
    for own, counts in map(index.terms_in, rows):
        _, in_table, in_document = np.intersect1d(terms, own, assume_unique=True, return_indices=True)
        found[in_table] += counts[in_document] / counts.sum() / len(rows)
    by_term = weights @ ((found - usual) @ weights)
    above_usual = index.weigh(terms, by_term) - np.float32(usual @ by_term) * index.lengths
    scores = above_usual / (index.lengths + np.float32(mean_length(index)))  # so that one word cannot make a poem first
    return Ranked(np.where(index.lengths > 0, scores, UNMATCHED), query.terms)
