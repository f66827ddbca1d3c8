"""Foley's three models on the 37 features (§3.2.1), and the forest that Scansion uses."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.linear_model import SGDClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from poetry_model.training import TREES, Scorer

FOREST = "Random forest"
_MODELS: dict[str, Callable[[int], Any]] = {
    FOREST: lambda seed: RandomForestClassifier(TREES, random_state=seed),
    "Extra trees": lambda seed: ExtraTreesClassifier(TREES, random_state=seed),
    "MLP(16,8)": lambda seed: make_pipeline(
        StandardScaler(), MLPClassifier((16, 8), alpha=0.1, learning_rate_init=0.005, max_iter=1000, random_state=seed)
    ),
    "Linear SGD": lambda seed: make_pipeline(
        StandardScaler(), SGDClassifier("log_loss", alpha=0.003, random_state=seed)
    ),
}


def formatting_models(features: np.ndarray, positive: np.ndarray, seed: int) -> dict[str, Scorer]:
    def scorer(make: Callable[[int], Any]) -> Scorer:
        return lambda train, test: make(seed).fit(features[train], positive[train]).predict_proba(features[test])[:, 1]

    return {name: scorer(make) for name, make in _MODELS.items()}
