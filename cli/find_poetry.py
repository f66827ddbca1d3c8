"""The `find_poetry` command. It avoids Django, which takes as long to start as thousands of pages take to score."""

import argparse
import hashlib
import json
import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from api_base.arguments import add_encoding_argument, at_least
from formats.books.discovery import books_under
from formats.books.grouping import BookFiles
from formats.books.reading import read_lines
from formats.encodings import text_encoding
from formats.errors import FormatError, errors_naming
from formats.ocr import tesseract
from formats.resumable import resumable_output
from poetry_model.finder.network import STARTER, Finder
from poetry_model.finder.screening import predict_verse


class ScoredBook(NamedTuple):
    rows: bytes  # JSON Lines, one for each page
    notes: list[str]


Result = ScoredBook | FormatError


def main(arguments: Sequence[str]) -> int:
    description = "Score each page of some books for poetry, and list its lines of verse."
    parser = argparse.ArgumentParser("scansion find_poetry", description=description)
    add_arguments(parser)
    return run(parser.parse_args(arguments))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", type=Path, help="a book's file, a folder of books or a ZIP")
    parser.add_argument(
        "--out", required=True, type=Path, metavar="F", help="the JSON Lines file to write; a stopped run resumes"
    )
    parser.add_argument(
        "--model", type=Path, default=STARTER, metavar="M", help="a finder's file; default: the starter finder"
    )
    parser.add_argument(
        "--workers",
        type=at_least(1),
        default=os.cpu_count(),
        metavar="N",
        help="how many books to read at once; default: one for each core",
    )
    parser.add_argument(
        "--ocr-language",
        default=os.environ.get("SCANSION_OCR_LANGUAGE", "eng"),
        metavar="LANG",
        help="the language in which Tesseract reads scans that have no text",
    )
    add_encoding_argument(parser)
    parser.add_argument("--json", action="store_true", help="print the counts as one JSON object")


def run(options: argparse.Namespace) -> int:
    """Return the exit status."""
    tqdm.monitor_interval = 0  # or tqdm starts a thread, and a second thread slows the parsing
    try:
        return _run(options)
    except FormatError as error:
        print(error, file=sys.stderr)
    except (KeyboardInterrupt, BrokenExecutor):
        print("Stopped. The same command goes on from here.", file=sys.stderr)
    return 1


def _run(options: argparse.Namespace) -> int:
    with errors_naming(str(options.model)):
        model = options.model.read_bytes()
        finder = Finder.from_bytes(model)
    with books_under(options.paths, _note) as (books, failures):
        inputs = [options.model, *options.paths, *(file.path for book in books for file in book.sources)]
        if options.out.resolve() in {path.resolve() for path in inputs}:
            raise FormatError("it is one of the files to read, so it cannot be written", file=str(options.out))
        if books:
            settings = [hashlib.sha256(model).hexdigest(), options.ocr_language]
            if options.encoding:
                settings.append(options.encoding)
            keys = [_resume_key(book, *settings) for book in books]
            failures.extend(_write_scores(books, keys, finder, options))
    for failure in failures:
        print(failure, file=sys.stderr)
    return 1 if failures else 0


def _write_scores(
    books: list[BookFiles], keys: list[str], finder: Finder, options: argparse.Namespace
) -> list[FormatError]:
    """Score the books that an earlier run did not finish. Return the errors of those that could not be read."""
    failures = []
    with errors_naming(str(options.out)), resumable_output(options.out, keys) as out:
        left = {key: book for key, book in zip(keys, books, strict=True) if key not in out.done}
        if out.done:
            print(f"Resuming after {len(out.done):,} of {len(books):,} books.", file=sys.stderr)
        results = _results(list(left.values()), finder, options)
        progress = tqdm(left, unit="book", leave=False, delay=5, mininterval=1 if sys.stderr.isatty() else 10)
        for key, result in zip(progress, results, strict=True):
            if isinstance(result, FormatError):
                failures.append(result)
                continue
            out.add(key, result.rows)
            for note in result.notes:
                _note(f"{left[key].shown}: {note}")
    _summarise(options, len(out.done))
    return failures


def _note(note: str) -> None:
    tqdm.write(f"Note: {note}", file=sys.stderr)


def _resume_key(book: BookFiles, *settings: str) -> str:
    """A digest that changes with the book's files or the settings, so that a resumed run scores the book again."""
    files = []
    for file in book.sources:
        stat = file.path.stat()
        is_from_zip = file.path.absolute() != file.place
        modified = 0 if is_from_zip else stat.st_mtime_ns  # a ZIP's files are unpacked anew by every run
        files.append((str(file.place), stat.st_size, modified))
    return hashlib.sha256(repr((book.identifier, files, settings)).encode()).hexdigest()


def _results(books: list[BookFiles], finder: Finder, options: argparse.Namespace) -> Iterator[Result]:
    score = partial(_score, finder, options.ocr_language, options.encoding)
    workers = min(options.workers, len(books))
    if workers < 2:
        yield from map(score, books)
    else:
        with ProcessPoolExecutor(workers, initializer=_end_with_parent) as pool:
            yield from pool.map(score, books)


def _end_with_parent() -> None:
    """Make this worker exit once its parent has gone. It uses a timer, since a second thread would slow the parsing."""
    parent = multiprocessing.parent_process()

    def exit_if_orphaned(*_: object) -> None:
        if parent and not parent.is_alive():
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGALRM, exit_if_orphaned)
    signal.setitimer(signal.ITIMER_REAL, 1, 1)


def _score(finder: Finder, language: str, encoding: str, book: BookFiles) -> Result:
    try:
        with text_encoding(encoding) as encodings:
            pages = read_lines(book, language if tesseract.is_installed() else None)
    except FormatError as error:
        return error
    book.notes += encodings.notes(lambda path: path.name)
    if not any(any(page.texts) for page in pages.values()):
        book.notes.append("it has no text; scans need OCR files, or Tesseract")
    prediction = predict_verse(list(pages.values()), finder)
    scores = (prediction.scores * 1e9 // 1 / 1e9).tolist()  # rounded down, so that only poetry scores 0.5 or more
    rows = (
        {"book": book.identifier, "leaf": leaf, "score": score, "poetry": bool(lines), "verse_lines": lines}
        for leaf, score, lines in zip(pages, scores, prediction.verse_lines(), strict=True)
    )
    return ScoredBook("".join(json.dumps(row) + "\n" for row in rows).encode(), book.notes)


def _summarise(options: argparse.Namespace, books: int) -> None:
    counts = {"books": books, "pages": 0, "poetry": 0}
    with options.out.open("rb") as rows:
        for row in rows:
            counts["pages"] += 1
            if not row.endswith(b"[]}\n"):  # its last field, verse_lines, is not empty
                counts["poetry"] += 1
    in_words = "Books: {books:,}; pages: {pages:,}; with poetry: {poetry:,}.".format(**counts)
    print(json.dumps(counts) if options.json else in_words)
