"""The finder, as one of the models compared."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from poetry_model.finder.adapting import PageExample, adapt
from poetry_model.finder.augmenting import KnownTexts
from poetry_model.finder.examples import Example, describe_examples
from poetry_model.finder.network import starter
from poetry_model.finder.training import fit_finder
from poetry_model.folds import folds_by_book
from poetry_model.training import Scorer


def trained_anew(
    tested: Sequence[Example], pages: Sequence[Example], texts: KnownTexts, rounds: int, seed: int
) -> Scorer:
    """A new finder for each fold, trained on the lines of its training books and of books that are never tested."""

    def scores(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        tested_books = {page.book for page in tested} - {tested[row].book for row in train}
        finder = fit_finder([page for page in pages if page.book not in tested_books], texts, rounds, seed)
        return finder.predict(describe_examples([tested[row] for row in test])).scores

    return scores


def adapted(tested: Sequence[Example], positive: np.ndarray) -> Scorer:
    """The starter, corrected by page labels as in a project."""
    pages = PageExample.pages_of(starter(), describe_examples(tested))
    pages = [replace(page, positive=bool(label)) for page, label in zip(pages, positive, strict=True)]

    def scores(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        finder, _ = adapt(starter(), [pages[row] for row in train], folds_by_book([tested[row].book for row in train]))
        return finder.predict(describe_examples([tested[row] for row in test])).scores

    return scores
