"""The runs that two strings share, in order and in near-linear time.

Stretches that occur once in each are anchors, as in patience diff. What lies between them is matched by shorter
anchors, and at last by edit distance.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from measures.folding import Offsets, codes_of

_ANCHORS = (24, 12, 6)
_SHORT, _SMALL = 200, 2000
_MOST_EDITS = 4000  # in a long stretch with no anchor, such as one that repeats itself
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Run(NamedTuple):
    a: int
    b: int
    size: int


def shared_runs(a: str, b: str) -> list[Run]:
    runs: list[Run] = []
    for run in _runs(a, b, 0, 0, _ANCHORS):
        if runs and (last := runs[-1]).a + last.size == run.a and last.b + last.size == run.b:
            runs[-1] = last._replace(size=last.size + run.size)
        elif run.size:
            runs.append(run)
    return runs


def anchors(a: str, b: str, size: int) -> tuple[Offsets, Offsets]:
    """Where the stretches of that size which each has just once lie in the two, in the first one's order."""
    if min(len(a), len(b)) < size:
        return np.zeros(0, np.intp), np.zeros(0, np.intp)
    (in_a, at_a), (in_b, at_b) = _occurring_once(a, size), _occurring_once(b, size)
    _, of_a, of_b = np.intersect1d(in_a, in_b, assume_unique=True, return_indices=True)
    order = at_a[of_a].argsort()
    return at_a[of_a][order], at_b[of_b][order]


def _occurring_once(text: str, size: int) -> tuple[np.ndarray, Offsets]:
    codes, hashes = codes_of(text), np.zeros(len(text) - size + 1, np.uint64)
    for shift in range(size):
        hashes *= _MIXER
        hashes += codes[shift : shift + len(hashes)]
    order = hashes.argsort()
    differs = np.r_[True, np.diff(hashes[order]) != 0, True]
    places = order[differs[:-1] & differs[1:]]
    return hashes[places], places


def _runs(a: str, b: str, at_a: int, at_b: int, sizes: tuple[int, ...]) -> Iterator[Run]:
    head = Prefix.similarity(a, b)
    tail = Postfix.similarity(a[head:], b[head:])
    yield Run(at_a, at_b, head)
    if head + tail < min(len(a), len(b)):
        yield from _within(a[head : len(a) - tail], b[head : len(b) - tail], at_a + head, at_b + head, sizes)
    yield Run(at_a + len(a) - tail, at_b + len(b) - tail, tail)


def _within(a: str, b: str, at_a: int, at_b: int, sizes: tuple[int, ...]) -> Iterator[Run]:
    longer, shorter = max(len(a), len(b)), min(len(a), len(b))
    # Edit distance would scatter a short string over a long one, so it waits until the two are alike in length.
    while sizes and not (longer <= _SHORT and longer - shorter <= _ANCHORS[-1]):
        size, sizes = sizes[0], sizes[1:]
        if (sizes or longer <= _SMALL) and (chain := _heaviest_chain(*anchors(a, b, size), size)):
            i = j = 0
            for run in (*chain, Run(len(a), len(b), 0)):
                if (shared := max(i - run.a, j - run.b, 0)) <= run.size:
                    yield from _runs(a[i : run.a + shared], b[j : run.b + shared], at_a + i, at_b + j, sizes)
                    yield Run(at_a + run.a + shared, at_b + run.b + shared, run.size - shared)
                    i, j = run.a + run.size, run.b + run.size
            return
    limit = min(_MOST_EDITS, longer // 4)
    if longer <= _SMALL or Levenshtein.distance(a, b, score_cutoff=limit, score_hint=64) <= limit:
        for block in Levenshtein.editops(a, b, score_hint=64).as_matching_blocks():
            yield Run(at_a + block.a, at_b + block.b, block.size)


def _heaviest_chain(in_a: Offsets, in_b: Offsets, size: int) -> list[Run]:
    """Of the runs of anchors, those that keep their order in both strings and hold the most."""
    if not len(in_a):
        return []
    firsts = np.flatnonzero(np.r_[True, (np.diff(in_a) != 1) | (np.diff(in_b) != 1)])
    counts = np.diff(firsts, append=len(in_a))
    runs = list(map(Run, in_a[firsts].tolist(), in_b[firsts].tolist(), (counts + size - 1).tolist()))
    ends, weights, lasts, before = [-1], [0], [-1], []  # the best chains so far: the later they end, the heavier
    for number, run in enumerate(runs):
        best, end = bisect_left(ends, run.b) - 1, run.b + run.size - size
        before.append(lasts[best])
        weight, place = weights[best] + run.size - size + 1, bisect_left(ends, end)
        if weight > weights[place - 1]:
            beaten = slice(place, bisect_right(weights, weight))
            ends[beaten], weights[beaten], lasts[beaten] = [end], [weight], [number]
    chain, number = [], lasts[-1]
    while number >= 0:
        chain.append(runs[number])
        number = before[number]
    return chain[::-1]
