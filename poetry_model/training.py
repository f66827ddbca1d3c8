"""Fitting the forest, and measuring a model on books that it has not seen."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold

from poetry_model.folds import FOLDS
from poetry_model.forest import Forest

TREES = 100
_CURVE_SHARES = (0.125, 0.25, 0.5, 0.75, 1.0)
_FEWEST_FOR_A_POINT = 6

Scorer = Callable[[np.ndarray, np.ndarray], np.ndarray]  # given rows to train on and rows to test, it scores the latter


@dataclass(frozen=True)
class CurvePoint:
    pages: int  # how many it was trained on, averaged over the folds
    auc: float
    f1: float


def fit_trees(features: NDArray[np.float32], positive: NDArray[np.bool_], seed: int) -> ExtraTreesClassifier:
    if positive.all() or not positive.any():
        raise ValueError("training needs both positive and negative pages")
    return ExtraTreesClassifier(TREES, random_state=seed).fit(features, positive)


def fit_forest(features: NDArray[np.float32], positive: NDArray[np.bool_], seed: int = 0) -> Forest:
    trees = [estimator.tree_ for estimator in fit_trees(features, positive, seed).estimators_]
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]], dtype=np.int32)

    def joined(name: str) -> np.ndarray:
        return np.concatenate([getattr(tree, name) for tree in trees])

    def children(name: str) -> NDArray[np.int32]:
        return np.where(joined(name) < 0, -1, joined(name) + np.repeat(roots, sizes)).astype(np.int32)

    votes = joined("value")[:, 0]
    return Forest(
        roots=roots,
        left=children("children_left"),
        right=children("children_right"),
        feature=joined("feature").astype(np.int32),
        threshold=joined("threshold"),
        positive_share=votes[:, 1] / votes.sum(axis=1),
    )


def forest_scores(features: NDArray[np.float32], positive: NDArray[np.bool_], seed: int) -> Scorer:
    def scores(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        return np.asarray(fit_trees(features[train], positive[train], seed).predict_proba(features[test])[:, 1])

    return scores


def curve_point(pages: int, positive: NDArray[np.bool_], scores: np.ndarray) -> CurvePoint:
    return CurvePoint(pages, float(roc_auc_score(positive, scores)), float(f1_score(positive, scores >= 0.5)))


def learning_curve(
    scorer: Scorer,
    positive: NDArray[np.bool_],
    books: np.ndarray,
    seed: int = 0,
    on_point: Callable[[int, int], None] = lambda done, total: None,
    counted: NDArray[np.bool_] | None = None,
) -> tuple[list[CurvePoint], np.ndarray]:
    """Cross-validate by book at several sizes of training set. Return the curve, and each row's score at the full size.

    Both are empty unless every fold has both classes to train on, which takes two books with each.
    The curve measures only the `counted` rows, by default all. It is empty unless those have both classes.
    """
    if min(len(np.unique(books[positive])), len(np.unique(books[~positive]))) < 2:
        return [], np.zeros(0)
    random = np.random.default_rng(seed)
    fold_count = min(FOLDS, len(np.unique(books)), *np.bincount(positive).tolist())
    splits = StratifiedGroupKFold(fold_count).split(books, positive, books)
    folds = [(_both_classes_first(random.permutation(train), positive), test) for train, test in splits if len(test)]
    if any(positive[train].all() or not positive[train].any() for train, _ in folds):
        return [], np.zeros(0)
    counted = np.ones_like(positive) if counted is None else counted
    curve = []
    scores = np.zeros(len(positive))
    for done, share in enumerate(_CURVE_SHARES):
        on_point(done, len(_CURVE_SHARES))
        sizes = [max(2, round(share * len(train))) for train, _ in folds]
        if share < 1 and np.mean(sizes) < _FEWEST_FOR_A_POINT:
            continue
        for (train, test), size in zip(folds, sizes, strict=True):
            scores[test] = scorer(train[:size], test)
        if len(np.unique(positive[counted])) == 2:
            curve.append(curve_point(round(float(np.mean(sizes))), positive[counted], scores[counted]))
    return curve, scores


def _both_classes_first(order: np.ndarray, positive: NDArray[np.bool_]) -> np.ndarray:
    """Move a row of each class to the front, so that even the first two rows can be trained on."""
    firsts = np.unique(positive[order], return_index=True)[1]
    return np.concatenate([order[firsts], np.delete(order, firsts)])
