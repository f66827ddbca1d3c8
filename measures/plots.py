"""Figures for experiments, as files."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_COLOURS = ("#86302a", "#2f7fc1", "#2e9163", "#a45cc0", "#c9820c", "#188f9c", "#c9558c", "#555555")
_DASHES = ("-", "--", "-.", ":")


def _tidy(axes: Axes, **labels: str) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.set(**labels)


def plot_lines(path: Path, lines: Mapping[str, tuple[np.ndarray, np.ndarray]], **labels: str) -> None:
    """Each line is its x values and a row of y values for each run. The median is drawn, and the middle half shaded."""
    figure = Figure((7.5, 4.6), layout="constrained")
    axes = figure.subplots()
    for number, (name, (x, runs)) in enumerate(lines.items()):
        colour = _COLOURS[number % len(_COLOURS)]
        (low, middle, high) = np.percentile(runs, [25, 50, 75], axis=0)
        axes.plot(x, middle, color=colour, linestyle=_DASHES[number % len(_DASHES)], label=name)
        axes.fill_between(x, low, high, color=colour, alpha=0.1, linewidth=0)
    _tidy(axes, **labels)
    figure.legend(loc="outside right upper", frameon=False, fontsize="small")
    figure.savefig(path, dpi=130)


def plot_dots(path: Path, names: Sequence[str], panels: Mapping[str, Mapping[str, Sequence[float]]]) -> None:
    """A panel for each measure, a row for each name, and a kind of dot for each series."""
    figure = Figure((4 + 2.6 * len(panels), 1.3 + 0.3 * len(names)), layout="constrained")
    row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (measure, series) in zip(row, panels.items(), strict=True):
        for (name, values), colour, marker in zip(series.items(), _COLOURS, "o^s", strict=False):
            axes.scatter(values, names, color=colour, marker=marker, label=name, zorder=2, alpha=0.85)
        axes.grid(axis="y", color="#e5e5e5")
        _tidy(axes, xlabel=measure)
    row[0].invert_yaxis()
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(path, dpi=130)
