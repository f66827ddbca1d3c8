"""Grouping printings into works, beside the clusters of reprints: python -m benchmarks.works POEMS.csv [SEED]

It takes a CSV with `text` and `title` columns, and prints the poems as a library of badly cut books might have them.
"""

import random
import sys
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from sklearn.metrics.cluster import pair_confusion_matrix

from benchmarks.reprints import reprint
from formats.tables import table_rows
from formats.text import read_text
from poems.reprints import cluster_reprints, letters_of
from poems.works.extent import Extent, find_excerpts
from poems.works.grouping import Grouped, Printing, group_printings

_COLUMNS = {"text": ("poemtext", "text"), "title": ("poemtitle", "title")}
_LINES = range(8, 200)
_UNTITLED = 0.25  # about as many titles as the finder misses
_FAULTS = {"whole": 0.55, "excerpt": 0.2, "broken": 0.1, "run together": 0.1, "with an epigraph": 0.05}


@dataclass
class Source:
    title: str
    lines: list[str]


@dataclass
class Made:
    printing: Printing
    poem: int
    share: float  # of that poem's lines
    run_together: bool = False


def read_sources(path: Path) -> list[Source]:
    rows = [row for _, row in table_rows(read_text(path), _COLUMNS, "text", tidy=str)]
    distinct = sorted(set(cluster_reprints(row["text"] for row in rows)))  # the file has reprints of its own
    sources = [
        Source(rows[n]["title"], [line for line in rows[n]["text"].splitlines() if line.strip()]) for n in distinct
    ]
    return [source for source in sources if len(source.lines) in _LINES]


class Library:
    def __init__(self, sources: list[Source], noise: float, rng: random.Random) -> None:
        self.sources = sources
        self.noise = noise
        self.rng = rng
        self.books = count()

    def printings(self) -> list[Made]:
        """Every poem is printed whole once, and a few are printed very often."""
        made = []
        for poem in range(len(self.sources)):
            reprints = min(60, int(self.rng.paretovariate(1.1)))
            for fault in ["whole", *self.rng.choices(list(_FAULTS), list(_FAULTS.values()), k=reprints)]:
                made += self._printed(poem, fault, next(self.books))
        self.rng.shuffle(made)
        return made

    def _printed(self, poem: int, fault: str, book: int) -> list[Made]:
        lines = self.sources[poem].lines
        title = "" if self.rng.random() < _UNTITLED else self.sources[poem].title
        other = self.rng.choice([each for each in range(len(self.sources)) if each != poem])
        other_lines = self.sources[other].lines
        if fault == "excerpt":
            size = self.rng.randint(4, len(lines) // 2)
            start = self.rng.randint(0, len(lines) - size)
            quoted = Printing(self._misread(lines[start : start + size]), book, embedded=True)
            return [Made(quoted, poem, size / len(lines))]
        if fault == "broken":
            cut = self.rng.randint(4, len(lines) - 4)
            first = Made(Printing(self._misread(lines[:cut]), book, title), poem, cut / len(lines))
            return [first, Made(Printing(self._misread(lines[cut:]), book), poem, 1 - first.share)]
        if fault == "run together":
            return [Made(Printing(self._misread(lines + other_lines), book, title), poem, 1, run_together=True)]
        epigraph = other_lines[:4] if fault == "with an epigraph" else []
        return [Made(Printing(self._misread(epigraph + lines), book, title), poem, 1)]

    def _misread(self, lines: list[str]) -> str:
        return reprint("\n".join(lines), self.noise, None, self.rng)


def members_of(groups: list[int]) -> list[list[int]]:
    members = defaultdict(list)
    for place, group in enumerate(groups):
        members[group].append(place)
    return list(members.values())


def group_all(made: list[Made], clusters: list[int]) -> list[Grouped]:
    grouped = {}
    for places in members_of(clusters):
        for place, each in zip(places, group_printings([made[place].printing for place in places]), strict=True):
            grouped[place] = Grouped(places[each.first], each.run_together)
    return [grouped[place] for place in range(len(made))]


def grouping_figures(made: list[Made], groups: list[int]) -> str:
    """Printings of two poems run together take part in the grouping, but are not scored: no one work is right."""
    groups = [group for group, each in zip(groups, made, strict=True) if not each.run_together]
    made = [each for each in made if not each.run_together]
    (_, wrong), (missed, right) = pair_confusion_matrix([each.poem for each in made], groups)
    true_members = {tuple(places) for places in members_of([each.poem for each in made])}
    exact = len(true_members & {tuple(places) for places in members_of(groups)}) / len(true_members)
    largest = max(len({made[place].poem for place in places}) for places in members_of(groups))
    return (
        f"pairs' precision {right / (right + wrong):.3f}, recall {right / (right + missed):.3f}; "
        f"works wholly right {exact:.3f}; most poems in one group {largest}"
    )


def extent_figures(made: list[Made], grouped: list[Grouped]) -> str:
    """A printing with from 70% to 90% of its poem's lines is neither plainly whole nor an excerpt, and is left out."""
    counts: Counter[tuple[bool, bool]] = Counter()
    for places in members_of([each.first for each in grouped]):
        extents = [_extent(made[place].printing, grouped[place]) for place in places]
        for place, excerpt in zip(places, find_excerpts(extents), strict=True):
            if not 0.7 < made[place].share < 0.9:
                counts[made[place].share <= 0.7, excerpt] += 1
    right = counts[True, True]
    precision = right / (right + counts[False, True])
    return f"excerpts' precision {precision:.3f}, recall {right / (right + counts[True, False]):.3f}"


def _extent(printing: Printing, grouped: Grouped) -> Extent:
    return Extent(len(letters_of(printing.text)), printing.book, bool(printing.title), grouped.run_together)


def main(path: Path, seed: int) -> None:
    sources = read_sources(path)
    for noise in (0.02, 0.05, 0.1):
        made = Library(sources, noise, random.Random(seed)).printings()
        clusters = cluster_reprints(each.printing.text for each in made).tolist()
        started = time.process_time()
        grouped = group_all(made, clusters)
        seconds = time.process_time() - started
        print(f"{noise:.0%} of characters wrong, {len(made):,} printings of {len(sources):,} poems")
        print(f"  clusters: {grouping_figures(made, clusters)}")
        print(f"  works:    {grouping_figures(made, [each.first for each in grouped])}")
        print(f"            {extent_figures(made, grouped)}; {seconds:.1f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]), seed=int(sys.argv[2]) if len(sys.argv) > 2 else 0)
