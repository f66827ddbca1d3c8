"""Scoring models as Foley's Tables 3.4 and 3.5 do."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_curve

from formats.errors import FormatError
from measures.plots import plot_dots, plot_lines
from poetry_model.experiments.formatting import FOREST
from poetry_model.folds import folds_by_book
from poetry_model.training import Scorer, curve_point

Table = dict[str, dict[str, dict[str, float]]]  # by model, test and measure
_TESTS = {"by_book": "Folds by book", "random": "Random subset", "generalization": "New books"}


class Comparison:
    def __init__(self, books: Sequence[str], positive: np.ndarray, random: np.ndarray, held_out: np.ndarray) -> None:
        """The random subset is scored within the folds. Held-out pages are in no fold, and are never trained on."""
        self._positive = positive
        rest = np.flatnonzero(~held_out)
        folds = [rest[fold] for fold in folds_by_book([books[row] for row in rest.tolist()])]
        self.splits = [(np.setdiff1d(rest, fold), fold) for fold in folds]
        if not folds or any(len(set(positive[train])) < 2 for train, _ in self.splits):
            raise FormatError("folds by book need pages with poetry, and pages without, in several books each")
        if held_out.any():
            self.splits.append((rest, np.flatnonzero(held_out)))
        tests = {"by_book": ~held_out, "random": random & ~held_out, "generalization": held_out}
        self.tests = {name: rows for name, rows in tests.items() if len(set(positive[rows])) == 2}
        self.scores: dict[str, np.ndarray] = {}

    def add(self, name: str, scorer: Scorer) -> None:
        self.scores[name] = np.zeros(len(self._positive))
        for train, test in self.splits:
            self.scores[name][test] = scorer(train, test)

    def add_hybrids(self) -> None:
        for name in ("Word-LSTM", "Char-LSTM"):
            if name in self.scores:
                self.scores[f"Forest + {name}"] = (self.scores[FOREST] + self.scores[name]) / 2

    def table(self) -> Table:
        def figures(scores: np.ndarray, rows: np.ndarray) -> dict[str, float]:
            return asdict(curve_point(int(rows.sum()), self._positive[rows], scores[rows]))

        return {name: {test: figures(s, rows) for test, rows in self.tests.items()} for name, s in self.scores.items()}

    def write(self, folder: Path) -> None:
        table = self.table()
        rows = self.tests["by_book"]
        rates = np.linspace(0, 1, 400)
        with (folder / "comparison.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(_cells(table))
        (folder / "comparison.md").write_text(as_markdown(table) + "\n", encoding="utf-8")
        panels = {
            measure.upper(): {_TESTS[test]: [row[test][measure] for row in table.values()] for test in self.tests}
            for measure in ("auc", "f1")
        }
        plot_dots(folder / "comparison.png", list(table), panels)
        best = sorted(table, key=lambda name: -table[name]["by_book"]["auc"])[:8]
        curves = {name: roc_curve(self._positive[rows], self.scores[name][rows])[:2] for name in best}
        lines = {name: (rates, np.interp(rates, *curve)[None]) for name, curve in curves.items()}
        plot_lines(folder / "roc.png", lines, xlabel="Other pages flagged", ylabel="Poetry found")


def _cells(table: Mapping[str, Mapping[str, Mapping[str, float]]]) -> list[list[str]]:
    columns = [(test, measure) for test in next(iter(table.values())) for measure in ("auc", "f1")]
    rows = [[name, *(f"{row[test][measure]:.3f}" for test, measure in columns)] for name, row in table.items()]
    return [["Model", *(f"{_TESTS[test]}, {measure.upper()}" for test, measure in columns)], *rows]


def as_markdown(table: Table) -> str:
    heading, *rows = _cells(table)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [heading, ["---"] * len(heading), *rows])
