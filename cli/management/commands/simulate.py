import json
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from active_learning.models import DEFAULT_TERMS, default_weights
from active_learning.profiles.profile import Profile
from active_learning.profiles.terms import has_any, terms_in_each
from active_learning.sampling.actions import STRATEGY_NAMES
from active_learning.sampling.simulator import Corpus, labels_for_enough, replay
from api_base.arguments import at_least
from cli import labelled_books
from cli.errors import plain_errors
from formats.errors import errors_naming
from formats.languages import ENGLISH, sure_language_of
from formats.lines import lines_of
from formats.metadata import read_metadata_table
from formats.outputs import whole_output
from measures.plots import plot_lines
from poetry_model.finder.features import describe_lines
from poetry_model.finder.network import starter
from poetry_model.foley_pages import read_feature_rows

_NEED_TEXT = {"metadata", "text", "expansion"}
_NO_POETRY_BELOW = 0.02


def _mix(typed: str) -> tuple[str, dict[str, float]]:
    if typed == "default":
        return typed, default_weights()
    parts = [part.strip().lower().partition("=") for part in typed.split(",")]
    if any(name not in STRATEGY_NAMES or not (weight or "1").isdecimal() for name, _, weight in parts):
        raise ArgumentTypeError(f"write it as random=1,certain=3, from these: {', '.join(STRATEGY_NAMES)}")
    return typed, {name: int(weight or 1) for name, _, weight in parts}


class Command(BaseCommand):
    help = (
        "Simulate ways of choosing pages to label, on pages whose labels are known. It plots the poetry found against"
        " the number of pages labelled."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        labelled_books.add_source_arguments(parser)
        parser.add_argument(
            "--mix",
            type=_mix,
            action="append",
            help="strategies with weights, such as random=1,certain=3; default: the usual mix, and each alone",
        )
        parser.add_argument("--metadata", type=Path, metavar="CSV", help="a table of the books' titles")
        parser.add_argument(
            "--terms", default=DEFAULT_TERMS, help="the words that the metadata and text strategies look for"
        )
        parser.add_argument(
            "--fill", action="store_true", help="add the unlabelled pages where the starter finder sees no verse"
        )
        parser.add_argument(
            "--prevalence",
            type=float,
            metavar="P",
            help="drop pages of poetry until they are this share, such as 0.047",
        )
        parser.add_argument("--budget", type=at_least(1), default=300, help="how many labels to plot; default: 300")
        parser.add_argument("--seeds", type=at_least(1), default=20, help="how often to run each mix; default: 20")

    def handle(self, *_: Any, **options: Any) -> None:
        if options["prevalence"] is not None and not 0 < options["prevalence"] < 1:
            raise CommandError("--prevalence must lie between 0 and 1, as 0.047 does")
        usable = [name for name in STRATEGY_NAMES if options["labels"] or name not in _NEED_TEXT]
        mixes = dict(options["mix"] or map(_mix, ["default", *usable]))
        if unusable := [name for name, weights in mixes.items() if not any(map(weights.get, usable))]:
            raise CommandError(f"--mix {unusable[0]}: give a weight to one of {', '.join(usable)}")
        with plain_errors(), whole_output(options["out"], labelled_books.input_files(options), parents=True) as folder:
            corpus = _of_books(options) if options["labels"] else _of_features(options["features"])
            folder.mkdir(exist_ok=True)
            result = _simulate(corpus, mixes, options, folder)
            (folder / "simulation.json").write_text(json.dumps(result, indent=2))
        if options["json"]:
            self.stdout.write(json.dumps(result))
            return
        self.stdout.write(
            f"Of {result['pages']:,} pages, {result['positives']:,} have poetry. Labels to find 90% of it:"
        )
        for name, row in result["mixes"].items():
            self.stdout.write(f"{row['median']:7.0f} ({min(row['labels'])} to {max(row['labels'])})  {name}")


def _simulate(
    whole: Corpus, mixes: dict[str, dict[str, float]], options: dict[str, Any], folder: Path
) -> dict[str, Any]:
    """Run every mix with every seed. For one seed, all the mixes get the same pages."""
    runs: dict[str, list[np.ndarray]] = {name: [] for name in mixes}
    corpus = whole
    for seed in tqdm(range(options["seeds"]), unit="seed", leave=False, mininterval=5):
        if options["prevalence"]:
            corpus = whole.thinned(options["prevalence"], np.random.default_rng([seed, 1]))
        for name, weights in mixes.items():
            runs[name].append(replay(corpus, weights, options["budget"], seed))
    positives = int(corpus.positive.sum())
    shown = min(options["budget"], len(corpus.pages))
    found = {name: np.array([run[:shown] for run in its_runs]) for name, its_runs in runs.items()}
    lines = {name: (np.arange(shown) + 1, 100 * each / positives) for name, each in found.items()}
    plot_lines(folder / "simulation.png", lines, xlabel="Labels spent", ylabel="Poetry found, %")
    rows = {}
    for name, its_runs in runs.items():
        labels = [labels_for_enough(run, positives) for run in its_runs]
        rows[name] = {
            "weights": mixes[name],
            "median": float(np.median(labels)),
            "labels": labels,
            "median_found": np.median(found[name], axis=0).tolist(),
        }
    return {"pages": len(corpus.pages), "positives": positives, "mixes": rows}


def _of_features(path: Path) -> Corpus:
    rows = read_feature_rows(path)
    books = np.unique(rows.books, return_inverse=True)[1]
    return Corpus(Profile.of_features(books, rows.features), rows.positive, [""] * len(books))


def _of_books(options: dict[str, Any]) -> Corpus:
    truth = {page: each.positive for page, each in labelled_books.read_truth(options["labels"]).items()}
    with errors_naming(str(options["metadata"])):
        metadata = read_metadata_table(options["metadata"])[0] if options["metadata"] else {}
    languages = {}
    matching = set()
    profiles = []
    texts: dict[labelled_books.Place, str] = {}
    for number, book in enumerate(labelled_books.each_book(options["paths"])):
        pages = {(book.identifier, leaf): page for leaf, page in labelled_books.whole_pages(book).items()}
        if options["fill"]:
            scores = starter().predict(describe_lines(list(map(lines_of, pages.values())))).scores
            truth = {page: False for page, score in zip(pages, scores, strict=True) if score < _NO_POETRY_BELOW} | truth
        about = metadata.get(book.identifier)
        language = (about and about.language) or sure_language_of(page.text for page in pages.values()) or ENGLISH
        languages[number] = language
        profile = Profile.of_book(number, range(len(pages)), list(pages.values()), language)
        profiles.append(profile.only(np.array([page in truth for page in pages])))
        texts |= {place: page.text for place, page in pages.items() if place in truth}
        if about and has_any(options["terms"], language, about.title, about.creator, about.subject):
            matching.add(number)
    labelled_books.check_present(options["labels"], truth, texts)
    positive = np.array([truth[page] for page in texts])
    terms = terms_in_each(options["terms"], languages.values())
    return Corpus(Profile.joined(profiles), positive, list(texts.values()), terms, matching, languages)
