"""Networks of the entities that appear together. `measures.windows` finds a text's sentences and chapters."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from itertools import combinations
from typing import Any

import networkx as nx


def cooccurrence_network(mentions: Iterable[tuple[Any, Hashable]]) -> nx.Graph:
    """The network of mentions, each given as its entity and its window. Entities must be hashable and sortable.

    A node has the number of its `mentions`. An edge's `weight` is the number of windows that name both entities, so
    repeating a name within a window adds nothing.
    """
    counts: Counter[Any] = Counter()
    by_window = defaultdict(set)
    for entity, window in mentions:
        counts[entity] += 1
        by_window[window].add(entity)
    weights: Counter[tuple[Any, Any]] = Counter()
    for entities in by_window.values():
        weights.update(combinations(sorted(entities), 2))
    graph = nx.Graph()
    graph.add_nodes_from((entity, {"mentions": count}) for entity, count in sorted(counts.items()))
    graph.add_weighted_edges_from((*pair, weight) for pair, weight in sorted(weights.items()))
    return graph


def main_characters(graph: nx.Graph, count: int) -> list[Any]:
    """The entities with the greatest sum of edge weights, and among equals those with the most mentions."""
    strengths = dict(graph.degree(weight="weight"))
    return sorted(graph, key=lambda entity: (-strengths[entity], -graph.nodes[entity]["mentions"], entity))[:count]


def main_ties(graph: nx.Graph, count: int) -> list[tuple[Any, Any, int]]:
    """The heaviest edges, each as its two entities in order and its weight."""
    ties = [(min(first, second), max(first, second), weight) for first, second, weight in graph.edges(data="weight")]
    return sorted(ties, key=lambda tie: (-tie[2], tie[0], tie[1]))[:count]
