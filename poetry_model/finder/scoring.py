"""How well a finder does on labelled pages."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import brier_score_loss, f1_score, roc_auc_score

from poetry_model.finder.examples import Example, described
from poetry_model.finder.network import OPENING, TITLE, Finder


@dataclass(frozen=True)
class Outcome:
    page: Example
    score: float
    verse: np.ndarray
    logits: np.ndarray


def outcomes(finder: Finder, pages: Sequence[Example]) -> list[Outcome]:
    marks = finder.predict(lines := described(pages))
    parts = (np.split(each, lines.starts[1:-1]) for each in (marks.verse, marks.logits))
    return list(map(Outcome, pages, marks.scores, *parts))


def figures(found: Sequence[Outcome]) -> dict[str, float]:
    truth = np.array([each.page.verse.any() for each in found])
    scores = np.array([each.score for each in found])
    embedded = truth & np.array([2 * each.page.verse.sum() < len(each.page) for each in found])
    answers = np.concatenate([each.page.answers for each in found])
    logits = np.concatenate([each.logits for each in found])
    verse = np.concatenate([each.verse for each in found])

    def f1_of(question: int) -> float:
        known = ~np.isnan(answers[:, question])
        return (
            float(f1_score(answers[known, question], logits[known, question] > 0, zero_division=0))
            if known.any()
            else 0
        )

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
