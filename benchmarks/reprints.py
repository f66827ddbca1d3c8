"""Clustering reprints: how well on noised copies of real poems, and how fast on many pages made from their words.

Takes a CSV with a text column, or a folder of texts.
"""

import random
import sys
import time
import tracemalloc
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from sklearn.metrics.cluster import pair_confusion_matrix

from formats.passages import read_passages
from poems.reprints import cluster_reprints

_OCR_ERRORS = ["", "i", "l", "c", "e", "rn", "h", "^", " "]


def reprint(poem: str, noise: float, fewest_lines: int | None, rng: random.Random) -> str:
    lines = [line for line in poem.split("\n") if line.strip()]
    size = rng.randint(min(len(lines), fewest_lines), len(lines)) if fewest_lines else len(lines)
    first = rng.randint(0, len(lines) - size)
    letters = list("\n".join(lines[first : first + size]))
    for place in rng.sample(range(len(letters)), round(noise * len(letters))):
        letters[place] = rng.choice(_OCR_ERRORS)
    return "".join(letters)


def pair_figures(truth: list[int], texts: list[str]) -> str:
    (_, wrong), (missed, right) = pair_confusion_matrix(truth, cluster_reprints(texts))
    return f"precision {right / (right + wrong):.3f}, recall {right / (right + missed):.3f}"


def accuracy(poems: list[str], rng: random.Random) -> None:
    """Cluster three copies of each poem, each with its own OCR errors. The first copy is always whole."""
    for noise in (0.02, 0.05, 0.1):
        for name, fewest in (("whole", None), ("excerpts of 4 lines or more", 4)):
            texts = [reprint(poem, noise, lines, rng) for poem in poems for lines in (None, fewest, fewest)]
            print(f"{noise:.0%} of characters wrong, {name}:", pair_figures([n // 3 for n in range(len(texts))], texts))


def speed(poems: list[str], rng: random.Random) -> None:
    """Cluster pages of 150 words, made by a bigram model of the poems. A quarter of them are reprints."""
    words = " ".join(poems).split()
    follows = defaultdict(list)
    for word, after in pairwise([*words, words[0]]):
        follows[word].append(after)
    texts: list[str] = []
    truth: list[int] = []
    for size in (10_000, 100_000):
        while len(texts) < size:
            if texts and rng.random() < 0.25:
                truth.append(truth[rng.randrange(len(texts))])  # much-reprinted pages are likelier to recur
                texts.append(reprint(texts[truth[-1]], 0.03, 4, rng))
            else:
                page = [rng.choice(words)]
                page.extend(rng.choice(follows[page[-1]]) for _ in range(149))
                truth.append(len(texts))
                texts.append("\n".join(" ".join(page[start : start + 7]) for start in range(0, 150, 7)))
        started = time.perf_counter()
        figures = pair_figures(truth, texts)
        seconds = time.perf_counter() - started
        tracemalloc.start()
        cluster_reprints(texts)
        print(f"{size:,} pages: {seconds:.1f} s, {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB; {figures}")
        tracemalloc.stop()


if __name__ == "__main__":
    given = read_passages(Path(sys.argv[1]))
    given = [given[first] for first in sorted(set(cluster_reprints(given)))]  # the file has reprints of its own
    accuracy(given, random.Random(0))
    speed(given, random.Random(0))
