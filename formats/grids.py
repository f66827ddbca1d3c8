"""A table of scores, for a spreadsheet or a paper."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from formats.tables import csv_lines

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
_LATEX |= {mark: f"\\{mark}" for mark in "&%$#_{}"}


@dataclass
class Grid:
    corner: str
    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[float | None]]]  # from 0 to 1

    def cells(self, escaped: Callable[[str], str]) -> list[list[str]]:
        """Scores are in hundredths, as papers give them."""
        body = [[escaped(name), *("--" if x is None else f"{100 * x:.2f}" for x in row)] for name, row in self.rows]
        return [[escaped(name) for name in (self.corner, *self.columns)], *body]


def _csv(grid: Grid) -> bytes:
    return b"".join(csv_lines([grid.corner, *grid.columns], ([name, *scores] for name, scores in grid.rows)))


def _markdown(grid: Grid) -> bytes:
    head, *body = grid.cells(lambda name: re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(name.split())))
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, ["---", *["---:"] * len(grid.columns)], *body)).encode()


def _latex(grid: Grid) -> bytes:
    rows = grid.cells(lambda name: " ".join(name.split()).translate(str.maketrans(_LATEX)))
    head, *body = (" & ".join(row) + r" \\" for row in rows)
    opening = rf"\begin{{tabular}}{{l{'r' * len(grid.columns)}}}"
    return "\n".join([opening, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""]).encode()


GRID_FORMATS = {"csv": _csv, "md": _markdown, "tex": _latex}
