"""Carrying offsets from one version of a text to another."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from formats.tokens import Token
from measures.diffing import Block, matching_blocks
from measures.folding import Folded, Offsets, fold

# Lengths are in characters of the folded texts.
_SHORTEST_RELIABLE = 6  # a shorter matching block may be chance
_LONGEST_VARIANT = 12  # a difference up to this long is another spelling, not a gap
_SHORTEST_BETWEEN_GAPS = 32  # less shared text between two gaps is taken for chance
_SHORTEST_BESIDE_A_GAP = 12  # likewise between a gap and an end of the texts
_LEAST_ALIKE = 0.6  # the share of a longer difference that short blocks must match, if it is not to be a gap
_MOST_PASSES = 8


class Alignment:
    """The two texts may differ in tokens, punctuation and spelling. A longer passage that only one has is a gap."""

    def __init__(self, source: str, target: str) -> None:
        self._source = fold(source)
        self._target = fold(target)
        # These three count folded characters, so white space is not among them.
        self.source_length = len(self._source.key)
        self.target_length = len(self._target.key)
        self.matched = 0
        self._to_target = np.full(self.source_length, -1)  # each character's place in the target, or -1
        self._in_source_gap = np.ones(self.source_length, bool)
        self._in_target_gap = np.ones(self.target_length, bool)
        self._align()
        self._has_counterpart = np.zeros(self.target_length, bool)
        self._has_counterpart[self._to_target[self._to_target >= 0]] = True

    def _align(self) -> None:
        """Each later pass aligns what is still in gaps, which may be passages that have moved."""
        for number in range(_MOST_PASSES):
            matched_before = self.matched
            source_places = np.flatnonzero(self._in_source_gap)
            target_places = np.flatnonzero(self._in_target_gap)
            source = self._source.only(source_places)
            target = self._target.only(target_places)
            blocks = _with_gaps_at_breaks(matching_blocks(source.key, target.key), source, target)
            for passage in _shared_passages(blocks, len(source_places), len(target_places)):
                if number == 0 or _size(passage) >= _SHORTEST_BETWEEN_GAPS:
                    self._record(passage, source, source_places, target_places)
            if self.matched - matched_before <= len(source_places) // 100:
                break

    def _record(self, passage: list[Block], source: Folded, source_places: Offsets, target_places: Offsets) -> None:
        first = passage[0]
        last = passage[-1]
        self._in_source_gap[source_places[first.a : last.a_end]] = False
        self._in_target_gap[target_places[first.b : last.b_end]] = False
        self.matched += _size(passage)
        for block, following in pairwise([*passage, Block(last.a_end, last.b_end, 0)]):
            self._to_target[source_places[block.a : block.a_end]] = target_places[block.b : block.b_end]
            # The characters that differ between two blocks are paired one to one, as far as both texts have some.
            a = block.a_end
            b = block.b_end
            if changed := min(following.a - a, following.b - b):
                if (
                    source.breaks[a] and not source.breaks[following.a]
                ):  # they begin a word: pair those next to its rest
                    a = following.a - changed
                    b = following.b - changed
                self._to_target[source_places[a : a + changed]] = target_places[b : b + changed]

    @property
    def shared(self) -> float:
        """The share of the longer text that was matched."""
        return self.matched / max(self.source_length, self.target_length, 1)

    def source_gaps(self) -> list[Token]:
        """The ranges of the source that the target lacks."""
        return _gaps(self._source, self._in_source_gap)

    def target_gaps(self) -> list[Token]:
        """The ranges of the target that the source lacks."""
        return _gaps(self._target, self._in_target_gap)

    def passages(self, source_cuts: Sequence[int], target_cuts: Sequence[int]) -> list[tuple[Token, Token]]:
        """The ranges of the source and of the target that match. Each ends at a gap, a move, or one of the cuts."""
        in_source = np.flatnonzero(self._to_target >= 0)
        in_target = self._to_target[in_source]
        ends_one = np.diff(self._has_counterpart.cumsum()[in_target]) != 1  # what follows lies elsewhere in the target
        ends_one |= np.diff(_stretches(self._source, self._in_source_gap, source_cuts)[in_source]) != 0
        ends_one |= np.diff(_stretches(self._target, self._in_target_gap, target_cuts)[in_target]) != 0
        edges = np.flatnonzero(ends_one) + 1
        return [
            (self._source.extent(source[0], source[-1] + 1), self._target.extent(target[0], target[-1] + 1))
            for source, target in zip(np.split(in_source, edges), np.split(in_target, edges), strict=True)
            if len(source)
        ]

    def carry(self, start: int, end: int) -> Token | None:
        """Where a range of the source lies in the target. None if the target lacks it, or a gap or a move cuts it."""
        places = self._source.within(start, end)
        in_target = self._to_target[places]
        found = in_target[in_target >= 0]
        if self._in_source_gap[places].any() or not len(found):
            return None
        stays_together = 0 <= found[-1] - found[0] < 2 * len(found) + _SHORTEST_BETWEEN_GAPS
        return self._target_range(found[0], found[-1] + 1) if stays_together else None

    def round_trip(self, start: int, end: int) -> Token | None:
        """A range of the target, as it would be after being carried to the source and back."""
        places = self._target.within(start, end)
        found = np.flatnonzero(self._has_counterpart[places]) + places.start
        if self._in_target_gap[places].any() or not len(found):
            return None
        return self._target_range(found[0], found[-1] + 1)

    def reaches(self, start: int, end: int) -> bool:
        """Whether a range of the target has any counterpart in the source."""
        return bool(self._has_counterpart[self._target.within(start, end)].any())

    def _target_range(self, first: int, end: int) -> Token | None:
        """The text's range for these folded characters, widened over letters that only the target's spelling has."""
        target = self._target
        if self._in_target_gap[first:end].any():
            return None
        while not target.breaks[first] and not self._has_counterpart[first - 1] and target.key[first - 1].isalnum():
            first -= 1
        while not target.breaks[end] and not self._has_counterpart[end] and target.key[end].isalnum():
            end += 1
        return target.extent(first, end)


def _size(blocks: list[Block]) -> int:
    return sum(block.size for block in blocks)


def _stretches(text: Folded, in_gap: NDArray[np.bool_], cuts: Sequence[int]) -> Offsets:
    """For each folded character, a number that grows at every gap and cut."""
    steps = np.append(in_gap, False)
    steps[[text.within(0, cut).stop for cut in cuts]] = True
    return steps.cumsum()


def _gaps(text: Folded, in_gap: NDArray[np.bool_]) -> list[Token]:
    edges = np.flatnonzero(np.diff(in_gap, prepend=False, append=False)).reshape(-1, 2)
    return [text.extent(first, end) for first, end in edges.tolist()]


def _with_gaps_at_breaks(blocks: list[Block], a: Folded, b: Folded) -> list[Block]:
    """Slide each insertion to the clearest break between lines, sentences or words.

    An inserted passage that begins like the text after it could be cut out in several places.
    """
    blocks = [Block(0, 0, 0), *blocks, Block(len(a.key), len(b.key), 0)]
    for number in range(1, len(blocks)):
        block = blocks[number - 1]
        following = blocks[number]
        a_has_more = block.a_end != following.a
        b_has_more = block.b_end != following.b
        if a_has_more == b_has_more:
            continue
        if a_has_more:
            shift = _best_shift(a, block.a_end, following.a, block.size, following.size)
        else:
            shift = _best_shift(b, block.b_end, following.b, block.size, following.size)
        blocks[number - 1] = block._replace(size=block.size + shift)
        blocks[number] = Block(following.a + shift, following.b + shift, following.size - shift)
    return [block for block in blocks if block.size]


def _best_shift(text: Folded, start: int, end: int, most_back: int, most_forward: int) -> int:
    """Of the shifts of an insertion that leave the same text around it, the one with the strongest breaks."""
    back = 0
    while back < most_back and text.key[start - back - 1] == text.key[end - back - 1]:
        back += 1
    forward = 0
    while forward < most_forward and text.key[start + forward] == text.key[end + forward]:
        forward += 1
    shifts = range(-back, forward + 1)
    return max(shifts, key=lambda shift: int(text.breaks[start + shift]) + int(text.breaks[end + shift]))


def _shared_passages(blocks: list[Block], length_a: int, length_b: int) -> Iterator[list[Block]]:
    """Group the blocks that lie between one gap and the next. Empty blocks stand for the texts' start and end."""
    opening = Block(0, 0, 0)
    closing = Block(length_a, length_b, 0)
    passages = [[opening]]
    short_blocks: list[Block] = []
    for block in (*blocks, closing):
        if block is not closing and block.size < _SHORTEST_RELIABLE:
            short_blocks.append(block)
            continue
        last = passages[-1][-1]
        apart = max(block.a - last.a_end, block.b - last.b_end)
        is_variant = apart <= _LONGEST_VARIANT and last.size + block.size > 0
        if is_variant or _size(short_blocks) >= _LEAST_ALIKE * apart:
            passages[-1] += [*short_blocks, block]
        else:
            passages.append([block])
        short_blocks = []
    for passage in passages:
        at_start = passage[0] is opening
        at_end = passage[-1] is closing
        shortest = _SHORTEST_BESIDE_A_GAP if at_start or at_end else _SHORTEST_BETWEEN_GAPS
        if (at_start and at_end) or _size(passage) >= shortest:
            yield passage
