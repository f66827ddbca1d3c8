import csv
import json
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from django.core.management.base import BaseCommand
from tqdm import tqdm

from api_base.arguments import at_least
from cli.errors import plain_errors
from cli.ner_inputs import (
    add_training_arguments,
    inputs_of,
    read_other_corpora,
    read_training_texts,
    recipe_of,
    unseen_texts,
)
from formats.outputs import whole_output
from formats.tables import spreadsheet_cell
from measures.plots import plot_dots, plot_lines
from ner_model.experiments.planted_errors import planted_errors
from ner_model.experiments.sampling import sampling
from ner_model.experiments.thesis import Row, Study, ablations, learning_curve
from ner_model.hardware import use_threads

STUDIES = {"ablations": ablations, "curve": learning_curve, "sampling": sampling, "errors": planted_errors}
_GROUPED_BY = ("setting", "texts", "pages")  # runs that share these differ only in their seed
_PLOTTED = ("span F1", "AUC ENT", "precision", "recall")
Groups = dict[tuple[object, ...], list[Row]]


class Command(BaseCommand):
    help = (
        "Run experiments on an entity model. They measure what each of its parts is worth, how it gains with more "
        "texts, how to choose pages to label, and how well it finds errors in labels."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_training_arguments(parser, "thesis")
        parser.add_argument(
            "--dev", required=True, type=Path, metavar="DEV", help="the labelled texts that every run is scored on"
        )
        parser.add_argument(
            "--out", required=True, type=Path, metavar="FOLDER", help="the folder for the tables and plots"
        )
        parser.add_argument(
            "--study", action="append", choices=STUDIES, help="can be repeated; default: ablations and curve"
        )
        parser.add_argument("--seeds", type=at_least(1), default=3, help="how often to repeat each run; default: 3")
        parser.add_argument(
            "--texts", type=at_least(1), metavar="N", help="use only N of TRAIN's texts, chosen at random"
        )

    def handle(self, *_: Any, **options: Any) -> None:
        use_threads(options["threads"])
        out = options["out"]
        recipe = recipe_of(options, "thesis")
        results = dict[str, list[Row]]()
        with plain_errors():
            texts = read_training_texts(self, options["source"], options)
            with_entities_first = sorted(Random(0).sample(texts, len(texts)), key=lambda each: not each.entities)
            chosen = with_entities_first[: options["texts"]]
            others = read_other_corpora(self, options)
            tests = unseen_texts(
                self, read_training_texts(self, options["dev"], options), chain(chosen, *others), "DEV"
            )
            study = Study(recipe, chosen, tests, others, options["seeds"])
            out.mkdir(parents=True, exist_ok=True)
            for name in dict.fromkeys(options["study"] or ("ablations", "curve")):
                rows = results.setdefault(name, [])
                table = "No run had spans to learn from."
                for row in tqdm(STUDIES[name](study), name, unit=" runs", leave=False):
                    rows.append(row)
                    with whole_output(out, inputs_of(options)) as staged:  # a study that is stopped keeps its runs
                        table = _write(rows, staged / name)
                if not options["json"]:
                    self.stdout.write(f"{name.capitalize()}\n\n{table}\n")
        if options["json"]:
            self.stdout.write(json.dumps(results))


def _write(rows: list[Row], stem: Path) -> str:
    """Write every run as CSV, their means as Markdown, and a plot. Return the Markdown."""
    columns = list(dict.fromkeys(column for row in rows for column in row))
    with stem.with_suffix(".csv").open("w", encoding="utf-8", newline="") as file:
        cells: list[list[Any]] = [columns, *([row.get(column) for column in columns] for row in rows)]
        csv.writer(file).writerows(map(spreadsheet_cell, row) for row in cells)
    groups: Groups = defaultdict(list)
    for row in sorted(rows, key=lambda row: [each["setting"] for each in rows].index(row["setting"])):
        groups[tuple(map(row.get, _GROUPED_BY))].append(row)
    table = "".join(f"| {' | '.join(line)} |\n" for line in _means(groups, [c for c in columns if c != "seed"]))
    stem.with_suffix(".md").write_text(table, encoding="utf-8")
    _plot(groups, columns, stem.with_suffix(".png"))
    return table


def _values(runs: list[Row], column: str) -> np.ndarray:
    return np.array([run[column] for run in runs if column in run])


def _means(groups: Groups, columns: list[str]) -> Iterator[list[str]]:
    def cell(values: np.ndarray) -> str:
        if not len(values):
            return ""
        if values.dtype.kind == "i":
            return f"{values.mean():,.0f}"
        if values.dtype.kind != "f":
            return str(values[0])
        spread = f" ± {values.std(ddof=1):.3f}" if len(values) > 1 else ""
        return f"{values.mean():.3f}{spread}"

    yield columns
    yield ["---"] * len(columns)
    yield from ([cell(_values(runs, column)) for column in columns] for runs in groups.values())


def _plot(groups: Groups, columns: list[str], path: Path) -> None:
    if "words" in columns:
        lines = {}
        for name in dict.fromkeys(str(key[0]) for key in groups):
            points = [runs for key, runs in groups.items() if key[0] == name]
            scores = [_values(runs, "span F1")[: min(map(len, points))] for runs in points]
            lines[name] = np.array([_values(runs, "words").mean() for runs in points]), np.array(scores).T
        plot_lines(path, lines, xlabel="Words labelled", ylabel="Span F1")
        return
    summaries: dict[str, Any] = {"mean": np.mean, "best seed": np.max, "worst seed": np.min}
    panels = {
        column: {name: [of(_values(runs, column)) for runs in groups.values()] for name, of in summaries.items()}
        for column in _PLOTTED
        if column in columns
    }
    plot_dots(path, [str(key[0]) for key in groups], panels)
