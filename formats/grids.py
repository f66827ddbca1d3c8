"""A table of scores, for a spreadsheet or a paper."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from formats.tables import csv_lines

_DOUBT = "The texts or the labels do not wholly match."
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
_LATEX |= {mark: f"\\{mark}" for mark in "&%$#_{}"}


Place = tuple[str, str]  # a gold standard and a run


@dataclass
class Grid:
    measure: str
    figure: str
    golds: Sequence[str]
    runs: Sequence[str]
    totals: Mapping[Place, Mapping[str, float]]  # each with the figure, gold and predicted
    doubtful: Collection[Place]

    @property
    def headings(self) -> list[str]:
        return [f"{self.measure} {self.figure}", *self.golds]

    def score(self, gold: str, run: str) -> float | None:
        """None where the two were not compared, or neither has anything."""
        total = self.totals.get((gold, run))
        return total[self.figure] if total and (total["gold"] or total["predicted"]) else None

    def cells(self, escaped: Callable[[str], str]) -> list[list[str]]:
        """Scores are in hundredths, as papers give them."""

        def shown(gold: str, run: str) -> str:
            score = self.score(gold, run)
            return "--" if score is None else f"{100 * score:.2f}" + escaped("*") * ((gold, run) in self.doubtful)

        body = [[escaped(run), *(shown(gold, run) for gold in self.golds)] for run in self.runs]
        return [list(map(escaped, self.headings)), *body]


def _csv(grid: Grid) -> bytes:
    headings, rows = grid.headings, [[run, *(grid.score(gold, run) for gold in grid.golds)] for run in grid.runs]
    if grid.doubtful:
        headings.append("not wholly matched with")
        for run, row in zip(grid.runs, rows, strict=True):
            row.append(", ".join(gold for gold in grid.golds if (gold, run) in grid.doubtful))
    return b"".join(csv_lines(headings, rows))


def _markdown(grid: Grid) -> bytes:
    head, *body = grid.cells(lambda name: re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(name.split())))
    table = "".join(f"| {' | '.join(row)} |\n" for row in (head, ["---", *["---:"] * len(grid.golds)], *body))
    return (table + f"\n\\* {_DOUBT}\n" * bool(grid.doubtful)).encode()


def _latex(grid: Grid) -> bytes:
    rows = grid.cells(lambda name: " ".join(name.split()).translate(str.maketrans(_LATEX)))
    head, *body = (" & ".join(row) + r" \\" for row in rows)
    opening = rf"\begin{{tabular}}{{l{'r' * len(grid.golds)}}}"
    note = [rf"\multicolumn{{{len(grid.golds) + 1}}}{{l}}{{* {_DOUBT}}} \\"] if grid.doubtful else []
    return "\n".join([opening, r"\hline", head, r"\hline", *body, r"\hline", *note, r"\end{tabular}", ""]).encode()


GRID_FORMATS = {"csv": _csv, "md": _markdown, "tex": _latex}
