"""Foley's metadata matching and page matching (§3.3.2.2): any page that matches, with equal chance."""

import numpy as np

from active_learning.profiles.terms import term_ids
from active_learning.sampling.strategies.base import Mask, Pick, SamplingContext, rows_among


def from_matching_book(context: SamplingContext, free: Mask) -> Pick:
    matches = np.isin(context.pages.book_ids, list(context.matching_books))
    return _any_of(rows_among(matches, free, "no book's metadata has the terms"), context)


def from_matching_page(context: SamplingContext, free: Mask) -> Pick:
    pages = context.pages
    matches = np.zeros(len(pages), dtype=bool)
    matches[pages.term_rows[np.isin(pages.terms, term_ids(context.terms))]] = True
    return _any_of(rows_among(matches, free, "no page has the terms"), context)


def _any_of(rows: np.ndarray, context: SamplingContext) -> Pick:
    return Pick(int(context.random.choice(rows)), query=" ".join(context.terms), probability=1 / len(rows))
