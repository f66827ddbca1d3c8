"""Search at the thesis's size, beside bm25s: python -m benchmarks.searching TAGGED_POEMS.csv [PAGES]

A page is 30 real lines, drawn from three poems. Ours is measured in a process that maps the index, as a server does.
"""

import multiprocessing
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import bm25s
import numpy as np

from formats.search_terms import terms_of
from formats.tagged_poems import read_tagged_poems
from formats.text import read_text
from retrieval.ranking import RANKERS
from retrieval.ranking.base import RankingQuery, SearchSpace
from retrieval.ranking.index import Index
from retrieval.ranking.segments import ARRAYS, Document, Segment, build_segment

_SEGMENT = 100_000
_RESULTS = 100
_WIDTH = 384


class RandomEncoder:
    """Encoding all the pages would take hours, and ranking takes as long whatever the vectors are."""

    def encode(self, text: str) -> np.ndarray:
        return np.random.default_rng(len(text)).normal(size=_WIDTH).astype(np.float32)


def pages(poems: list[list[str]]) -> Iterator[str]:
    random = np.random.default_rng(0)
    while True:
        chosen = (poems[number] for number in random.integers(len(poems), size=3))
        yield "\n".join(poem[line] for poem in chosen for line in random.integers(len(poem), size=10).tolist())


def milliseconds(search: Callable[[str], object], queries: list[str]) -> float:
    """The mean over queries, of the median of three."""

    def once(query: str) -> float:
        start = time.perf_counter()
        search(query)
        return 1000 * (time.perf_counter() - start)

    return statistics.fmean(statistics.median(once(query) for _ in range(3)) for query in queries)


def _array(folder: Path, name: str) -> Path:
    return folder / f"{name}.npy"


def ours(folders: list[Path], query_sets: dict[str, list[str]]) -> tuple[dict[tuple[str, str], float], float]:
    space = SearchSpace(Index([Segment.load(partial(_array, folder)) for folder in folders]))

    def search(name: str, documents: int, terms: int, query: str) -> object:
        asked = RankingQuery(space, query, terms_of(query), documents, terms, encoder=RandomEncoder())  # type: ignore[arg-type]
        return space.best(RANKERS[name].rank(asked).scores, _RESULTS)

    methods = [(name, 10, 50) for name in ("likelihood", "bm25", "expansion", "fusion")] + [("expansion", 30, 100)]
    times = {
        (f"{name} {documents}/{terms}", kind): milliseconds(partial(search, name, documents, terms), queries)
        for name, documents, terms in methods
        for kind, queries in query_sets.items()
    }
    return times, int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 2**20


def main(table: Path, size: int) -> None:
    tagged = read_tagged_poems(read_text(table))
    poems = [[line for line in text.split("\n") if line.strip()] for text in tagged.texts]
    commonest = sorted(tagged.categories, key=lambda tag: -len(tagged.categories[tag]))
    query_sets = {"tags": commonest[:50], "lines": [poem[-1] for poem in poems[::25]]}
    with tempfile.TemporaryDirectory() as scratch:
        folders = list[Path]()
        texts = pages(poems)
        tokens = list[list[int]]()
        numbers = dict[str, int]()
        for first in range(0, size, _SEGMENT):
            some = enumerate(islice(texts, min(_SEGMENT, size - first)), first)
            segment = build_segment(Document(number, 0, text) for number, text in some)
            vectors = np.random.default_rng(first).integers(-40, 40, (len(segment), _WIDTH), np.int8)
            folders.append(Path(tempfile.mkdtemp(dir=scratch)))
            for name in ARRAYS:
                np.save(_array(folders[-1], name), getattr(replace(segment, vectors=vectors), name))
            shared = np.array([numbers.setdefault(str(term), len(numbers)) for term in segment.terms.tolist()], object)
            uses = shared[np.repeat(segment.row_terms, segment.row_counts)]
            tokens += [each.tolist() for each in np.split(uses, segment.lengths.astype(int).cumsum()[:-1])]
        peer = bm25s.BM25()
        peer.index(bm25s.tokenization.Tokenized(tokens, numbers), show_progress=False)

        def search(query: str) -> object:
            return peer.retrieve([list(map(str, terms_of(query)))], k=_RESULTS, show_progress=False)

        query_sets = {kind: [each for each in some if terms_of(each)] for kind, some in query_sets.items()}
        theirs = {kind: milliseconds(search, queries) for kind, queries in query_sets.items()}
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            times, resident = pool.apply(ours, (folders, query_sets))
    print(f"{size:,} pages; bm25s: " + ", ".join(f"{kind} {ms:.1f} ms" for kind, ms in theirs.items()))
    for (name, kind), ms in times.items():
        print(f"{name:20} {kind:6} {ms:6.1f} ms  {ms / theirs[kind]:5.2f} times")
    print(f"resident, at most: {resident:.2f} GB")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 600_000)
