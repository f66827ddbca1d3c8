"""The difference between two texts, as edits. Words are matched first, so that a word that stayed is never touched."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, product, starmap
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel, Levenshtein

Range = tuple[int, int]

_TOKEN = regex.compile(r"\w+|\S")
_WORD = regex.compile(r"\S+")
_LEAST_LIKENESS = 0.5
_MOST_PAIRS = 100
_EXTRA_EDITS = 2


class Edit(NamedTuple):
    """The characters from `start` to `end` of the old text became those from `new_start` to `new_end` of the new."""

    start: int
    end: int
    new_start: int
    new_end: int

    @property
    def inverse(self) -> "Edit":
        return Edit(self.new_start, self.new_end, self.start, self.end)

    def shifted(self, old: int, new: int) -> "Edit":
        return Edit(self.start + old, self.end + old, self.new_start + new, self.new_end + new)


def line_starts(text: str) -> list[int]:
    """Where each line starts, and then where one more would."""
    return list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))


def line_edits(old: str, new: str) -> list[Edit]:
    """For two texts with the same number of lines. No edit crosses a line end."""
    lines = zip(old.split("\n"), new.split("\n"), line_starts(old)[:-1], line_starts(new)[:-1], strict=True)
    return [
        edit.shifted(old_start, new_start)
        for before, after, old_start, new_start in lines
        if before != after
        for edit in find_edits(before, after)
    ]


def find_edits(old: str, new: str) -> list[Edit]:
    """The edits in order. Where a repeated word leaves it unknown which copy came or went, one edit covers them all."""
    old_tokens = list(_TOKEN.finditer(old))
    new_tokens = list(_TOKEN.finditer(new))
    old_words = [token[0] for token in old_tokens]
    new_words = [token[0] for token in new_tokens]
    pairs = _matched_words(old_words, new_words)
    doubtful = _doubtful_pairs(pairs, old_words, new_words)

    edits: list[Edit] = []
    old_done = 0
    new_done = 0
    is_ambiguous = False
    for pair in pairs:
        if pair in doubtful:
            is_ambiguous = True
            continue
        old_token = old_tokens[pair[0]]
        new_token = new_tokens[pair[1]]
        edits += _edits_in_gap(old, new, Edit(old_done, old_token.start(), new_done, new_token.start()), is_ambiguous)
        old_done = old_token.end()
        new_done = new_token.end()
        is_ambiguous = False
    return edits + _edits_in_gap(old, new, Edit(old_done, len(old), new_done, len(new)), is_ambiguous)


def _matched_words(old: list[str], new: list[str]) -> list[Range]:
    """The places of the words that stayed. Of two ways that keep as many, the one that moves fewer is taken."""
    numbers = {word: number for number, word in enumerate(dict.fromkeys(old + new))}
    old_numbers = [numbers[word] for word in old]
    new_numbers = [numbers[word] for word in new]
    ways = []
    for metric in (Levenshtein, Indel):
        blocks = metric.editops(old_numbers, new_numbers).as_matching_blocks()
        ways.append([(block.a + step, block.b + step) for block in blocks for step in range(block.size)])
    return max(ways, key=len)


def _doubtful_pairs(pairs: list[Range], old: list[str], new: list[str]) -> set[Range]:
    """The matches next to words that were only added or only removed, which those words could equally have had."""
    doubtful: set[Range] = set()
    matched = set(pairs)
    previous = (-1, -1)
    for pair in [*pairs, (len(old), len(new))]:
        removed = pair[0] - previous[0] - 1
        added = pair[1] - previous[1] - 1
        if removed and not added:
            doubtful.update(_repeats(matched, pair, +1, old, 0, removed))
            doubtful.update(_repeats(matched, previous, -1, old, 0, removed))
        elif added and not removed:
            doubtful.update(_repeats(matched, pair, +1, new, 1, added))
            doubtful.update(_repeats(matched, previous, -1, new, 1, added))
        previous = pair
    return doubtful


def _repeats(
    matched: set[Range], pair: Range, step: int, words: Sequence[str], side: int, distance: int
) -> Iterator[Range]:
    """Walk away from a gap of `distance` words, for as long as the matched words repeat those in the gap."""
    while pair in matched and words[pair[side]] == words[pair[side] - step * distance]:
        yield pair
        pair = (pair[0] + step, pair[1] + step)


def _edits_in_gap(old: str, new: str, gap: Edit, is_ambiguous: bool) -> list[Edit]:
    before = old[gap.start : gap.end]
    after = new[gap.new_start : gap.new_end]
    if before == after:
        return []
    edits = [_without_shared_space(before, after)] if is_ambiguous else _word_edits(before, after)
    return [edit.shifted(gap.start, gap.new_start) for edit in edits]


def _without_shared_space(before: str, after: str) -> Edit:
    head = min(len(text) - len(text.lstrip()) for text in (before, after))
    tail = min(len(text) - len(text.rstrip()) for text in (before, after))
    if before[:head] != after[:head]:
        head = 0
    if before[len(before) - tail :] != after[len(after) - tail :]:
        tail = 0
    return Edit(head, len(before) - tail, head, len(after) - tail)


def _word_edits(before: str, after: str) -> list[Edit]:
    """Keep a mended word's edits within it, or its letters would be matched with those of a word added beside it."""
    if pair := _mended_word(before, after):
        rest = Edit(pair.end, len(before), pair.new_end, len(after))
        parts = [Edit(0, pair.start, 0, pair.new_start), pair, rest]
        texts = [(before[part.start : part.end], after[part.new_start : part.new_end]) for part in parts]
        # Words that were only split or joined cost far less as characters.
        if sum(starmap(Levenshtein.distance, texts)) <= Levenshtein.distance(before, after) + _EXTRA_EDITS:
            return [
                edit.shifted(part.start, part.new_start)
                for part, (old, new) in zip(parts, texts, strict=True)
                for edit in _word_edits(old, new)
            ]
    return _character_edits(before, after)


def _mended_word(before: str, after: str) -> Edit | None:
    """The two words that are most alike, if a word was added or removed as well."""
    old_words = list(_WORD.finditer(before))
    new_words = list(_WORD.finditer(after))
    if len(old_words) == len(new_words) or not 0 < len(old_words) * len(new_words) <= _MOST_PAIRS:
        return None
    likeness = {
        Edit(*old.span(), *new.span()): Indel.normalized_similarity(old[0], new[0])
        for old, new in product(old_words, new_words)
    }
    best = max(likeness, key=likeness.__getitem__)
    return best if likeness[best] >= _LEAST_LIKENESS else None


def _character_edits(before: str, after: str) -> list[Edit]:
    edits: list[Edit] = []
    for change in Levenshtein.opcodes(before, after):
        if change.tag == "equal":
            continue
        if edits and (edits[-1].end, edits[-1].new_end) == (change.src_start, change.dest_start):
            edits[-1] = edits[-1]._replace(end=change.src_end, new_end=change.dest_end)
        else:
            edits.append(Edit(change.src_start, change.src_end, change.dest_start, change.dest_end))
    return edits
