"""Precision, recall and F1 of several runs on the same pages, with intervals that are paired."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from measures.intervals import Estimate, Units, estimate, unit_numbers, with_resamples
from measures.matches import Matches
from measures.scoring import FEWEST_DOCUMENTS

Key = TypeVar("Key", bound=Hashable)


@dataclass
class RunFigures:
    gold: int
    predicted: int
    correct: int
    precision: Estimate
    recall: Estimate
    f1: Estimate
    behind: Estimate | None  # how much lower its F1 is than the highest; null for the run that has the highest


class SideBySide:
    """It resamples books. With too few it resamples pages, and the intervals then describe only those books."""

    def __init__(self, book_of_each_page: Sequence[Hashable]) -> None:
        self.books = len(set(book_of_each_page))
        pages = len(book_of_each_page)
        if self.books >= FEWEST_DOCUMENTS:
            self.units = Units("book", self.books, FEWEST_DOCUMENTS)
            self._row_of_page = unit_numbers(book_of_each_page)
        else:
            self.units = Units("page", pages, FEWEST_DOCUMENTS)
            self._row_of_page = unit_numbers(range(pages))

    def figures(self, runs: Mapping[Key, Sequence[Matches]]) -> dict[Key, RunFigures]:
        """Each run has its counts for every page, in order."""
        if not runs:
            return {}
        totals = dict(zip(runs, self._resampled(list(runs.values())), strict=True))
        f1s = {key: _share(2 * correct, gold + predicted) for key, (gold, predicted, correct) in totals.items()}
        best = max(f1s, key=lambda key: np.nan_to_num(f1s[key][0], nan=-1))
        nothing = "there is nothing to find, and it found nothing"
        return {
            key: RunFigures(
                gold=int(gold[0]),
                predicted=int(predicted[0]),
                correct=int(correct[0]),
                precision=estimate(_share(correct, predicted), self.units, "it found nothing", least=0),
                recall=estimate(_share(correct, gold), self.units, "there is nothing to find", least=0),
                f1=estimate(f1s[key], self.units, nothing, least=0),
                behind=None if key == best else estimate(f1s[best] - f1s[key], self.units, nothing),
            )
            for key, (gold, predicted, correct) in totals.items()
        }

    def _resampled(self, runs: Sequence[Sequence[Matches]]) -> np.ndarray:
        """By run, then gold, predicted and correct, then resample. All runs get the same resamples."""
        counts = np.array([[(page.gold, page.predicted, page.correct) for page in run] for run in runs])
        by_unit = np.zeros((max(self._row_of_page) + 1, len(runs), 3))
        np.add.at(by_unit, self._row_of_page, counts.swapaxes(0, 1))
        totals = with_resamples(by_unit.reshape(len(by_unit), -1), self.units)
        return totals.T.reshape(len(runs), 3, -1)


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.where(whole > 0, part / whole.clip(1), np.nan)
