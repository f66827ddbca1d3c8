"""How many exported poems are whole: python -m benchmarks.poems POEMS.jsonl verse-lines.tsv

POEMS is what `export_poems` or `benchmarks.poem_folds` wrote. A labelled poem runs from a `verse-first` to the next
`verse-last`, over labelled pages in a row. An exported poem is scored if all its pages are labelled, unless it has
verse of no labelled poem.
"""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from formats.line_labels import LineLabels, read_line_labels
from measures.matches import Matches

Line = tuple[str, int, int]  # book, leaf and line
Poem = frozenset[Line]

SAME: dict[str, Callable[[Poem, Poem], bool]] = {
    "the very same lines": lambda one, other: one == other,
    "the same first and last line": lambda one, other: (min(one), max(one)) == (min(other), max(other)),
    "nine tenths of their lines shared": lambda one, other: len(one & other) >= 0.9 * len(one | other),
}


def labelled_poems(labels: LineLabels) -> Iterator[Poem]:
    begun: list[Line] = []
    for book, leaf in sorted(labels):
        if (book, leaf - 1) not in labels:
            begun = []
        for line, role in sorted(labels[book, leaf].items()):
            if role == "verse-first":
                begun = [(book, leaf, line)]
            elif begun and role.startswith("verse"):
                begun.append((book, leaf, line))
            if begun and role == "verse-last":
                yield frozenset(begun)
                begun = []


def exported_poems(path: Path) -> Iterator[Poem]:
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        yield frozenset((row["book"], page["leaf"], line) for page in row["pages"] for line in page["lines"])


def scored(exported: Sequence[Poem], gold: Sequence[Poem], labels: LineLabels) -> list[Poem]:
    verse = {
        (*page, line) for page, roles in labels.items() for line, role in roles.items() if role.startswith("verse")
    }
    in_no_poem = verse.difference(*gold)
    on_labelled_pages = [poem for poem in exported if all((book, leaf) in labels for book, leaf, _ in poem)]
    return [poem for poem in on_labelled_pages if not poem & in_no_poem]


def matches(poems: Path, table: Path) -> dict[str, Matches]:
    labels = read_line_labels(table)
    gold = list(labelled_poems(labels))
    found = scored(list(exported_poems(poems)), gold, labels)
    return {
        name: Matches(len(gold), len(found), sum(any(same(poem, each) for each in found) for poem in gold))
        for name, same in SAME.items()
    }


if __name__ == "__main__":
    print(f"{'right if the two have':36}labelled  exported  right  precision  recall     F1")
    for name, each in matches(*map(Path, sys.argv[1:])).items():
        counts = f"{each.gold:8}{each.predicted:10}{each.correct:7}"
        print(f"{name:36}{counts}{each.precision:11.3f}{each.recall:8.3f}{each.f1:7.3f}")
