import json
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from api_base.arguments import at_least
from api_base.commands import say
from cli.errors import plain_errors
from cli.labelled_books import (
    add_learning_arguments,
    each_book,
    input_files,
    read_texts,
    read_truth,
    warn_of_reprints,
    with_line_labels,
)
from formats.books.reading import read_lines
from formats.outputs import whole_output
from poetry_model.finder.scoring import figures, scored_pages
from poetry_model.folds import FOLDS, folds_by_book


class Command(BaseCommand):
    help = "Train a poetry finder on labelled lines. It is tested on books that it has not seen."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths", nargs="+", metavar="BOOKS", type=Path, help="the books; their unlabelled pages help too"
        )
        parser.add_argument(
            "--labels",
            required=True,
            type=Path,
            metavar="TABLE",
            help="a table with the columns book, leaf, line and role",
        )
        parser.add_argument("--out", required=True, type=Path, metavar="M", help="the model's file, to write")
        parser.add_argument(
            "--folds",
            type=at_least(0),
            default=FOLDS,
            help="how many groups of books to test on in turn; 0 for no test",
        )
        add_learning_arguments(parser)
        parser.add_argument(
            "--json", action="store_true", help="print what it learned from and its scores as one JSON object"
        )

    def handle(self, *_: Any, **options: Any) -> None:
        if options["out"].is_dir() or not options["out"].parent.is_dir():
            raise CommandError(f"{options['out']}: the model must be a file in a folder that exists")
        with plain_errors(), whole_output(options["out"], input_files(options)) as staged:
            card = self._train(options, staged)
        if options["json"]:
            say(self, json.dumps(card), beside=options["out"])
        else:
            for name, value in card["by_book"].items():
                say(self, f"{name:<16}{round(value, 4)}", beside=options["out"])

    def _train(self, options: dict[str, Any], model_file: Path) -> dict[str, Any]:
        from poetry_model.finder.training import fit_finder  # noqa: PLC0415 - PyTorch is slow to import

        truth = read_truth(options["labels"])
        texts = read_texts(options)
        rounds = options["rounds"]
        book_lines = {book.identifier: read_lines(book, None) for book in each_book(options["paths"])}
        examples = with_line_labels(book_lines, [*options["more_labels"], options["labels"]])
        warn_of_reprints(self, [examples[page] for page in truth])
        folds = _books_of_folds([book for book, _ in truth], options["folds"])
        scored = []
        with tqdm(total=rounds * (len(folds) + 1), desc="Training", leave=False, mininterval=5) as bar:
            for held_out in [*folds, set()]:  # the last finder, which is saved, learns from every book
                pages = [page for page in examples.values() if page.book not in held_out]
                finder = fit_finder(pages, texts, rounds, options["seed"], bar.update)
                if tested := [examples[page] for page in truth if page[0] in held_out]:
                    scored += scored_pages(finder, tested)
        card = {
            "books": sorted(book_lines),
            "labels": [path.name for path in (options["labels"], *options["more_labels"])],
            "labelled_pages": sum(page.is_labelled for page in examples.values()),
            "pages": len(examples),
            "poems": len(texts.poems),
            "prose_texts": len(texts.prose),
            "rounds": rounds,
            "seed": options["seed"],
            "folds": list(map(sorted, folds)),
            "by_book": figures(scored) if scored else {},
        }
        model_file.write_bytes(replace(finder, card=card).to_bytes())
        return card


def _books_of_folds(book_of_each_page: list[str], count: int) -> list[set[str]]:
    if not count:
        return []
    folds = [{book_of_each_page[row] for row in fold} for fold in folds_by_book(book_of_each_page, count)]
    if len(folds) == 1:
        raise CommandError("a test by book needs two folds and two labelled books; or give --folds 0")
    return folds
