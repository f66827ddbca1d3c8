"""How many printed page numbers are inferred, and how many of those are right.

    python -m benchmarks.page_numbers ../shared/data

The rules were tuned on the 17 books in `books` that are not scored here. page_numbers.csv gives the other 14 as runs of
leaves. It is model-labelled, from the OCR of each page's head and foot. The two books in `scans` have their printed
numbers in the names of their files.
"""

import argparse
import csv
import re
from collections import Counter, defaultdict
from pathlib import Path

from formats.books.discovery import books_under
from formats.books.pairing import arrange_leaves
from formats.printed_numbers import Numeral
from formats.running_numbers import infer_numbers


def _labels() -> dict[str, dict[int, str]]:
    numbers: dict[str, dict[int, str]] = defaultdict(dict)
    with Path(__file__).with_suffix(".csv").open() as file:
        for run in csv.DictReader(file):
            first = Numeral.parse(run["first_number"])
            assert first
            for step, leaf in enumerate(range(int(run["first_leaf"]), int(run["last_leaf"]) + 1)):
                numbers[run["book"]][leaf] = str(first + step)
    return numbers


def _score(pairs: list[tuple[str, str]]) -> Counter[str]:
    """Each pair is a page's true number and its inferred one. Any number on an unnumbered page is wrong."""
    return Counter(
        numbered=sum(bool(true) for true, _ in pairs),
        inferred=sum(bool(inferred) for _, inferred in pairs),
        right=sum(true == inferred for true, inferred in pairs if true),
    )


def _print(name: str, counts: Counter[str]) -> None:
    precision = counts["right"] / max(1, counts["inferred"])
    coverage = counts["right"] / max(1, counts["numbered"])
    print(f"{name:30} {dict(counts)} precision {precision:.1%} coverage {coverage:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    labels = _labels()
    paths = [data / "books" / f"{book}_djvu.xml" for book in labels]
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    with books_under([*paths, data / "scans"]) as (books, _):
        for book in books:
            leaves = arrange_leaves(book, lines_only=True)
            inferred = zip(leaves, infer_numbers(leaf.text for leaf in leaves if leaf.text), strict=True)
            if book.identifier in labels:
                truth = "model-labelled"
                pairs = [(labels[book.identifier].get(leaf.number, ""), number) for leaf, number in inferred]
            else:
                truth = "named by their files"
                pairs = [(name[1], number) for leaf, number in inferred if (name := re.match(r"p0*(\d+)", leaf.name))]
            _print(book.identifier, _score(pairs))
            totals[truth].update(_score(pairs))
    for truth, counts in totals.items():
        _print(f"All {truth}", counts)


if __name__ == "__main__":
    main()
