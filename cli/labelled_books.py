"""What the commands that learn from labelled books share."""

from argparse import ArgumentParser
from collections import Counter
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
    table: dict[str, Any] = {"type": Path, "metavar": "TABLE"}
    text: dict[str, Any] = {"type": Path, "action": "append", "default": [], "metavar": "PATH"}
    parser.add_argument("--more-labels", action="append", default=[], help="to learn from, never to test on", **table)
    parser.add_argument("--poems", help="texts known to be verse, or a CSV with a text column", **text)
    parser.add_argument("--prose", help="texts known to be prose", **text)
    parser.add_argument("--rounds", type=at_least(1), default=24, help="of the finder's training; default: 24")
    parser.add_argument("--seed", type=at_least(0), default=0)


def add_source_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="BOOKS", type=Path)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--labels", type=Path, metavar="TABLE", help="of the books' lines, or an export of page labels")
    source.add_argument("--features", type=Path, metavar="FILE", help="pages as Foley released them, with no books")
    parser.add_argument("--out", required=True, type=Path, metavar="FOLDER", help="for the figures and plots")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def input_files(options: dict[str, Any]) -> list[Path]:
    """What the options name to be read, and so what no output may replace. Folders of books may hold other things."""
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
    with errors_naming(str(path)):
        if missing := next((page for page in truth if page not in pages), None):
            raise missing_page_error(*missing, {book for book, _ in pages})


def tell_of_reprints(command: BaseCommand, pages: Sequence[Example]) -> None:
    firsts = cluster_reprints(" ".join(page.texts) for page in pages).tolist()
    books = Counter(first for first, _ in set(zip(firsts, (page.book for page in pages), strict=True)))
    if count := sum(books[first] > 1 for first in firsts):
        command.stderr.write(
            f"Labelled pages that another book reprints, which flatters a test: {count}", style_func=str
        )


def read_texts(options: dict[str, Any]) -> KnownTexts:
    return KnownTexts(
        *([text for path in options[kind] for text in read_passages(path)] for kind in ("poems", "prose"))
    )


def with_line_labels(books: Books, tables: Sequence[Path]) -> dict[Place, Example]:
    """Every page. A later table goes before an earlier."""
    pages = unlabelled_examples(books)
    for path in tables:
        with errors_naming(str(path)):
            pages |= {(page.book, page.leaf): page for page in labelled(pages, books, read_line_labels(path))}
    return pages
