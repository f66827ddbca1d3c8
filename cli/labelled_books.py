"""What the commands that train or test a poetry finder share: their arguments, and reading labelled books."""

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from api_base.arguments import at_least
from formats.books.discovery import books_under
from formats.books.grouping import BookFiles
from formats.books.pairing import arrange_leaves
from formats.errors import FormatError, errors_naming
from formats.line_labels import read_line_labels
from formats.page import PageText, build_page
from formats.page_truth import PageTruth, read_page_truth
from formats.passages import read_passages
from poems.reprints import cluster_reprints
from poetry_model.finder.augmenting import KnownTexts
from poetry_model.finder.examples import Books, Example, labelled, missing_page_error, unlabelled_examples

Place = tuple[str, int]  # book and leaf


def add_learning_arguments(parser: ArgumentParser) -> None:
    repeatable_path: dict[str, Any] = {"type": Path, "action": "append", "default": []}
    parser.add_argument(
        "--more-labels",
        metavar="TABLE",
        help="more labelled lines, to train on but never to test on",
        **repeatable_path,
    )
    parser.add_argument(
        "--poems", metavar="PATH", help="texts known to be verse, or a CSV with a text column", **repeatable_path
    )
    parser.add_argument("--prose", metavar="PATH", help="texts known to be prose", **repeatable_path)
    parser.add_argument("--rounds", type=at_least(1), default=24, help="rounds of the finder's training; default: 24")
    parser.add_argument("--seed", type=at_least(0), default=0, help="the same seed gives the same result; default: 0")


def add_source_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="BOOKS", type=Path, help="the books: files, folders or ZIPs")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "--labels", type=Path, metavar="TABLE", help="the books' labelled lines, or an export of page labels"
    )
    source.add_argument("--features", type=Path, metavar="FILE", help="Foley's published pages, in place of books")
    parser.add_argument(
        "--out", required=True, type=Path, metavar="FOLDER", help="the folder for the figures and plots"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def input_files(options: dict[str, Any]) -> list[Path]:
    """The files that the command reads, which no output may replace. Other files in a folder of books may be."""
    named = [options.get(name) for name in ("labels", "features", "metadata")]
    for name in ("more_labels", "poems", "prose"):
        named += options.get(name, [])
    named += [path for path in options["paths"] if path.is_file()]
    with books_under([path for path in options["paths"] if path.is_dir()]) as (books, _):
        named += [file.path for book in books for file in book.sources]
    return [path for path in named if path]


def each_book(paths: Sequence[Path]) -> Iterator[BookFiles]:
    if not paths:
        raise FormatError("name the books that the labels are of")
    with books_under(paths) as (books, failures):
        if failures:
            raise failures[0]
        yield from books


def whole_pages(book: BookFiles) -> dict[int, PageText]:
    return {leaf.number: leaf.text or build_page([], 0, 0) for leaf in arrange_leaves(book)}


def read_truth(path: Path) -> dict[Place, PageTruth]:
    with errors_naming(str(path)):
        truth = read_page_truth(path)
        if len({each.positive for each in truth.values()}) < 2:
            raise FormatError("it must have pages both with and without poetry")
    return truth


def check_present(path: Path, truth: Collection[Place], pages: Collection[Place]) -> None:
    """Refuse the labels in `path` if they name a page that the books lack."""
    with errors_naming(str(path)):
        for book, leaf in truth:
            if (book, leaf) not in pages:
                raise missing_page_error(book, leaf, {name for name, _ in pages})


def warn_of_reprints(command: BaseCommand, pages: Sequence[Example]) -> None:
    clusters = cluster_reprints(" ".join(page.texts) for page in pages).tolist()
    books_in = defaultdict(set)
    for cluster, page in zip(clusters, pages, strict=True):
        books_in[cluster].add(page.book)
    if count := sum(len(books_in[cluster]) > 1 for cluster in clusters):
        command.stderr.write(
            f"Labelled pages that another book reprints, which flatters a test: {count}", style_func=str
        )


def read_texts(options: dict[str, Any]) -> KnownTexts:
    poems = [text for path in options["poems"] for text in read_passages(path)]
    prose = [text for path in options["prose"] for text in read_passages(path)]
    return KnownTexts(poems, prose)


def with_line_labels(books: Books, tables: Sequence[Path]) -> dict[Place, Example]:
    """Every page of the books, with the labels that it has. Where tables overlap, the later one wins."""
    pages = unlabelled_examples(books)
    for path in tables:
        with errors_naming(str(path)):
            pages |= {(page.book, page.leaf): page for page in labelled(pages, books, read_line_labels(path))}
    return pages
