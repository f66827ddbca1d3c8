"""The poems that a finder finds in books that it has not seen, for `benchmarks.poems` to score.

It takes the arguments of `train_finder`, and trains one finder for each fold by book.
"""

import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cli import labelled_books
from formats.books.reading import read_lines
from formats.lines import PageLines
from poetry_model.finder.network import Finder
from poetry_model.finder.poems import assemble_poems
from poetry_model.finder.role_prediction import predict_roles
from poetry_model.finder.training import fit_finder
from poetry_model.folds import folds_by_book


def poems_of(finder: Finder, book: str, pages: dict[int, PageLines]) -> Iterator[dict[str, Any]]:
    leaves = list(pages)
    lines = list(pages.values())
    for poem in assemble_poems(lines, predict_roles(lines, finder)):
        parts = [
            {"leaf": leaves[part.page], "lines": part.lines, "title_lines": part.title_lines} for part in poem.parts
        ]
        yield {"book": book, "pages": parts}


def poems_by_folds(options: dict[str, Any]) -> Iterator[dict[str, Any]]:
    books = {book.identifier: read_lines(book, None) for book in labelled_books.each_book(options["paths"])}
    pages = labelled_books.with_line_labels(books, [*options["more_labels"], options["labels"]])
    texts = labelled_books.read_texts(options)
    book_of_row = [book for book, _ in labelled_books.read_truth(options["labels"])]
    for fold in folds_by_book(book_of_row):
        unseen = {book_of_row[row] for row in fold}
        seen = [page for page in pages.values() if page.book not in unseen]
        finder = fit_finder(seen, texts, options["rounds"], options["seed"])
        for book in sorted(unseen):
            yield from poems_of(finder, book, books[book])


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", metavar="BOOKS", type=Path)
    parser.add_argument("--labels", required=True, type=Path, metavar="TABLE")
    labelled_books.add_learning_arguments(parser)
    for row in poems_by_folds(vars(parser.parse_args())):
        print(json.dumps(row))
