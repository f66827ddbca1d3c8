import json
import sys
import time
from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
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
from formats.languages import language_name
from formats.messages import counted
from formats.outputs import whole_output
from ner_model.hardware import use_threads
from ner_model.hub import NotFetched
from ner_model.languages import language_of_texts
from ner_model.network import Network
from ner_model.recipes import Recipe
from ner_model.scoring import score_tagged
from ner_model.tagging import tag_texts
from ner_model.texts import LONGEST, Scheme, TokenizedText
from ner_model.training import TrainingSetup, train


class Command(BaseCommand):
    help = "Train a model to mark entities and regions. Entities may be nested, and a region is a run of whole lines."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_training_arguments(parser, "default")
        parser.add_argument(
            "--dev", type=Path, metavar="DEV", help="labelled texts; the epoch that scores best on them is kept"
        )
        parser.add_argument(
            "--test", type=Path, metavar="TEST", help="labelled texts that are used only to score the finished model"
        )
        parser.add_argument("--out", required=True, type=Path, metavar="M", help="the model's folder, to write")
        parser.add_argument(
            "--seed", type=at_least(0), default=0, help="the same seed gives the same model; default: 0"
        )

    def handle(self, *_: Any, **options: Any) -> None:
        out = options["out"]
        recipe = replace(recipe_of(options, "default"), seed=options["seed"])
        if out.is_file():
            raise CommandError(f"{out}: it is a file, and a model is a folder")
        use_threads(options["threads"])
        with plain_errors(), whole_output(out, inputs_of(options), parents=True) as staged:
            setup = TrainingSetup(
                texts=read_training_texts(self, options["source"], options),
                dev=read_training_texts(self, options["dev"], options),
                others=read_other_corpora(self, options),
            )
            seen = chain(setup.texts, setup.dev, *setup.others)
            tests = unseen_texts(self, read_training_texts(self, options["test"], options), seen, "TEST")
            self._warn(setup, tests)
            self._announce(recipe, language_of_texts(setup.texts))
            network = self._train(recipe, setup)
            network.card["dev"] = _scores(network, setup.dev)
            network.card["test"] = _scores(network, tests)
            network.card["cpu_minutes"] = round(time.process_time() / 60, 1)
            network.save(staged)
        self._report(network.card, out, options["json"])

    def _warn(self, setup: TrainingSetup, tests: Sequence[TokenizedText]) -> None:
        """Point out likely mistakes in the input before the training, which takes long."""
        trained = Scheme.of(setup.texts)
        for name, tested in (("DEV", Scheme.of(setup.dev)), ("TEST", Scheme.of(tests))):
            if unknown := sorted({*tested.entities, *tested.regions} - {*trained.entities, *trained.regions}):
                self.stderr.write(f"{name} has labels that TRAIN lacks: {', '.join(unknown)}. --map renames a label.")
        if long := sum(span.last - span.first >= LONGEST for text in setup.texts for span in text.entities):
            self.stderr.write(f"Spans of over {LONGEST} tokens, which only a region can be: {long}")
        if seen := len({tuple(each.words) for each in setup.dev} & {tuple(each.words) for each in setup.texts}):
            self.stderr.write(f"Texts of DEV that are in TRAIN too, and so favour the later epochs: {seen}")

    def _announce(self, recipe: Recipe, language: str) -> None:
        if recipe.multilingual_encoder:
            reason = f"TRAIN is in {language_name(language)}" if language else "TRAIN's language cannot be told"
            encoder = recipe.for_language(language).encoder
            self.stderr.write(f"{reason}, so the encoder is {encoder}. --encoder chooses another.", style_func=str)

    def _train(self, recipe: Recipe, setup: TrainingSetup) -> Network:
        bar_format = "Training {percentage:3.0f}% [{elapsed}<{remaining}]"
        with tqdm(total=1, bar_format=bar_format, leave=False, mininterval=5, smoothing=0) as bar:
            setup.on_step = lambda done: bar.update(done - bar.n)
            setup.on_epoch = lambda epoch, result: bar.write(
                f"Epoch {epoch}: F1 {result.f1:.3f} on dev", file=sys.stderr
            )
            try:
                return train(recipe, setup)
            except NotFetched as error:
                advice = "With no download, --recipe thesis trains a model that is far weaker."
                raise CommandError(f"{error}. {advice}") from error

    def _report(self, card: dict[str, Any], out: Path, as_json: bool) -> None:
        if card["dev"] and not card["dev"]["correct"]:
            self.stderr.write("It found nothing right on DEV, so it needs more texts or more epochs.")
        if as_json:
            self.stdout.write(json.dumps(card))
            return
        if test := card["test"]:
            self.stdout.write(f"{'on test':<20}{'spans':>7}{'precision':>11}{'recall':>8}{'F1':>7}")
            for name, row in (*test["labels"].items(), ("all", test)):
                figures = f"{row['gold']:>7}{row['precision']:>11.3f}{row['recall']:>8.3f}{row['f1']:>7.3f}"
                self.stdout.write(f"{name:<20}{figures}")
        elif card["dev"]:
            self.stdout.write(
                "DEV chose the epoch, so it cannot score the model. For a score, give --test other texts."
            )
        words = counted(card["words"], "word")
        self.stdout.write(f"Saved in {out}, after {card['cpu_minutes']} CPU minutes on {words}.")


def _scores(network: Network, texts: Sequence[TokenizedText]) -> dict[str, Any] | None:
    if not texts:
        return None
    result = score_tagged(tag_texts(network, texts))
    by_label = {label: each.figures() for label, each in (result.entities | result.regions).items()}
    return result.overall.figures() | {"labels": by_label}
