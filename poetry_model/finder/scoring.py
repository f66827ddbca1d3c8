"""How well a finder does on labelled pages."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import brier_score_loss, f1_score, roc_auc_score

from poetry_model.finder.examples import Example, describe_examples
from poetry_model.finder.network import OPENING, TITLE, Finder


@dataclass(frozen=True)
class ScoredPage:
    page: Example
    score: float
    verse: np.ndarray
    logits: np.ndarray


def scored_pages(finder: Finder, pages: Sequence[Example]) -> list[ScoredPage]:
    lines = describe_examples(pages)
    prediction = finder.predict(lines)
    verse = np.split(prediction.verse, lines.starts[1:-1])
    logits = np.split(prediction.logits, lines.starts[1:-1])
    return list(map(ScoredPage, pages, prediction.scores, verse, logits))


def figures(found: Sequence[ScoredPage]) -> dict[str, float]:
    truth = np.array([each.page.verse.any() for each in found])
    scores = np.array([each.score for each in found])
    embedded = truth & np.array([2 * each.page.verse.sum() < len(each.page) for each in found])
    targets = np.concatenate([each.page.targets for each in found])
    logits = np.concatenate([each.logits for each in found])
    verse = np.concatenate([each.verse for each in found])

    def f1_of(output: int) -> float:
        known = ~np.isnan(targets[:, output])
        if not known.any():
            return 0
        return float(f1_score(targets[known, output], logits[known, output] > 0, zero_division=0))

    return {
        "pages": len(found),
        "page_auc": float(roc_auc_score(truth, scores)),
        "page_f1": float(f1_score(truth, scores >= 0.5)),
        "page_brier": float(brier_score_loss(truth, scores)),
        "embedded_pages": int(embedded.sum()),
        "embedded_found": int((scores[embedded] >= 0.5).sum()),
        "line_f1": float(f1_score(np.concatenate([each.page.verse for each in found]), verse)),
        "title_f1": f1_of(TITLE),
        "opening_f1": f1_of(OPENING),
    }
