"""The two kinds of model that a project can train: a corrected finder for poetry, and a forest for anything else."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from active_learning.profiles.cache import book_profile
from jobs.progress import ProgressCallback
from poems.lines import book_lines
from poetry_model.features import FEATURE_NAMES
from poetry_model.finder.adapting import PageExample, adapt, fit_correction
from poetry_model.finder.features import describe_lines
from poetry_model.finder.network import sigmoid, starter
from poetry_model.folds import folds_by_book
from poetry_model.training import fit_forest, forest_scores


@dataclass(frozen=True)
class Lesson:
    page_id: int
    book_id: int
    work: str  # its book's identifier, which copies share
    positive: bool
    verse_lines: list[int] | None = None


@dataclass
class Learned:
    content: Callable[[dict[str, Any]], bytes]  # its file, given its card
    fair_scores: np.ndarray | None = None  # of the pages that it learned from, if it has its own


class Learner(Protocol):
    def __init__(self, lessons: Sequence[Lesson], seed: int, on_progress: ProgressCallback) -> None: ...

    def scores(self, train: np.ndarray, test: np.ndarray) -> np.ndarray: ...

    def learn(self) -> Learned: ...


def _by_book(lessons: Sequence[Lesson]) -> dict[int, dict[int, Lesson]]:
    books: dict[int, dict[int, Lesson]] = defaultdict(dict)
    for lesson in lessons:
        books[lesson.book_id][lesson.page_id] = lesson
    return books


class ForestLearner:
    def __init__(self, lessons: Sequence[Lesson], seed: int, on_progress: ProgressCallback) -> None:
        rows: dict[int, np.ndarray] = {}
        books = _by_book(lessons)
        for done, (book, wanted) in enumerate(books.items()):
            on_progress(done / len(books), "Reading the books")
            profile = book_profile(book)
            pairs = zip(profile.page_ids.tolist(), profile.features, strict=True)
            rows |= {page: row.copy() for page, row in pairs if page in wanted}  # a view would keep its whole book
        self._features = np.array([rows[lesson.page_id] for lesson in lessons])
        self._positive, self._seed = np.array([lesson.positive for lesson in lessons]), seed

    def scores(self, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        return forest_scores(self._features, self._positive, self._seed)(train, test)

    def learn(self) -> Learned:
        forest = fit_forest(self._features, self._positive, self._seed)
        return Learned(lambda card: forest.to_bytes({"features": FEATURE_NAMES} | card))


class FinderLearner:
    def __init__(self, lessons: Sequence[Lesson], seed: int, on_progress: ProgressCallback) -> None:
        taught, books = {}, _by_book(lessons)
        for done, (book, wanted) in enumerate(books.items()):
            on_progress(done / len(books), "Reading the books")
            pages = book_lines(book, only_near=wanted)
            lines = describe_lines(list(pages.values()))
            numbers = np.split(lines.numbers, lines.starts[1:-1])
            for page_id, page, own in zip(pages, PageExample.pages_of(starter(), lines), numbers, strict=True):
                if lesson := wanted.get(page_id):
                    verse = None if lesson.verse_lines is None else np.isin(own, lesson.verse_lines)
                    taught[page_id] = replace(page, positive=lesson.positive, verse=verse)
        self._pages = [taught[lesson.page_id] for lesson in lessons]
        self._books = [lesson.work for lesson in lessons]

    def scores(self, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        correction = fit_correction([self._pages[row] for row in train], self._pages[0].inputs.shape[1])
        return sigmoid(correction.best_runs([self._pages[row] for row in test]))

    def learn(self) -> Learned:
        finder, scores = adapt(starter(), self._pages, folds_by_book(self._books))
        return Learned(lambda card: replace(finder, card=card | {"starter": finder.card}).to_bytes(), scores)
