import json
from argparse import ArgumentParser
from random import Random
from typing import Any

import numpy as np
from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from api_base.arguments import at_least
from cli import labelled_books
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
_MISSING_TEST_NOTES = {
    "random": "No random subset with both kinds of page: the labels must mark it, as a project's export does.",
    "generalization": "No new books with both kinds of page: hold some out in the project, or give --hold-out.",
}


class Command(BaseCommand):
    help = "Compare the poetry finder with the models of Foley's thesis. It writes a table and plots."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        labelled_books.add_source_arguments(parser)
        parser.add_argument(
            "--hold-out",
            type=at_least(0),
            default=0,
            metavar="N",
            help="keep N random books out of all training, and test on them",
        )
        parser.add_argument(
            "--epochs", type=at_least(1), default=8, help="epochs for the thesis's networks; default: 8"
        )
        labelled_books.add_learning_arguments(parser)

    def handle(self, *_: Any, **options: Any) -> None:
        with plain_errors(), whole_output(options["out"], labelled_books.input_files(options), parents=True) as staged:
            comparison, models = self._of_books(options) if options["labels"] else _of_features(options)
            staged.mkdir(exist_ok=True)
            bar = tqdm(models.items(), unit="model", leave=False)
            for name, scorer in bar:
                bar.set_description(name)
                if name == _OURS:
                    comparison.add_hybrids()
                comparison.add(name, scorer)
            comparison.write(staged)
        for test, note in _MISSING_TEST_NOTES.items():
            if test not in comparison.tests:
                self.stderr.write(note, style_func=str)
        self.stdout.write(json.dumps(comparison.table()) if options["json"] else as_markdown(comparison.table()))

    def _of_books(self, options: dict[str, Any]) -> tuple[Comparison, dict[str, Scorer]]:
        from poetry_model.experiments import content, ours  # noqa: PLC0415 - PyTorch is slow to import

        labels = options["labels"]
        seed = options["seed"]
        texts = labelled_books.read_texts(options)
        truth = labelled_books.read_truth(labels)
        lines = {}
        features: dict[labelled_books.Place, np.ndarray] = {}
        for book in labelled_books.each_book(options["paths"]):
            pages = labelled_books.whole_pages(book)
            lines[book.identifier] = {leaf: lines_of(page) for leaf, page in pages.items()}
            rows = zip(pages, book_features(list(pages.values())), strict=True)
            features |= {(book.identifier, leaf): row for leaf, row in rows}
        labelled_books.check_present(labels, truth, features)
        books = [book for book, _ in truth]
        positive = np.array([each.positive for each in truth.values()])
        random = np.array([each.random_sample for each in truth.values()])
        held_out = np.array([each.held_out for each in truth.values()])
        comparison = Comparison(books, positive, random, held_out | _held_out(books, options))

        line_tables = list(options["more_labels"])
        if has_line_labels(labels):
            line_tables.append(labels)
        examples = labelled_books.with_line_labels(lines, line_tables)
        tested = [examples[page] for page in truth]
        labelled_books.warn_of_reprints(self, tested)
        models = content.content_models([page.texts for page in tested], positive, texts, options["epochs"], seed)
        models |= formatting_models(np.array([features[page] for page in truth]), positive, seed)
        if has_line_labels(labels):
            models[_OURS] = ours.trained_anew(tested, list(examples.values()), texts, options["rounds"], seed)
            return comparison, models
        if seen := set(books) & set(starter().card["books"]):
            self.stderr.write(
                f"The starter has learned from {len(seen)} of these books, which flatters it.", style_func=str
            )
        models[_OURS] = ours.adapted(tested, positive)
        return comparison, models


def _of_features(options: dict[str, Any]) -> tuple[Comparison, dict[str, Scorer]]:
    rows = read_feature_rows(options["features"])
    comparison = Comparison(rows.books, rows.positive, np.zeros_like(rows.positive), _held_out(rows.books, options))
    return comparison, formatting_models(rows.features, rows.positive, options["seed"])


def _held_out(books: list[str], options: dict[str, Any]) -> np.ndarray:
    if options["hold_out"] >= len(set(books)):
        raise CommandError(f"--hold-out must be fewer than the {counted(len(set(books)), 'labelled book')}")
    return np.isin(books, Random(options["seed"]).sample(sorted(set(books)), options["hold_out"]))
