"""Adapting a finder to a project's labels. Only the last layer changes, and a prior keeps the change small."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from poetry_model.finder.features import Lines
from poetry_model.finder.network import VERSE, Finder, best_runs, sigmoid

_PRIOR_PRECISION = 10.0  # on each weight's change, for standardised inputs
_LINE_WEIGHT = 0.2  # a page's label weighs 1; a line weighs less, since its neighbours say much the same
_MIN_SLOPE = 0.1

Calibration = tuple[float, float]  # slope and shift, from a page's best run to the logit of its score


@dataclass(frozen=True, eq=False)
class PageExample:
    """A page as the finder's last layer sees it, with the labels that people gave it."""

    inputs: np.ndarray  # a row for each line: its states, and then its features
    logits: np.ndarray
    positive: bool
    verse: np.ndarray | None = None  # for each line, where regions have been marked

    @classmethod
    def pages_of(cls, finder: Finder, lines: Lines) -> list["PageExample"]:
        """An example for each page. All are negative until the caller sets their labels."""
        states = finder.states(lines)
        page_starts = lines.starts[1:-1]
        inputs = np.split(np.hstack([states, lines.features]), page_starts)
        logits = np.split(finder.logits(lines.features, states)[:, VERSE], page_starts)
        return [cls(rows.copy(), its_logits, positive=False) for rows, its_logits in zip(inputs, logits, strict=True)]


@dataclass(frozen=True, eq=False)
class Correction:
    """A change to the last layer's weights for verse."""

    weights: np.ndarray
    bias: float

    def best_runs(self, pages: Sequence[PageExample]) -> np.ndarray:
        logits = np.concatenate([page.logits + page.inputs @ self.weights + self.bias for page in pages])
        return best_runs(logits, _page_of_each_line(pages), len(pages))[0]

    def applied_to(self, finder: Finder, calibration: Calibration) -> Finder:
        weights = {name: array.copy() for name, array in finder.weights.items()}
        width = len(weights["out"])
        weights["out"][:, VERSE] += self.weights[:width]
        weights["direct"][:, VERSE] += self.weights[width:]
        weights["out_bias"][VERSE] += self.bias
        weights["calibration"][:] = calibration
        return replace(finder, weights=weights)


def _page_of_each_line(pages: Iterable[PageExample]) -> NDArray[np.intp]:
    sizes = [len(page.logits) for page in pages]
    return np.repeat(np.arange(len(sizes)), sizes)


def fit_correction(pages: Sequence[PageExample], width: int) -> Correction:
    """Fit by logistic regression. A page's label is taken as the label of its best run of lines."""
    pages = [page for page in pages if len(page.logits)]
    if not pages:
        return Correction(np.zeros(width), 0)
    inputs = np.concatenate([page.inputs for page in pages])
    base = np.concatenate([page.logits for page in pages])
    centre = inputs.mean(axis=0)
    spread = inputs.std(axis=0) + 0.3
    inputs = np.column_stack([(inputs - centre) / spread, np.full(len(base), 3, np.float32)])
    page_of = _page_of_each_line(pages)
    positive = np.array([page.positive for page in pages])
    marked = np.array([page.verse is not None for page in pages])[page_of] * _LINE_WEIGHT
    verse = np.concatenate([np.zeros(len(page.logits)) if page.verse is None else page.verse for page in pages])

    def cost(change: np.ndarray) -> tuple[float, np.ndarray]:
        logits = base + inputs @ change.astype(np.float32)
        best, runs = best_runs(logits, page_of, len(pages))
        gradient = marked * (sigmoid(logits) - verse)
        np.add.at(gradient, runs, (sigmoid(best) - positive)[:, None] / runs.shape[1])
        loss = (
            _log_loss(best, positive).sum() + marked @ _log_loss(logits, verse) + _PRIOR_PRECISION * change @ change / 2
        )
        return loss, gradient.astype(np.float32) @ inputs + _PRIOR_PRECISION * change

    change = minimize(cost, np.zeros(width + 1), jac=True, method="L-BFGS-B", options={"maxiter": 40}).x
    weights = change[:-1] / spread
    return Correction(weights, 3 * change[-1] - centre @ weights)


def fit_calibration(best: np.ndarray, positive: np.ndarray) -> Calibration:
    """Platt scaling, on pages that the correction was not fitted on. With few pages it changes little."""

    def cost(line: np.ndarray) -> float:
        return float(_log_loss(line[0] * best + line[1], positive).sum() + 4 * (line[0] - 1) ** 2 + line[1] ** 2)

    slope, shift = minimize(cost, [1.0, 0.0], bounds=[(_MIN_SLOPE, None), (None, None)]).x
    return float(slope), float(shift)


def _log_loss(logits: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return np.asarray(np.logaddexp(0, logits) - logits * truth)


def adapt(finder: Finder, pages: Sequence[PageExample], folds: Sequence[np.ndarray]) -> tuple[Finder, np.ndarray]:
    """Return the adapted finder, and each page's score by a finder that was adapted without the page's fold."""
    width = pages[0].inputs.shape[1]
    positive = np.array([page.positive for page in pages])
    others = [np.setdiff1d(np.arange(len(pages)), fold) for fold in folds]
    best, scores = np.zeros((2, len(pages)))
    for fold, rest in zip(folds, others, strict=True):
        best[fold] = fit_correction([pages[row] for row in rest], width).best_runs([pages[row] for row in fold])
    has_lines = np.array([len(page.logits) > 0 for page in pages])
    for fold, rest in zip(folds, others, strict=True):
        rows = rest[has_lines[rest]]
        slope, shift = fit_calibration(best[rows], positive[rows])
        scores[fold] = sigmoid(slope * best[fold] + shift) * has_lines[fold]
    calibration = fit_calibration(best[has_lines], positive[has_lines])
    return fit_correction(pages, width).applied_to(finder, calibration), scores
