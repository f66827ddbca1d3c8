import json
from argparse import ArgumentParser, BooleanOptionalAction
from copy import copy
from dataclasses import asdict
from itertools import combinations
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from api_base.arguments import add_encoding_argument
from api_base.commands import reporting_encodings
from cli.annotation_files import add_reading_arguments, labels_of, mapping_of, named_paths
from cli.errors import plain_errors
from cli.evaluation_text import auc_lines, coverage_lines, detail_lines, paired_line, pattern_lines, score_lines
from formats.annotated.documents import Document
from formats.annotated.evaluation_sets import read_set, scorable_documents, tag_columns
from formats.annotated.files import annotation_files
from formats.annotated.reading import Reading
from formats.errors import FormatError, errors_naming
from formats.grids import GRID_FORMATS
from formats.outputs import Outputs
from measures.comparison import Comparison, Rules, compare
from measures.difference_table import difference_lines
from measures.score_grids import GRID_FIGURES, auc_grid, match_grid
from measures.scoring import MEASURES, PairedTest, paired_test
from measures.splits import SPLITS
from measures.token_aucs import AUC

Cells = dict[tuple[str, str], Comparison]  # by gold standard and run


class Command(BaseCommand):
    help = (
        "Score taggers' spans against gold standards. Give GOLD and PRED for one score, or --gold and --run for a "
        "grid of several. Texts that differ, such as two editions, are aligned first."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "first",
            metavar="GOLD",
            nargs="?",
            help="a file, folder or release. With no PRED, its columns must be token, gold tag and predicted tag",
        )
        parser.add_argument(
            "second",
            metavar="PRED",
            nargs="?",
            help="a tagger's output. If it is a second gold standard, add --no-lacking-is-missed",
        )
        parser.add_argument(
            "--gold",
            action="append",
            default=[],
            metavar="[NAME=]PATH",
            help="a gold standard for the grid; can be repeated",
        )
        parser.add_argument(
            "--run",
            action="append",
            default=[],
            metavar="[NAME=]PATH",
            help="a tagger's output for the grid; can be repeated",
        )
        parser.add_argument(
            "--labels", action="append", default=[], metavar="L,L", help="score only these labels, as named after --map"
        )
        parser.add_argument(
            "--measure",
            type=str.lower,
            choices=MEASURES,
            default="exact",
            help="what counts as a match; default: exact",
        )
        parser.add_argument(
            "--flatten", action="store_true", help="where spans overlap, keep the longest, then the leftmost"
        )
        add_reading_arguments(parser)
        add_encoding_argument(parser)
        parser.add_argument(
            "--pred-column",
            action="append",
            type=int,
            default=[],
            metavar="N",
            help="which column of PRED's tags to read; --column is for GOLD",
        )
        parser.add_argument("--split", choices=SPLITS, default="", help="if GOLD is a release, score only this split")
        parser.add_argument(
            "--empty-is-done",
            action="store_true",
            help="take a gold text with no spans as having none, not as unlabelled",
        )
        parser.add_argument(
            "--lacking-is-missed",
            action=BooleanOptionalAction,
            default=True,
            help="count gold spans as missed where the run lacks their text (the default), or score shared text only",
        )
        parser.add_argument("--explain", action="store_true", help="print the patterns of the differences")
        parser.add_argument(
            "--errors", type=Path, metavar="FILE", help="write each difference with its context to this CSV file"
        )
        parser.add_argument("--grid", choices=GRID_FORMATS, help="the format of the grid; default: md")
        parser.add_argument(
            "--figure",
            type=str.lower,
            choices=GRID_FIGURES,
            default="f1",
            help="the figure that the grid shows; auc is for runs with scores; default: f1",
        )
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *_: Any, **options: Any) -> None:
        self.options = options
        self.reading = Reading(mapping_of(options["map"]))
        golds = named_paths([*filter(None, [options["first"]]), *options["gold"]])
        runs = named_paths([*filter(None, [options["second"]]), *options["run"]])
        as_grid = bool(options["gold"] or options["run"] or options["grid"])
        if not golds:
            raise CommandError("Give GOLD and PRED, or --gold and --run.")
        if as_grid and (options["errors"] or options["explain"]):
            raise CommandError("--errors and --explain are for one GOLD and one PRED.")
        with plain_errors(), Outputs([*golds.values(), *runs.values()]) as outputs:
            errors_file = outputs.stage(options["errors"]) if options["errors"] else None
            with reporting_encodings(self, options["encoding"]):
                cells = self._compare(golds, runs)
            if errors_file:
                [found] = cells.values()
                differences = found.errors(options["measure"]).differences
                errors_file.write_bytes(b"".join(difference_lines(map(asdict, differences))))
        if options["figure"] == AUC and not any(found.aucs for found in cells.values()):
            self.stderr.write("An AUC needs a run with scores, such as tag_ner --scores writes.", style_func=str)
        for note in self.reading.notes:
            self.stderr.write(note, style_func=str)
        for (gold, run), found in cells.items():
            for line in (*found.warnings, *coverage_lines(found.coverage)):
                self.stderr.write(f"{run} on {gold}: {line}" if as_grid else line, style_func=str)
        if as_grid:
            self._print_grid(cells, list(golds), list(runs or golds))
        else:
            self._print_one(*cells.values())

    def _compare(self, golds: dict[str, Path], runs: dict[str, Path]) -> Cells:
        options = self.options
        columns = options["column"]
        pred_columns = options["pred_column"]
        gold_against_gold = not runs and len(golds) > 1
        if gold_against_gold:
            runs = golds
            pred_columns = columns
        elif not runs:
            runs = golds
            columns, pred_columns = self._own_columns(*golds.values())
        # --map was applied as the files were read. The rules apply it again to catch labels typed in another case.
        mapping = self.reading.mapping
        mapped_to = {new.casefold() for new in mapping.values()}
        still_to_map = {old: new for old, new in mapping.items() if old.casefold() not in mapped_to}
        rules = Rules(still_to_map, labels_of(options["labels"]), options["flatten"], options["lacking_is_missed"])
        if gold_against_gold:
            rules = rules.between_gold_standards()
        standards = {
            name: self._read(path, columns, options["empty_is_done"], options["split"]) for name, path in golds.items()
        }
        cells: Cells = {}
        for run, path in runs.items():
            predicted = self._read(path, pred_columns, empty_is_done=True, is_run=not gold_against_gold)
            for gold, documents in standards.items():
                try:
                    with errors_naming(f"{golds[gold]} and {path}"):
                        cells[gold, run] = compare(documents, predicted, rules)
                except FormatError as error:
                    if len(golds) * len(runs) == 1:
                        raise
                    self.stderr.write(str(error))
        if not cells:
            raise CommandError("No run has the text of any gold standard.")
        return cells

    def _own_columns(self, source: Path) -> tuple[list[int], list[int]]:
        """The gold and the predicted columns, when one source holds both."""
        if self.options["column"] and self.options["pred_column"]:
            return self.options["column"], self.options["pred_column"]
        if self.options["column"] or self.options["pred_column"]:
            raise CommandError("With one file, give both --column and --pred-column, or neither.")
        for path in annotation_files(source):
            count = tag_columns(path, self.reading)
            if count != 2:
                way = "choose among them with --column and --pred-column" if count > 2 else "give PRED too"
                cause = f"alone it needs a gold and a predicted column of tags, but it has {count}; {way}"
                raise FormatError(cause, file=str(path))
        return [1], [2]

    def _read(
        self, source: Path, columns: list[int], empty_is_done: bool, split: str = "", is_run: bool = False
    ) -> list[Document]:
        reading = copy(self.reading)  # a shallow copy, so its notes still go to `self.reading`
        reading.columns = columns
        reading.predictions = "alone" if is_run else "never"
        with errors_naming(str(source)):
            documents = read_set(source, reading, self.options["from"], split)
            return scorable_documents(documents, empty_is_done, reading)

    def _summary(self, found: Comparison) -> dict[str, Any]:
        measure = self.options["measure"]
        card = asdict(found.cards[measure])
        errors = found.errors(measure)
        del card["total"]
        totals = {name: asdict(each.total) for name, each in found.cards.items()}
        for row in totals.values():
            del row["name"]
        return totals[measure] | {
            "measure": measure,
            "measures": totals,
            **card,
            **({"details": asdict(found.details)} if found.details else {}),
            **({"aucs": asdict(found.aucs)} if found.aucs else {}),
            "errors": errors.kinds,
            "patterns": list(map(asdict, errors.patterns)),
            "alignment": asdict(found.coverage),
            "notes": self.reading.notes + found.warnings,
        }

    def _print_one(self, found: Comparison) -> None:
        if self.options["json"]:
            self.stdout.write(json.dumps(self._summary(found)))
            return
        measure = self.options["measure"]
        lines = list(score_lines(found.cards[measure], measure))
        if found.aucs:
            lines += auc_lines(found.aucs)
        if found.details:
            lines += detail_lines(found.details)
        if self.options["explain"]:
            lines += pattern_lines(found.errors(measure).patterns)
        self.stdout.write("\n".join(lines))

    def _print_grid(self, cells: Cells, golds: list[str], runs: list[str]) -> None:
        measure = self.options["measure"]
        figure = self.options["figure"]
        tests = {} if golds == runs else _paired_tests(cells, golds, runs, measure)
        if self.options["json"]:
            listed = [{"standard": gold, "run": run} | self._summary(found) for (gold, run), found in cells.items()]
            paired = [
                {"standard": gold, "first": a, "second": b} | asdict(test) for (gold, a, b), test in tests.items()
            ]
            self.stdout.write(json.dumps({"cells": listed, "tests": paired}))
            return
        with_warnings = {place for place, found in cells.items() if found.warnings}
        if figure == AUC:
            grid = auc_grid(golds, runs, {place: found.aucs for place, found in cells.items()}, with_warnings)
        else:
            totals = {place: found.cards[measure].total for place, found in cells.items()}
            grid = match_grid(measure, figure, golds, runs, totals, with_warnings)
        self.stdout.write(GRID_FORMATS[self.options["grid"] or "md"](grid).decode("utf-8-sig"))
        for names, test in tests.items():
            self.stderr.write(paired_line(*names, test), style_func=str)


def _paired_tests(
    cells: Cells, golds: list[str], runs: list[str], measure: str
) -> dict[tuple[str, str, str], PairedTest]:
    """Compare every two runs on each gold standard."""
    tests = {}
    for gold in golds:
        scored_runs = [run for run in runs if (gold, run) in cells]
        for first, second in combinations(scored_runs, 2):
            if test := paired_test(cells[gold, first].counts[measure], cells[gold, second].counts[measure]):
                tests[gold, first, second] = test
    return tests
