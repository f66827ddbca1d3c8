"""The pages that the model is least sure of, and those that it most believes in (Foley §3.3.2.4)."""

from collections.abc import Callable

import numpy as np

from active_learning.sampling.strategies.base import Mask, Pick, SamplingContext, Unavailable, best_row, rows_among


def most_uncertain(context: SamplingContext, free: Mask) -> Pick:
    return _best(context, free, lambda scores: -np.abs(scores - 0.5))


def most_certain(context: SamplingContext, free: Mask) -> Pick:
    return _best(context, free, lambda scores: scores)


def _best(context: SamplingContext, free: Mask, merit: Callable[[np.ndarray], np.ndarray]) -> Pick:
    scores = context.model_scores
    if scores is None:
        raise Unavailable("there is no model until both positive and other pages are labelled")
    unseen = ~np.isin(context.pages.book_ids, list(context.seen_books or ()))
    row = best_row(rows_among(unseen, free, "every book has been seen"), merit(scores), context.random)
    return Pick(row, model_version=context.model_version, score=float(scores[row]))
