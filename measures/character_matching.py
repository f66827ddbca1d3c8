"""Telling which character of one source is which of another's, by the mentions that they share."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from formats.annotated.documents import Span
from measures.groups import best_matching
from measures.spans import confusions


class Mention(NamedTuple):
    start: int
    end: int
    character: int  # characters are numbered by their first mention, so that equals are in one order in all sources


@dataclass
class CharacterMatching:
    """Between a gold standard's characters and another source's. One that shares no mention is in none of these."""

    counterparts: dict[int, int]  # the other's, by the gold's; none is used twice
    merged: dict[int, list[int]]  # by the other's character, the gold's that it stands for, if there are several
    split: dict[int, list[int]]  # by the gold's character, the other's that stand for it, if there are several


def match_characters(gold: Sequence[Mention], other: Sequence[Mention]) -> CharacterMatching:
    """Two mentions are the same if they overlap, so "Darcy" meets "Mr. Darcy". Labels play no part."""
    gold_at = {Span(start, end, ""): character for start, end, character in gold}
    other_at = {Span(start, end, ""): character for start, end, character in other}
    pairs = sorted((own, theirs) for own, theirs in confusions(set(gold_at), set(other_at)) if own and theirs)
    shared = Counter((gold_at[own], other_at[theirs]) for own, theirs in pairs)
    counterparts = dict(best_matching(shared))
    reversed_shared = Counter({(theirs, own): count for (own, theirs), count in shared.items()})
    return CharacterMatching(
        counterparts=counterparts,
        merged=_gathered(shared, counterparts),
        split=_gathered(reversed_shared, {theirs: own for own, theirs in counterparts.items()}),
    )


def _gathered(shared: Counter[tuple[int, int]], counterparts: Mapping[int, int]) -> dict[int, list[int]]:
    """A character with no counterpart goes to the one that has most of its mentions. The counterpart comes first."""
    targets = dict(counterparts)
    for (character, target), _ in shared.most_common():
        targets.setdefault(character, target)
    gathered = defaultdict(list)
    for character, target in targets.items():
        gathered[target].append(character)
    return {target: characters for target, characters in gathered.items() if len(characters) > 1}
