"""The blocks of characters that two strings share, in order and in near-linear time.

Substrings that occur once in each are anchors, as in patience diff. What lies between them is matched by shorter
anchors, and at last by edit distance.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from measures.folding import Offsets, codes_of

_ANCHOR_SIZES = (24, 12, 6)
_SHORT = 200  # strings up to this long, and alike in length, need no anchors
_SMALL = 2000  # strings up to this long are always worth an edit distance
_MOST_EDITS = 4000  # in a long stretch with no anchor, such as one that repeats itself
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Block(NamedTuple):
    """`size` characters that are the same from offset `a` in one string and from offset `b` in the other."""

    a: int
    b: int
    size: int

    @property
    def a_end(self) -> int:
        return self.a + self.size

    @property
    def b_end(self) -> int:
        return self.b + self.size


def matching_blocks(a: str, b: str) -> list[Block]:
    blocks: list[Block] = []
    for block in _blocks(a, b, 0, 0, _ANCHOR_SIZES):
        last = blocks[-1] if blocks else None
        if last and last.a_end == block.a and last.b_end == block.b:
            blocks[-1] = last._replace(size=last.size + block.size)
        elif block.size:
            blocks.append(block)
    return blocks


def anchors(a: str, b: str, size: int) -> tuple[Offsets, Offsets]:
    """The offsets in `a` and in `b` of the substrings of that size that occur once in each, in the order of `a`."""
    if min(len(a), len(b)) < size:
        return np.zeros(0, np.intp), np.zeros(0, np.intp)
    hashes_a, at_a = _occurring_once(a, size)
    hashes_b, at_b = _occurring_once(b, size)
    _, of_a, of_b = np.intersect1d(hashes_a, hashes_b, assume_unique=True, return_indices=True)
    order = at_a[of_a].argsort()
    return at_a[of_a][order], at_b[of_b][order]


def _occurring_once(text: str, size: int) -> tuple[np.ndarray, Offsets]:
    """The hashes and offsets of the substrings of that size that occur only once."""
    codes = codes_of(text)
    hashes = np.zeros(len(text) - size + 1, np.uint64)
    for shift in range(size):
        hashes *= _HASH_MULTIPLIER
        hashes += codes[shift : shift + len(hashes)]
    order = hashes.argsort()
    differs = np.r_[True, np.diff(hashes[order]) != 0, True]
    places = order[differs[:-1] & differs[1:]]
    return hashes[places], places


def _blocks(a: str, b: str, at_a: int, at_b: int, sizes: tuple[int, ...]) -> Iterator[Block]:
    head = Prefix.similarity(a, b)
    tail = Postfix.similarity(a[head:], b[head:])
    yield Block(at_a, at_b, head)
    if head + tail < min(len(a), len(b)):
        yield from _inner_blocks(a[head : len(a) - tail], b[head : len(b) - tail], at_a + head, at_b + head, sizes)
    yield Block(at_a + len(a) - tail, at_b + len(b) - tail, tail)


def _inner_blocks(a: str, b: str, at_a: int, at_b: int, sizes: tuple[int, ...]) -> Iterator[Block]:
    longer = max(len(a), len(b))
    shorter = min(len(a), len(b))
    # Edit distance would scatter a short string over a long one, so it waits until the two are alike in length.
    while sizes and not (longer <= _SHORT and longer - shorter <= _ANCHOR_SIZES[-1]):
        size = sizes[0]
        sizes = sizes[1:]
        if not sizes and longer > _SMALL:  # in long strings, the shortest anchors match by chance
            break
        if chain := _heaviest_chain(*anchors(a, b, size), size):
            i = j = 0  # how far each string is done
            for block in (*chain, Block(len(a), len(b), 0)):
                overlap = max(i - block.a, j - block.b, 0)
                if overlap <= block.size:
                    yield from _blocks(a[i : block.a + overlap], b[j : block.b + overlap], at_a + i, at_b + j, sizes)
                    yield Block(at_a + block.a + overlap, at_b + block.b + overlap, block.size - overlap)
                    i = block.a_end
                    j = block.b_end
            return
    limit = min(_MOST_EDITS, longer // 4)
    if longer <= _SMALL or Levenshtein.distance(a, b, score_cutoff=limit, score_hint=64) <= limit:
        for match in Levenshtein.editops(a, b, score_hint=64).as_matching_blocks():
            yield Block(at_a + match.a, at_b + match.b, match.size)


def _heaviest_chain(in_a: Offsets, in_b: Offsets, size: int) -> list[Block]:
    """Join consecutive anchors into blocks, and choose the blocks in the same order in both strings that hold the most
    anchors.
    """
    if not len(in_a):
        return []
    firsts = np.flatnonzero(np.r_[True, (np.diff(in_a) != 1) | (np.diff(in_b) != 1)])
    counts = np.diff(firsts, append=len(in_a))
    blocks = list(map(Block, in_a[firsts].tolist(), in_b[firsts].tolist(), (counts + size - 1).tolist()))
    # The best chains so far, in the order of where they end in b. A chain that ends later is kept only if heavier.
    ends = [-1]
    weights = [0]
    last_blocks = [-1]
    before = []  # for each block, the one before it in its chain
    for number, block in enumerate(blocks):
        extended = bisect_left(ends, block.b) - 1
        before.append(last_blocks[extended])
        weight = weights[extended] + block.size - size + 1
        end = block.b_end - size
        place = bisect_left(ends, end)
        if weight > weights[place - 1]:
            beaten = slice(place, bisect_right(weights, weight))
            ends[beaten] = [end]
            weights[beaten] = [weight]
            last_blocks[beaten] = [number]
    chain = []
    number = last_blocks[-1]
    while number >= 0:
        chain.append(blocks[number])
        number = before[number]
    return chain[::-1]
