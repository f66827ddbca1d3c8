"""Assigning pages evenly. Each pair of people also shares about as many pages as any other pair."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple


class Need(NamedTuple):
    people: int
    barred: Collection[int] = ()  # those who have, or have had, the page


def spread(needs: Sequence[Need], people: Sequence[int], loads: Mapping[int, int] | None = None) -> list[list[int]]:
    """The people for each need, or fewer where too many are barred. `loads` is how many pages each has already."""
    load = Counter(loads)
    shared = Counter[frozenset[int]]()  # pages, by pair of people
    teams: list[list[int]] = [[] for _ in needs]
    # The most constrained pages go first. Those that anyone can take come last, and even out the loads.
    for index in sorted(range(len(needs)), key=lambda index: -needs[index].people - len(needs[index].barred)):
        need = needs[index]
        team = teams[index]
        free = [person for person in people if person not in need.barred]
        while free and len(team) < need.people:
            with_team = {person: sum(shared[frozenset((person, other))] for other in team) for person in free}
            chosen = min(free, key=lambda person: (load[person], with_team[person]))
            team.append(chosen)
            free.remove(chosen)
            load[chosen] += 1
        shared.update(map(frozenset, combinations(team, 2)))
    return teams


def evenly_placed(count: int, among: int) -> set[int]:
    """Choose `count` of the indexes below `among`, at even steps."""
    return {(2 * step + 1) * among // (2 * count) for step in range(count)}
