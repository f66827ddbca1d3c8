"""A table of scores, for a spreadsheet or a paper."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from formats.tables import csv_lines

_MISMATCH_NOTE = "The texts or the labels do not wholly match."
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
_LATEX |= {mark: f"\\{mark}" for mark in "&%$#_{}"}


Place = tuple[str, str]  # a gold standard and a run


@dataclass
class Grid:
    title: str  # the measure and the figure
    golds: Sequence[str]
    runs: Sequence[str]
    scores: Mapping[Place, float | None]  # None, or absent, where there is nothing to score
    mismatched: Collection[Place]  # the cells whose texts or labels do not wholly match

    @property
    def headings(self) -> list[str]:
        return [self.title, *self.golds]

    def score(self, gold: str, run: str) -> float | None:
        return self.scores.get((gold, run))

    def cells(self, escaped: Callable[[str], str]) -> list[list[str]]:
        """The heading row and the body. Scores are percentages, as papers give them."""

        def shown(gold: str, run: str) -> str:
            score = self.score(gold, run)
            if score is None:
                return "--"
            star = escaped("*") if (gold, run) in self.mismatched else ""
            return f"{100 * score:.2f}{star}"

        body = [[escaped(run), *(shown(gold, run) for gold in self.golds)] for run in self.runs]
        return [list(map(escaped, self.headings)), *body]


def _csv(grid: Grid) -> bytes:
    headings = grid.headings
    rows = [[run, *(grid.score(gold, run) for gold in grid.golds)] for run in grid.runs]
    if grid.mismatched:
        headings.append("not wholly matched with")
        for run, row in zip(grid.runs, rows, strict=True):
            row.append(", ".join(gold for gold in grid.golds if (gold, run) in grid.mismatched))
    return b"".join(csv_lines(headings, rows))


def _markdown(grid: Grid) -> bytes:
    head, *body = grid.cells(lambda name: re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(name.split())))
    table = "".join(f"| {' | '.join(row)} |\n" for row in (head, ["---", *["---:"] * len(grid.golds)], *body))
    if grid.mismatched:
        table += f"\n\\* {_MISMATCH_NOTE}\n"
    return table.encode()


def _latex(grid: Grid) -> bytes:
    rows = grid.cells(lambda name: " ".join(name.split()).translate(str.maketrans(_LATEX)))
    head, *body = (" & ".join(row) + r" \\" for row in rows)
    opening = rf"\begin{{tabular}}{{l{'r' * len(grid.golds)}}}"
    note = [rf"\multicolumn{{{len(grid.golds) + 1}}}{{l}}{{* {_MISMATCH_NOTE}}} \\"] if grid.mismatched else []
    return "\n".join([opening, r"\hline", head, r"\hline", *body, r"\hline", *note, r"\end{tabular}", ""]).encode()


GRID_FORMATS = {"csv": _csv, "md": _markdown, "tex": _latex}
