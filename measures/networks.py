"""Networks of the entities that appear together. `measures.windows` finds a text's sentences and chapters."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse


class WindowTable:
    """Which windows name which entities. Each mention is given as the number of its entity and that of its window."""

    def __init__(self, entities: ArrayLike, windows: ArrayLike) -> None:
        self._entities, columns = np.unique(entities, return_inverse=True)
        distinct_windows, rows = np.unique(windows, return_inverse=True)
        self.window_count = len(distinct_windows)
        shape = (self.window_count, len(self._entities))
        self._is_named = sparse.csr_array((np.ones(len(rows), np.int64), (rows, columns)), shape).sign()

    @property
    def pair_count(self) -> int:
        """The sum of all the edges' weights, which is the work of finding them."""
        sizes = self._is_named.sum(axis=1)
        return int((sizes * (sizes - 1) // 2).sum())

    def edges(self) -> list[tuple[int, int, int]]:
        """In order: two entities, the lower first, and the number of windows that name both."""
        shared = sparse.triu(self._is_named.T @ self._is_named, k=1)
        ends = self._entities[shared.row].tolist(), self._entities[shared.col].tolist()
        return sorted(zip(*ends, shared.data.tolist(), strict=True))


def cooccurrence_network(mentions: Iterable[tuple[Any, Hashable]]) -> nx.Graph:
    """The network of mentions, each given as its entity and its window. Entities must be hashable and sortable.

    A node has the number of its `mentions`. An edge's `weight` is the number of windows that name both entities, so
    repeating a name within a window adds nothing.
    """
    mentions = list(mentions)
    counts = Counter(entity for entity, _ in mentions)
    entities = sorted(counts)
    entity_numbers = {entity: number for number, entity in enumerate(entities)}
    window_numbers = {window: number for number, (_, window) in enumerate(mentions)}
    table = WindowTable([entity_numbers[each] for each, _ in mentions], [window_numbers[each] for _, each in mentions])
    graph = nx.Graph()
    graph.add_nodes_from((entity, {"mentions": counts[entity]}) for entity in entities)
    graph.add_weighted_edges_from((entities[one], entities[other], weight) for one, other, weight in table.edges())
    return graph


def main_characters(graph: nx.Graph, count: int) -> list[Any]:
    """The entities with the greatest sum of edge weights, and among equals those with the most mentions."""
    strengths = dict(graph.degree(weight="weight"))
    return sorted(graph, key=lambda entity: (-strengths[entity], -graph.nodes[entity]["mentions"], entity))[:count]


def main_ties(graph: nx.Graph, count: int) -> list[tuple[Any, Any, int]]:
    """The heaviest edges, each as its two entities in order and its weight."""
    ties = [(min(first, second), max(first, second), weight) for first, second, weight in graph.edges(data="weight")]
    return sorted(ties, key=lambda tie: (-tie[2], tie[0], tie[1]))[:count]
