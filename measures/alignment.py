"""Carrying offsets from one version of a text to another."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from formats.tokens import Token
from measures.diffing import Run, shared_runs
from measures.folding import Folded, Offsets, fold

_SOLID = 6  # characters: a shorter run may be chance
_VARIANT = 12  # so many may differ at once, and still be another spelling
_ALIKE = 0.6
_ROUNDS = 8
_ISLAND, _SHORE = 32, 12  # the least that counts as shared between two gaps, and beside one


class Alignment:
    """The two may differ in tokens, marks and spelling. A longer stretch that they do not share is a gap."""

    def __init__(self, source: str, target: str) -> None:
        self._a, self._b = a, b = fold(source), fold(target)
        self._to, self._reached = np.full(len(a.key), -1), np.zeros(len(b.key), bool)
        self._in_gap = np.ones(len(a.key), bool), np.ones(len(b.key), bool)
        self.lengths, self.matched = (len(a.key), len(b.key)), 0  # in characters, without white space
        for moved in range(_ROUNDS):  # what is left over may be a passage that has moved
            before, (in_a, in_b) = self.matched, map(np.flatnonzero, self._in_gap)
            left_a, left_b = a.only(in_a), b.only(in_b)
            for stretch in _stretches(_slid(shared_runs(left_a.key, left_b.key), left_a, left_b), len(in_a), len(in_b)):
                if not moved or sum(run.size for run in stretch) >= _ISLAND:
                    self._take(stretch, left_a, in_a, in_b)
            if self.matched - before <= len(in_a) // 100:
                break
        self._reached[self._to[self._to >= 0]] = True

    def _take(self, stretch: list[Run], a: Folded, in_a: Offsets, in_b: Offsets) -> None:
        first, last = stretch[0], stretch[-1]
        self._in_gap[0][in_a[first.a : last.a + last.size]] = self._in_gap[1][in_b[first.b : last.b + last.size]] = (
            False
        )
        self.matched += sum(run.size for run in stretch)
        for run, following in pairwise([*stretch, Run(last.a + last.size, last.b + last.size, 0)]):
            i, j = run.a + run.size, run.b + run.size
            self._to[in_a[run.a : i]] = in_b[run.b : j]
            if changed := min(following.a - i, following.b - j):
                if a.breaks[i] and not a.breaks[following.a]:  # they begin a word, so keep to its rest
                    i, j = following.a - changed, following.b - changed
                self._to[in_a[i : i + changed]] = in_b[j : j + changed]

    @property
    def shared(self) -> float:
        """Of the longer text."""
        return self.matched / max(*self.lengths, 1)

    def gaps(self, side: int) -> list[Token]:
        """Of the source, which is 0, or the target."""
        edges = np.flatnonzero(np.diff(self._in_gap[side], prepend=False, append=False)).reshape(-1, 2)
        return [(self._a, self._b)[side].extent(first, end) for first, end in edges.tolist()]

    def carry(self, start: int, end: int) -> Token | None:
        """A range of the source, in the target. None if the target lacks it, or a gap or a move cuts it."""
        places = self._a.within(start, end)
        found = self._to[places][self._to[places] >= 0]
        if self._in_gap[0][places].any() or not len(found) or not 0 <= found[-1] - found[0] < 2 * len(found) + _ISLAND:
            return None
        return self._whole(found[0], found[-1] + 1)

    def settle(self, start: int, end: int) -> Token | None:
        """A range of the target, as it would come back from the source."""
        places = self._b.within(start, end)
        found = np.flatnonzero(self._reached[places]) + places.start
        return None if self._in_gap[1][places].any() or not len(found) else self._whole(found[0], found[-1] + 1)

    def reaches(self, start: int, end: int) -> bool:
        """Whether a range of the target has any counterpart in the source."""
        return bool(self._reached[self._b.within(start, end)].any())

    def _whole(self, first: int, end: int) -> Token | None:
        """With the letters that only the target's spelling has."""
        b = self._b
        if self._in_gap[1][first:end].any():
            return None
        while not b.breaks[first] and not self._reached[first - 1] and b.key[first - 1].isalnum():
            first -= 1
        while not b.breaks[end] and not self._reached[end] and b.key[end].isalnum():
            end += 1
        return b.extent(first, end)


def _slid(runs: list[Run], a: Folded, b: Folded) -> list[Run]:
    """A passage that begins as its sequel does can be cut out in several places. The clearest break is taken."""
    runs = [Run(0, 0, 0), *runs, Run(len(a.key), len(b.key), 0)]
    for number in range(1, len(runs)):
        run, following = runs[number - 1], runs[number]
        i, j = run.a + run.size, run.b + run.size
        if (i == following.a) == (j == following.b):
            continue
        longer, start, end = (b, j, following.b) if i == following.a else (a, i, following.a)
        shifts = [0]
        while -shifts[-1] < run.size and longer.key[start + shifts[-1] - 1] == longer.key[end + shifts[-1] - 1]:
            shifts.append(shifts[-1] - 1)
        shifts.reverse()
        while shifts[-1] < following.size and longer.key[start + shifts[-1]] == longer.key[end + shifts[-1]]:
            shifts.append(shifts[-1] + 1)
        clarity = [int(longer.breaks[start + by]) + int(longer.breaks[end + by]) for by in shifts]
        by = shifts[clarity.index(max(clarity))]
        runs[number - 1] = run._replace(size=run.size + by)
        runs[number] = Run(following.a + by, following.b + by, following.size - by)
    return [run for run in runs if run.size]


def _stretches(runs: list[Run], length_a: int, length_b: int) -> Iterator[list[Run]]:
    """The runs between one gap and the next. An empty run at either end stands for the texts' own ends."""
    opening, closing = Run(0, 0, 0), Run(length_a, length_b, 0)
    stretches, slight = [[opening]], list[Run]()
    for run in (*runs, closing):
        if run is not closing and run.size < _SOLID:
            slight.append(run)
            continue
        last = stretches[-1][-1]
        apart = max(run.a - last.a, run.b - last.b) - last.size
        if (apart <= _VARIANT and last.size + run.size) or sum(each.size for each in slight) >= _ALIKE * apart:
            stretches[-1] += [*slight, run]
        else:
            stretches.append([run])
        slight = []
    for stretch in stretches:
        least = (_ISLAND, _SHORE, 0)[(stretch[0] is opening) + (stretch[-1] is closing)]
        if sum(run.size for run in stretch) >= least:
            yield stretch
