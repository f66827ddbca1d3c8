"""How right exported poems are: python -m benchmarks.poems POEMS.jsonl TABLE

POEMS is what `export_poems` or `benchmarks.poem_folds` wrote. TABLE gives roles to the lines of some pages, as for
`train_finder`, or lists every poem of whole books, as in `benchmarks/poem_bounds`.
"""

import csv
import json
import sys
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from formats.line_labels import LineLabels, has_line_labels, read_line_labels
from measures.matches import Matches

Line = tuple[str, int, int]  # book, leaf and line


@dataclass(frozen=True)
class Poem:
    lines: tuple[Line, ...]  # in order. A table of whole books gives only the first and the last
    title_lines: tuple[Line, ...] = ()
    is_quotation: bool = False

    @property
    def book(self) -> str:
        return self.lines[0][0]

    @property
    def first_and_last_page(self) -> Hashable:
        return self.lines[0][:2], self.lines[-1][:2]

    @property
    def first_and_last_line(self) -> Hashable:
        return self.lines[0], self.lines[-1]


def exported_poem(row: dict[str, Any]) -> Poem:
    def lines(key: str) -> tuple[Line, ...]:
        return tuple((row["book"], page["leaf"], line) for page in row["pages"] for line in page.get(key, []))

    return Poem(lines("lines"), lines("title_lines"))


def _matches(gold: Iterable[Hashable], found: Iterable[Hashable]) -> Matches:
    wanted = Counter(gold)
    given = Counter(found)
    return Matches(wanted.total(), given.total(), (wanted & given).total())


def _poem_matches(gold: Sequence[Poem], found: Sequence[Poem], key: Callable[[Poem], Hashable]) -> Matches:
    return _matches(map(key, gold), map(key, found))


def labelled_poems(labels: LineLabels) -> Iterator[Poem]:
    """A labelled poem runs from a `verse-first` to the next `verse-last`, over labelled pages in a row."""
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
                yield Poem(tuple(begun))
                begun = []


def against_line_labels(exported: Sequence[Poem], labels: LineLabels) -> dict[str, Matches]:
    roles = {(*page, line): role for page, its_roles in labels.items() for line, role in its_roles.items()}
    used = Counter((line[0], role) for line, role in roles.items())
    books = {book for book, _ in labels}
    with_titles = {book for book in books if 4 * used[book, "title"] > used[book, "verse-first"]}

    def of_role(role: str, found: Iterable[Line], among: set[str]) -> Matches:
        gold = [line for line in roles if roles[line] == role and line[0] in among]
        return _matches(gold, [line for line in found if line[:2] in labels and line[0] in among])

    # A poem is scored if all its pages are labelled, unless it has verse of no labelled poem.
    gold = list(labelled_poems(labels))
    verse = {line for line, role in roles.items() if role.startswith("verse")}
    in_no_poem = verse.difference(*(poem.lines for poem in gold))
    on_labelled_pages = [poem for poem in exported if all(line[:2] in labels for line in poem.lines)]
    found = [poem for poem in on_labelled_pages if in_no_poem.isdisjoint(poem.lines)]
    found_verse = [line for poem in exported for line in poem.lines if line[:2] in labels]
    return {
        "pages": _matches({line[:2] for line in verse}, {line[:2] for line in found_verse}),
        "lines of verse": _matches(verse, found_verse),
        "first lines": of_role("verse-first", (poem.lines[0] for poem in exported), books),
        "last lines": of_role("verse-last", (poem.lines[-1] for poem in exported), books),
        "title lines": of_role("title", (line for poem in exported for line in poem.title_lines), with_titles),
        "poems, by first and last page": _poem_matches(gold, found, lambda poem: poem.first_and_last_page),
        "poems, by first and last line": _poem_matches(gold, found, lambda poem: poem.first_and_last_line),
        "poems, by all their lines": _poem_matches(gold, found, lambda poem: poem.lines),
    }


def read_bounds(path: Path) -> list[Poem]:
    poems = []
    for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t"):
        first = (row["book"], int(row["first_leaf"]), int(row["first_line"]))
        last = (row["book"], int(row["last_leaf"]), int(row["last_line"]))
        titles = tuple((*first[:2], int(line)) for line in row["title_lines"].split(",") if line)
        poems.append(Poem((first, last), titles, is_quotation=row["kind"] == "quotation"))
    return poems


def against_bounds(exported: Sequence[Poem], gold: Sequence[Poem]) -> dict[str, Matches]:
    """Quotations count as poems, except in the last row, which drops them and whatever was found inside them."""
    found = [poem for poem in exported if poem.book in {each.book for each in gold}]
    quotations = [poem.lines for poem in gold if poem.is_quotation]
    unquoted = [poem for poem in found if not any(a <= poem.lines[0] and poem.lines[-1] <= b for a, b in quotations)]
    return {
        "first lines": _poem_matches(gold, found, lambda poem: poem.lines[0]),
        "last lines": _poem_matches(gold, found, lambda poem: poem.lines[-1]),
        "title lines": _matches(*([line for poem in poems for line in poem.title_lines] for poems in (gold, found))),
        "poems, by first and last page": _poem_matches(gold, found, lambda poem: poem.first_and_last_page),
        "poems, by first and last line": _poem_matches(gold, found, lambda poem: poem.first_and_last_line),
        "the same, without quotations": _poem_matches(
            [poem for poem in gold if not poem.is_quotation], unquoted, lambda poem: poem.first_and_last_line
        ),
    }


def print_table(name: str, figures: dict[str, Matches]) -> None:
    print(f"{name:36}labelled  exported  right  precision  recall     F1")
    for measure, each in figures.items():
        counts = f"{each.gold:8}{each.predicted:10}{each.correct:7}"
        print(f"{measure:36}{counts}{each.precision:11.3f}{each.recall:8.3f}{each.f1:7.3f}")


def main(poems: Path, table: Path) -> None:
    exported = [exported_poem(json.loads(row)) for row in poems.read_text(encoding="utf-8").splitlines()]
    if has_line_labels(table):
        print_table(table.name, against_line_labels(exported, read_line_labels(table)))
        return
    gold = read_bounds(table)
    for book in sorted({poem.book for poem in gold}):
        print_table(book, against_bounds(exported, [poem for poem in gold if poem.book == book]))
    print_table("all the books", against_bounds(exported, gold))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
