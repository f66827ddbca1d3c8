import json
from argparse import ArgumentParser
from random import Random
from typing import Any

import numpy as np
from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from api_base.arguments import at_least
from cli import labelled_books as given
from cli.errors import plain_errors
from formats.line_labels import has_line_labels
from formats.lines import lines_of
from formats.messages import counted
from formats.outputs import whole_output
from poetry_model.experiments.comparison import Comparison, as_markdown
from poetry_model.experiments.formatting import formatting_models
from poetry_model.features import book_features
from poetry_model.finder.network import starter
from poetry_model.foley_pages import read_feature_rows
from poetry_model.training import Scorer

_OURS = "Scansion"
_ABSENT = {
    "random": "No random subset with both kinds of page: the labels must mark it, as a project's export does.",
    "generalization": "No new books with both kinds of page: hold some out in the project, or give --hold-out.",
}


class Command(BaseCommand):
    help = "Compare the poetry finder with the models of Foley's thesis, in a table and plots."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        given.add_source_arguments(parser)
        parser.add_argument("--hold-out", type=at_least(0), default=0, metavar="N", help="books, at random, as new")
        parser.add_argument("--epochs", type=at_least(1), default=8, help="of the thesis's networks; default: 8")
        given.add_learning_arguments(parser)

    def handle(self, *_: Any, **options: Any) -> None:
        with plain_errors(), whole_output(options["out"], given.input_files(options), parents=True) as staged:
            comparison, models = self._of_books(options) if options["labels"] else _of_features(options)
            staged.mkdir(exist_ok=True)
            for name, scorer in (bar := tqdm(models.items(), unit="model", leave=False)):
                bar.set_description(name)
                if name == _OURS:
                    comparison.add_hybrids()
                comparison.add(name, scorer)
            comparison.write(staged)
        for note in (note for test, note in _ABSENT.items() if test not in comparison.tests):
            self.stderr.write(note, style_func=str)
        self.stdout.write(json.dumps(comparison.table()) if options["json"] else as_markdown(comparison.table()))

    def _of_books(self, options: dict[str, Any]) -> tuple[Comparison, dict[str, Scorer]]:
        from poetry_model.experiments import content, ours  # noqa: PLC0415 - PyTorch is slow to import

        labels = options["labels"]
        seed = options["seed"]
        texts = given.read_texts(options)
        truth = given.read_truth(labels)
        shelf = {}
        features: dict[given.Place, np.ndarray] = {}
        for book in given.each_book(options["paths"]):
            pages = given.whole_pages(book)
            shelf[book.identifier] = {leaf: lines_of(page) for leaf, page in pages.items()}
            rows = zip(pages, book_features(list(pages.values())), strict=True)
            features |= {(book.identifier, leaf): row for leaf, row in rows}
        given.check_present(labels, truth, features)
        books = [book for book, _ in truth]
        positive, random, held_out = np.array([list(vars(each).values()) for each in truth.values()]).T
        comparison = Comparison(books, positive, random, held_out | _held_out(books, options))

        examples = given.with_line_labels(shelf, [*options["more_labels"], *[labels] * has_line_labels(labels)])
        tested = [examples[page] for page in truth]
        given.tell_of_reprints(self, tested)
        models = content.content_models([page.texts for page in tested], positive, texts, options["epochs"], seed)
        models |= formatting_models(np.array([features[page] for page in truth]), positive, seed)
        if has_line_labels(labels):
            return comparison, models | {
                _OURS: ours.trained_anew(tested, [*examples.values()], texts, options["rounds"], seed)
            }
        if seen := set(books) & set(starter().card["books"]):
            self.stderr.write(
                f"The starter has learned from {len(seen)} of these books, which flatters it.", style_func=str
            )
        return comparison, models | {_OURS: ours.adapted(tested, positive)}


def _of_features(options: dict[str, Any]) -> tuple[Comparison, dict[str, Scorer]]:
    rows = read_feature_rows(options["features"])
    comparison = Comparison(rows.books, rows.positive, np.zeros_like(rows.positive), _held_out(rows.books, options))
    return comparison, formatting_models(rows.features, rows.positive, options["seed"])


def _held_out(books: list[str], options: dict[str, Any]) -> np.ndarray:
    if options["hold_out"] >= len(set(books)):
        raise CommandError(f"--hold-out must be fewer than the {counted(len(set(books)), 'labelled book')}")
    return np.isin(books, Random(options["seed"]).sample(sorted(set(books)), options["hold_out"]))
