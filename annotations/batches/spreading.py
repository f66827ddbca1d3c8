"""Dealing pages out evenly, so that every two people also share about as many as any other two."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple


class Need(NamedTuple):
    people: int
    barred: Collection[int] = ()  # those who have, or have had, the page


def spread(needs: Sequence[Need], people: Sequence[int], loads: Mapping[int, int] | None = None) -> list[list[int]]:
    """The people for each need; fewer than it asks where too many are barred. `loads` is what they have already."""
    load, shared = Counter(loads), Counter[frozenset[int]]()
    teams: list[list[int]] = [[] for _ in needs]
    # Pages with the least choice go first, and single free ones last, to level out what those left uneven.
    for index in sorted(range(len(needs)), key=lambda index: -needs[index].people - len(needs[index].barred)):
        team, free = teams[index], [person for person in people if person not in needs[index].barred]
        while free and len(team) < needs[index].people:
            met = {person: sum(shared[frozenset((person, other))] for other in team) for person in free}
            team.append(chosen := min(free, key=lambda person: (load[person], met[person])))
            free.remove(chosen)
            load[chosen] += 1
        shared.update(map(frozenset, combinations(team, 2)))
    return teams


def evenly_placed(count: int, among: int) -> set[int]:
    """`count` places of `among`, at even steps."""
    return {(2 * step + 1) * among // (2 * count) for step in range(count)}
