"""Grids of runs against gold standards."""

from collections.abc import Collection, Mapping, Sequence

from formats.grids import Grid, Place
from measures.scoring import FIGURES, ScoreRow
from measures.token_aucs import ANY_LABEL, AUC, TokenAucs

GRID_FIGURES = (*FIGURES, AUC)


def match_grid(
    measure: str,
    figure: str,
    golds: Sequence[str],
    runs: Sequence[str],
    totals: Mapping[Place, ScoreRow],
    mismatched: Collection[Place],
) -> Grid:
    """Precision, recall or F1. A cell in which neither side has anything is empty."""
    scores = {place: getattr(total, figure) for place, total in totals.items() if total.gold or total.predicted}
    return Grid(f"{measure} {figure}", golds, runs, scores, mismatched)


def auc_grid(
    golds: Sequence[str], runs: Sequence[str], aucs: Mapping[Place, TokenAucs | None], mismatched: Collection[Place]
) -> Grid:
    """Each run has a row for any label, and then one for each label."""
    rows = []
    scores = {}
    marked = set()
    for run in runs:
        rows.append(f"{run}: {ANY_LABEL}")
        for gold in golds:
            found = aucs.get((gold, run))
            for label in [found.any_label, *found.labels] if found else []:
                if label.auc is None:
                    continue
                row = f"{run}: {label.name}"
                rows.append(row)
                scores[gold, row] = label.auc
                if (gold, run) in mismatched:
                    marked.add((gold, row))
    return Grid("token AUC", golds, list(dict.fromkeys(rows)), scores, marked)
