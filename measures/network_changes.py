"""How a book's network of characters changes from a gold standard to other sources: ranks, ties and overlap."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass
from enum import StrEnum
from typing import Any

from measures.character_matching import CharacterMatching, Mention
from measures.networks import cooccurrence_network, main_characters, main_ties
from measures.windows import window_at

MAIN = 10  # how many characters, and how many ties, are the main ones
_MOST_TIED = 200  # only the most mentioned characters get ties, or one long window would make millions
_MOST_NAMED = 5  # of the characters that one was merged with, or split into


@dataclass
class Cast:
    """One source's characters in one book."""

    mentions: list[Mention]
    names: list[str]  # by character; no two are the same


@dataclass
class OtherCast(Cast):
    source: int
    gold_mentions: list[Mention]  # those in the text that this source has
    text_length: int  # in the gold standard, without white space
    shared_length: int
    matching: CharacterMatching


class ChangeKind(StrEnum):
    LOST = "lost"
    GAINED = "gained"
    MERGED = "merged"
    SPLIT = "split"
    SPLIT_OFF = "split-off"
    OUTSIDE = "outside"  # it is named only in text that the source lacks


@dataclass
class CharacterChange:
    kind: ChangeKind
    names: list[str]  # what it is merged with, split into, or split off from
    more: int  # names that are not listed

    @classmethod
    def of(cls, kind: ChangeKind, names: Sequence[str] = ()) -> "CharacterChange":
        return cls(kind, list(names[:_MOST_NAMED]), max(0, len(names) - _MOST_NAMED))


@dataclass
class CharacterCell:
    rank: int | None  # null if the source has no such character of its own
    weight: int  # of all its ties
    mentions: int
    name: str  # what this source most often calls it
    changes: list[CharacterChange]


@dataclass
class CharacterRow:
    name: str
    cells: list[CharacterCell]  # by source


@dataclass
class TieCell:
    rank: int | None
    weight: int  # the windows that name both


@dataclass
class TieRow:
    first: str
    second: str
    cells: list[TieCell]  # by source


@dataclass
class NetworkOverlap:
    """One source against the gold standard, on the text that both have. Books are combined by adding these up."""

    source: int
    books: int
    text_length: int
    shared_length: int
    main_characters: int  # of the gold standard
    main_characters_kept: int  # whose counterparts rank among the main ones too
    main_ties: int
    main_ties_kept: int
    weight_in_both: int  # the sum, over all ties, of the lesser of the two weights
    weight_in_either: int  # and of the greater
    gained: int  # characters, main or not
    lost: int
    merged: int  # characters of the gold standard that disappear into another
    split: int  # characters of the gold standard that become several


@dataclass
class BookNetworks:
    name: str
    sources: list[int]  # of the cells: the gold standard, and then those that have this book
    overlaps: list[NetworkOverlap]
    characters: list[CharacterRow]  # whoever is a main character in some source
    ties: list[TieRow]


class _Network:
    """A source's network, with each character under the key of its row. A gold character's key is its number."""

    def __init__(self, mentions: Sequence[Mention], starts: Sequence[int], keys: Mapping[int, Hashable]) -> None:
        counts = Counter(each.character for each in mentions)
        tied = {character for character, _ in counts.most_common(_MOST_TIED)}
        graph = cooccurrence_network(
            (character, window_at(starts, start) if character in tied else (character,))
            for start, _, character in mentions
        )
        ranked = main_characters(graph, len(graph))
        self.characters = {keys[character]: character for character in ranked}
        self.mentions = Counter({keys[character]: count for character, count in counts.items()})
        self.strengths = Counter({keys[character]: weight for character, weight in graph.degree(weight="weight")})
        self.ranks = _ranks({key: (self.strengths[key], self.mentions[key]) for key in self.characters})
        ties = main_ties(graph, graph.number_of_edges())
        self.weights = Counter({frozenset((keys[first], keys[second])): weight for first, second, weight in ties})
        self.tie_ranks = _ranks(self.weights)
        self.main_characters = list(self.ranks)[:MAIN]
        self.main_ties = list(self.weights)[:MAIN]


def _ranks(best_first: Mapping[Any, Hashable]) -> dict[Any, int]:
    """Those with equal scores share a rank, as in 1, 2, 2, 4."""
    first_places: dict[Hashable, int] = {}
    return {key: first_places.setdefault(score, place) for place, (key, score) in enumerate(best_first.items(), 1)}


def _count_main(keys: Iterable[Hashable], ranks: Mapping[Any, int]) -> int:
    """It goes by rank, so that the order among equals cannot lose one."""
    return sum(key in ranks and ranks[key] <= MAIN for key in keys)


def book_networks(
    name: str, gold_source: int, gold: Cast, others: Sequence[OtherCast], window_starts: Sequence[int]
) -> BookNetworks:
    gold_keys: dict[int, Hashable] = {character: character for character in range(len(gold.names))}
    standard = _Network(gold.mentions, window_starts, gold_keys)
    networks = [_Network(other.mentions, window_starts, _keys(other)) for other in others]
    names: dict[Hashable, str] = {}
    for cast, network in zip([gold, *others], [standard, *networks], strict=True):
        for key, character in network.characters.items():
            names.setdefault(key, cast.names[character])

    changes = [_changes(gold, other) for other in others]
    overlaps = []
    for other, network, its_changes in zip(others, networks, changes, strict=True):
        has_all = len(other.gold_mentions) == len(gold.mentions)
        on_shared_text = standard if has_all else _Network(other.gold_mentions, window_starts, gold_keys)
        overlaps.append(_overlap(other, on_shared_text, network, its_changes))

    columns = list(zip([gold, *others], [standard, *networks], [{}, *changes], strict=True))
    shown = dict.fromkeys(key for _, network, _ in columns for key in network.main_characters)
    characters = [
        CharacterRow(names[key], [_character_cell(key, *column) for column in columns])
        for key in sorted(shown, key=lambda key: standard.ranks.get(key, len(standard.ranks) + 1))
    ]
    shown_ties = dict.fromkeys(tie for _, network, _ in columns for tie in network.main_ties)
    ties = []
    for tie in sorted(shown_ties, key=lambda tie: standard.tie_ranks.get(tie, len(standard.tie_ranks) + 1)):
        first, second = sorted(names[key] for key in tie)
        cells = [TieCell(network.tie_ranks.get(tie), network.weights[tie]) for _, network, _ in columns]
        ties.append(TieRow(first, second, cells))
    return BookNetworks(name, [gold_source, *(other.source for other in others)], overlaps, characters, ties)


def _keys(other: OtherCast) -> dict[int, Hashable]:
    """A character with no counterpart in the gold standard shares a row with those of its name in other sources."""
    in_gold = {theirs: own for own, theirs in other.matching.counterparts.items()}
    return {character: in_gold.get(character, name) for character, name in enumerate(other.names)}


def _changes(gold: Cast, other: OtherCast) -> dict[Hashable, list[CharacterChange]]:
    """What became of each character, by the key of its row."""
    changes: dict[Hashable, list[CharacterChange]] = {}
    keys = _keys(other)
    for key, change in _merges_and_splits(gold, other, keys):
        changes.setdefault(key, []).append(change)
    in_shared_text = {each.character for each in other.gold_mentions}
    for character in range(len(gold.names)):
        kind = ChangeKind.LOST if character in in_shared_text else ChangeKind.OUTSIDE
        changes.setdefault(character, [] if character in other.matching.counterparts else [CharacterChange.of(kind)])
    for key in keys.values():
        changes.setdefault(key, [CharacterChange.of(ChangeKind.GAINED)])
    return changes


def _merges_and_splits(
    gold: Cast, other: OtherCast, keys: Mapping[int, Hashable]
) -> Iterator[tuple[Hashable, CharacterChange]]:
    for kept, *absorbed in other.matching.merged.values():
        yield kept, CharacterChange.of(ChangeKind.MERGED, [gold.names[each] for each in absorbed])
        for character in absorbed:
            yield character, CharacterChange.of(ChangeKind.MERGED, [gold.names[kept]])
    for character, parts in other.matching.split.items():
        yield character, CharacterChange.of(ChangeKind.SPLIT, [other.names[part] for part in parts])
        for part in parts[1:]:
            yield keys[part], CharacterChange.of(ChangeKind.SPLIT_OFF, [gold.names[character]])


def _character_cell(
    key: Hashable, cast: Cast, network: _Network, changes: Mapping[Hashable, list[CharacterChange]]
) -> CharacterCell:
    name = cast.names[network.characters[key]] if key in network.characters else ""
    return CharacterCell(
        network.ranks.get(key), network.strengths[key], network.mentions[key], name, changes.get(key, [])
    )


def _overlap(
    other: OtherCast, standard: _Network, network: _Network, changes: Mapping[Hashable, list[CharacterChange]]
) -> NetworkOverlap:
    kinds = Counter(change.kind for its_changes in changes.values() for change in its_changes)
    return NetworkOverlap(
        source=other.source,
        books=1,
        text_length=other.text_length,
        shared_length=other.shared_length,
        main_characters=len(standard.main_characters),
        main_characters_kept=_count_main(standard.main_characters, network.ranks),
        main_ties=len(standard.main_ties),
        main_ties_kept=_count_main(standard.main_ties, network.tie_ranks),
        weight_in_both=(standard.weights & network.weights).total(),
        weight_in_either=(standard.weights | network.weights).total(),
        gained=kinds[ChangeKind.GAINED],
        lost=kinds[ChangeKind.LOST],
        merged=sum(len(characters) - 1 for characters in other.matching.merged.values()),
        split=len(other.matching.split),
    )


def added_up(overlaps: Iterable[NetworkOverlap]) -> list[NetworkOverlap]:
    """One for each source."""
    by_source: dict[int, list[list[int]]] = {}
    for source, *counts in map(astuple, overlaps):
        by_source.setdefault(source, []).append(counts)
    return [NetworkOverlap(source, *map(sum, zip(*books, strict=True))) for source, books in by_source.items()]
