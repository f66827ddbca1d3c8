import json
import sys
import time
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from api_base.arguments import at_least
from labeling_site.management.entity_lessons import add_lesson_arguments, read_sheets, recipe_of
from labeling_site.management.errors import plain_errors
from ner_model.hardware import use_threads
from ner_model.hub import NotFetched
from ner_model.network import Network
from ner_model.recipes import Recipe
from ner_model.sheets import LONGEST, Scheme
from ner_model.tagging import mark_sheets
from ner_model.testing import result_of
from ner_model.training import Course, train


class Command(BaseCommand):
    help = "Train a model of nested entities and line regions."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_lesson_arguments(parser, "default")
        parser.add_argument("--dev", type=Path, metavar="DEV", help="the epoch that scores best on it is kept")
        parser.add_argument("--out", required=True, type=Path, metavar="M", help="the model's folder")
        parser.add_argument("--seed", type=at_least(0), default=0)

    def handle(self, *_: Any, **options: Any) -> None:
        out, recipe = options["out"], recipe_of(options, "default")
        use_threads(options["threads"])
        with plain_errors():
            course = Course(
                read_sheets(self, options["source"], options),
                read_sheets(self, options["dev"], options),
                read_sheets(self, options["cross_train"], options, own=False),
            )
            self._check(course, out)
            try:
                network = self._train(replace(recipe, seed=options["seed"]), course)
            except NotFetched as error:
                if options["recipe"] or options["encoder"]:
                    raise
                self.stderr.write(f"{error}. Training the thesis's model instead, which is far weaker.")
                network = self._train(replace(recipe_of(options, "thesis"), seed=options["seed"]), course)
            result = result_of(mark_sheets(network, course.dev))
            by_label = {label: each.figures() for label, each in (result.entities | result.regions).items()}
            network.card |= {"dev": result.overall.figures() | {"labels": by_label} if course.dev else None}
            network.card["cpu_minutes"] = round(time.process_time() / 60, 1)
            network.save(out)
        self._report(network.card, out, options["json"])

    def _check(self, course: Course, out: Path) -> None:
        """Before the long part."""
        taught, tested = Scheme.of(course.sheets), Scheme.of(course.dev)
        if out.is_file():
            raise CommandError(f"{out}: it is a file, and a model is a folder")
        out.mkdir(parents=True, exist_ok=True)
        if unknown := {*tested.entities, *tested.regions} - {*taught.entities, *taught.regions}:
            self.stderr.write(f"DEV has labels that TRAIN lacks: {', '.join(sorted(unknown))}. --map renames a label.")
        if long := sum(mark.last - mark.first >= LONGEST for sheet in course.sheets for mark in sheet.entities):
            self.stderr.write(f"Spans of over {LONGEST} tokens, which only a region can be: {long}")
        if seen := len({tuple(each.words) for each in course.dev} & {tuple(each.words) for each in course.sheets}):
            self.stderr.write(f"Texts of DEV that are in TRAIN too, and flatter the scores: {seen}")

    def _train(self, recipe: Recipe, course: Course) -> Network:
        shape = "Training {percentage:3.0f}% [{elapsed}<{remaining}]"
        with tqdm(total=1, bar_format=shape, leave=False, mininterval=5, smoothing=0) as bar:
            course.on_step = lambda done: bar.update(done - bar.n)
            course.on_epoch = lambda epoch, result: bar.write(
                f"Epoch {epoch}: F1 {result.f1:.3f} on dev", file=sys.stderr
            )
            return train(recipe, course)

    def _report(self, card: dict[str, Any], out: Path, as_json: bool) -> None:
        if as_json:
            self.stdout.write(json.dumps(card))
            return
        if dev := card["dev"]:
            self.stdout.write(f"{'on dev':<20}{'spans':>7}{'precision':>11}{'recall':>8}{'F1':>7}")
            for name, row in (*dev["labels"].items(), ("all", dev)):
                figures = f"{row['gold']:>7}{row['precision']:>11.3f}{row['recall']:>8.3f}{row['f1']:>7.3f}"
                self.stdout.write(f"{name:<20}{figures}")
            if not dev["correct"]:
                self.stderr.write("It found nothing right on DEV, so it needs more texts or more epochs.")
        self.stdout.write(f"Saved in {out}, after {card['cpu_minutes']} CPU minutes on {card['words']:,} words.")
