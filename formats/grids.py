"""A table of scores, for a spreadsheet or a paper."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial

from formats.tables import csv_lines

_DOUBT = "The texts or the labels do not wholly match."
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
_LATEX |= {mark: f"\\{mark}" for mark in "&%$#_{}"}


@dataclass
class Grid:
    corner: str
    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[float | None]]]  # from 0 to 1
    doubtful: Collection[tuple[str, str]]  # by row and column

    def cells(self, escaped: Callable[[str], str]) -> list[list[str]]:
        """Scores are in hundredths, as papers give them."""

        def shown(row: str, column: str, score: float | None) -> str:
            return "--" if score is None else f"{100 * score:.2f}" + escaped("*") * ((row, column) in self.doubtful)

        body = [[escaped(name), *map(partial(shown, name), self.columns, row)] for name, row in self.rows]
        return [[escaped(name) for name in (self.corner, *self.columns)], *body]


def _csv(grid: Grid) -> bytes:
    rows = []
    for name, scores in grid.rows:
        doubtful = ", ".join(column for column in grid.columns if (name, column) in grid.doubtful)
        rows.append([name, *scores, *[doubtful][: len(grid.doubtful)]])
    return b"".join(csv_lines([grid.corner, *grid.columns, *["not wholly matched with"][: len(grid.doubtful)]], rows))


def _markdown(grid: Grid) -> bytes:
    head, *body = grid.cells(lambda name: re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(name.split())))
    table = "".join(f"| {' | '.join(row)} |\n" for row in (head, ["---", *["---:"] * len(grid.columns)], *body))
    return (table + f"\n\\* {_DOUBT}\n" * bool(grid.doubtful)).encode()


def _latex(grid: Grid) -> bytes:
    rows = grid.cells(lambda name: " ".join(name.split()).translate(str.maketrans(_LATEX)))
    head, *body = (" & ".join(row) + r" \\" for row in rows)
    opening = rf"\begin{{tabular}}{{l{'r' * len(grid.columns)}}}"
    note = [rf"\multicolumn{{{len(grid.columns) + 1}}}{{l}}{{* {_DOUBT}}} \\"][: len(grid.doubtful)]
    return "\n".join([opening, r"\hline", head, r"\hline", *body, r"\hline", *note, r"\end{tabular}", ""]).encode()


GRID_FORMATS = {"csv": _csv, "md": _markdown, "tex": _latex}
