"""The two kinds of model that a project can train: a corrected finder for poetry, and a forest for anything else."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from active_learning.classifier.examples import TrainingExample
from active_learning.profiles.cache import book_profile
from jobs.progress import ProgressCallback
from poems.lines import book_lines
from poetry_model.features import FEATURE_NAMES
from poetry_model.finder.adapting import PageExample, adapt, fit_correction
from poetry_model.finder.features import describe_lines
from poetry_model.finder.network import sigmoid, starter
from poetry_model.folds import folds_by_book
from poetry_model.training import fit_forest, forest_scores


@dataclass
class TrainedModel:
    content: Callable[[dict[str, Any]], bytes]  # makes the model's file, given its model card
    fair_scores: np.ndarray | None = None  # cross-validated scores of its pages, if training gives them


class Trainer(Protocol):
    def __init__(self, examples: Sequence[TrainingExample], seed: int, on_progress: ProgressCallback) -> None: ...

    def scores(self, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        """Train on the examples at the `train` indexes, and score those at `test`."""

    def learn(self) -> TrainedModel:
        """Train on all the examples."""


def _by_book(examples: Sequence[TrainingExample]) -> dict[int, dict[int, TrainingExample]]:
    books: dict[int, dict[int, TrainingExample]] = defaultdict(dict)
    for example in examples:
        books[example.book_id][example.page_id] = example
    return books


class ForestTrainer:
    def __init__(self, examples: Sequence[TrainingExample], seed: int, on_progress: ProgressCallback) -> None:
        rows: dict[int, np.ndarray] = {}
        books = _by_book(examples)
        for done, (book, wanted) in enumerate(books.items()):
            on_progress(done / len(books), "Reading the books")
            profile = book_profile(book)
            pairs = zip(profile.page_ids.tolist(), profile.features, strict=True)
            # Rows are copied, since a view would keep its whole book in memory.
            rows |= {page: row.copy() for page, row in pairs if page in wanted}
        self._features = np.array([rows[example.page_id] for example in examples])
        self._positive = np.array([example.positive for example in examples])
        self._seed = seed

    def scores(self, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        return forest_scores(self._features, self._positive, self._seed)(train, test)

    def learn(self) -> TrainedModel:
        forest = fit_forest(self._features, self._positive, self._seed)
        return TrainedModel(lambda card: forest.to_bytes({"features": FEATURE_NAMES} | card))


class FinderTrainer:
    def __init__(self, examples: Sequence[TrainingExample], seed: int, on_progress: ProgressCallback) -> None:
        prepared = {}
        books = _by_book(examples)
        for done, (book, wanted) in enumerate(books.items()):
            on_progress(done / len(books), "Reading the books")
            pages = book_lines(book, only_near=wanted)
            lines = describe_lines(list(pages.values()))
            numbers = np.split(lines.numbers, lines.starts[1:-1])
            for page_id, page, line_numbers in zip(pages, PageExample.pages_of(starter(), lines), numbers, strict=True):
                if example := wanted.get(page_id):
                    verse = None if example.verse_lines is None else np.isin(line_numbers, example.verse_lines)
                    prepared[page_id] = replace(page, positive=example.positive, verse=verse)
        self._pages = [prepared[example.page_id] for example in examples]
        self._books = [example.book_name for example in examples]

    def scores(self, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        correction = fit_correction([self._pages[row] for row in train], self._pages[0].inputs.shape[1])
        return sigmoid(correction.best_runs([self._pages[row] for row in test]))

    def learn(self) -> TrainedModel:
        finder, scores = adapt(starter(), self._pages, folds_by_book(self._books))
        return TrainedModel(lambda card: replace(finder, card=card | {"starter": finder.card}).to_bytes(), scores)
