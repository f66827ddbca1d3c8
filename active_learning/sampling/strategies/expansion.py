"""Foley's query expansion (§3.3.2.2): a query sampled from the relevance model of the positive pages."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np

from active_learning.profiles.terms import count_terms, term_ids
from active_learning.sampling.strategies.base import Mask, Pick, SamplingContext, Unavailable, best_row, rows_among
from formats.languages import ENGLISH
from formats.stemming import stop_words

QUERY_LENGTHS = (5, 10, 100)
_DIRICHLET_PRIOR = 1500
_SHORTEST_TERM = 3  # shorter ones are mostly OCR noise


def relevance_model(positives: Iterable[tuple[str, str]], english_stop_words: Collection[str]) -> dict[str, float]:
    """Each term's share of a page, summed over the pages (Lavrenko and Croft, with pages weighted alike).

    `positives` are the pages' texts, each with its language.
    """
    stopped = {ENGLISH: count_terms(" ".join(english_stop_words))}
    model: dict[str, float] = defaultdict(float)
    for text, language in positives:
        if language not in stopped:
            stopped[language] = count_terms(" ".join(stop_words(language)), language)
        counts = count_terms(text, language)
        length = counts.total()
        for term, count in counts.items():
            if len(term) >= _SHORTEST_TERM and term not in stopped[language]:
                model[term] += count / length
    return model


def most_like_the_positives(context: SamplingContext, free: Mask) -> Pick:
    if not context.relevance_model:
        raise Unavailable("no positive page has been labelled yet")
    pages = context.pages
    random = context.random
    terms = list(context.relevance_model)
    weights = np.array(list(context.relevance_model.values()))
    length = min(int(random.choice(QUERY_LENGTHS)), len(terms))
    query = [terms[index] for index in random.choice(len(terms), length, replace=False, p=weights / weights.sum())]

    # Query likelihood with Dirichlet smoothing, less the part that is the same for every page.
    hits = np.flatnonzero(np.isin(pages.terms, term_ids(query)))
    present, which = np.unique(pages.terms[hits], return_inverse=True)
    background = np.bincount(which, pages.counts[hits]) / max(1, pages.lengths.sum())
    gains = np.log1p(pages.counts[hits] / (_DIRICHLET_PRIOR * background[which]))
    evidence = np.bincount(pages.term_rows[hits], gains, len(pages))
    scores = evidence - len(present) * np.log1p(pages.lengths / _DIRICHLET_PRIOR)

    row = best_row(rows_among(evidence > 0, free, "no page has the expanded terms"), scores, random)
    return Pick(row, query=" ".join(query), score=float(scores[row]))
