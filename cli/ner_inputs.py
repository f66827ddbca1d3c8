"""What the commands that train entity models share: their arguments, recipes and texts."""

from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from api_base.arguments import add_encoding_argument, at_least
from api_base.commands import reporting_encodings
from cli.annotation_files import add_reading_arguments, mapping_of, read_all
from formats.annotated.documents import LABELLED
from formats.annotated.reading import Reading
from formats.errors import FormatError
from ner_model.recipes import RECIPES, Recipe
from ner_model.texts import TokenizedText


def add_training_arguments(parser: ArgumentParser, usual_recipe: str) -> None:
    parser.add_argument("source", metavar="TRAIN", type=Path, help="labelled texts: a file or folder in any format")
    parser.add_argument(
        "--cross-train",
        type=Path,
        action="append",
        default=[],
        metavar="OTHER",
        help="another corpus to learn from, with its own labels; can be repeated",
    )
    parser.add_argument("--recipe", type=str.lower, choices=RECIPES, help=f"the kind of model; default: {usual_recipe}")
    parser.add_argument("--encoder", metavar="NAME", help="a Hugging Face name or a folder, to replace the recipe's")
    parser.add_argument(
        "--vectors", type=Path, metavar="FILE", help="word vectors in GloVe's format, for the thesis recipe"
    )
    parser.add_argument("--epochs", type=at_least(1), help="go through the texts exactly so many times")
    parser.add_argument("--threads", type=at_least(1), help="default: one for each core")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_reading_arguments(parser)
    add_encoding_argument(parser)


def recipe_of(options: dict[str, Any], usual: str) -> Recipe:
    recipe = RECIPES[_recipe_name(options, usual)]
    if options["encoder"] and not recipe.encoder:
        raise CommandError("--encoder does not go with the thesis recipe, nor with --vectors")
    if options["vectors"] and recipe.encoder:
        raise CommandError("--vectors are for --recipe thesis")
    if options["encoder"]:
        recipe = recipe.with_encoder(options["encoder"])
    if options["epochs"]:
        recipe = replace(recipe, epochs=options["epochs"], least_steps=0)
    return replace(recipe, vectors=str(options["vectors"] or ""))


def _recipe_name(options: dict[str, Any], usual: str) -> str:
    if options["recipe"]:
        return str(options["recipe"])
    if options["vectors"]:
        return "thesis"
    return "default" if options["encoder"] else usual


def read_training_texts(
    command: BaseCommand, source: Path | None, options: dict[str, Any], own: bool = True
) -> list[TokenizedText]:
    """Read the labelled texts. Options such as --map apply only to the user's `own` corpus, not to --cross-train."""
    if source is None:
        return []
    reading = Reading(mapping_of(options["map"]), columns=options["column"]) if own else Reading()
    with reporting_encodings(command, options["encoding"] if own else ""):
        (files,) = read_all(command, [source], reading, options["from"] if own else None)
    texts = []
    for path, documents in files.items():
        labelled = [each for each in documents if each.status == LABELLED]
        reading.leave_out("Skipped or unlabelled texts", len(documents) - len(labelled))
        texts += [TokenizedText.of(each, str(each.meta.get("book", path))) for each in labelled]
    for note in reading.notes:
        command.stderr.write(f"{source}: {note}", style_func=str)
    if not any(text.entities or text.regions for text in texts):
        raise FormatError("it has no spans", file=str(source))
    return [text for text in texts if text.words]


def read_other_corpora(command: BaseCommand, options: dict[str, Any]) -> list[list[TokenizedText]]:
    return [read_training_texts(command, source, options, own=False) for source in options["cross_train"]]


def unseen_texts(
    command: BaseCommand, tests: Sequence[TokenizedText], seen: Iterable[TokenizedText], name: str
) -> list[TokenizedText]:
    """Drop the test texts that are also used in training. `name` is what the messages call the test."""
    seen_words = {tuple(text.words) for text in seen}
    kept = [text for text in tests if tuple(text.words) not in seen_words]
    if tests and not any(text.entities or text.regions for text in kept):
        raise CommandError(f"{name} cannot test the model, since every text of it that has spans is used in training.")
    if len(kept) < len(tests):
        left_out = len(tests) - len(kept)
        command.stderr.write(
            f"Texts of {name} left out because they are used in training: {left_out:,}", style_func=str
        )
    return kept


def inputs_of(options: dict[str, Any]) -> list[Path]:
    given = [options[name] for name in ("source", "dev", "test", "vectors") if options.get(name)]
    return [*given, *options["cross_train"]]
