"""The network of the commonest names: those that appear together, or those that people have related."""

from collections import Counter
from dataclasses import dataclass

import networkx as nx
from django.db import models
from django.db.models import Count

from api_base.refusals import Refusal
from entities.models.index import Measure
from entities.names.counts import in_visible_poems
from entities.names.ranking import IndexedName, described, ranked
from entities.names.selection import Selection
from measures.networks import cooccurrence_network

_MOST_PAIRS = 10_000_000  # that are counted, window by window


class Ties(models.TextChoices):
    SENTENCE = "sentence"
    PAGE = "page"
    POEM = "poem"  # the printings of one work count once
    CHAPTER = "chapter"
    RELATION = "relation"


_WINDOWS = {
    Ties.SENTENCE: ("indexed", "sentence"),
    Ties.PAGE: ("page",),
    Ties.POEM: ("work",),
    Ties.CHAPTER: ("indexed", "chapter"),
}


@dataclass
class Tie:
    source: int
    target: int
    weight: int  # the windows that name both, or how often the relation was marked
    label: str  # of a relation, which goes from the source to the target; otherwise empty


@dataclass
class Network:
    names: list[IndexedName]
    ties: list[Tie]  # the heaviest first
    windows: int  # that name one of the names; 0 for relations


def network_of(selection: Selection, ties: Ties, size: int) -> Network:
    def work_out() -> Network:
        network = _related(selection, size) if ties == Ties.RELATION else _together(selection, ties, size)
        network.ties.sort(key=lambda tie: (-tie.weight, tie.source, tie.target, tie.label))
        return network

    return selection.cached(("network", ties, size, selection.access.collections_with_poems), work_out)


def _together(selection: Selection, ties: Ties, size: int) -> Network:
    names = described(ranked(selection, Measure.POEMS if ties == Ties.POEM else Measure.MENTIONS)[:size])
    mentions = selection.mentions_of([name.id for name in names])
    if ties == Ties.POEM:
        mentions = in_visible_poems(selection, mentions)
    named = {(row[0], row[1:]) for row in mentions.values_list("name", *_WINDOWS[ties])}
    sizes = Counter(window for _, window in named)
    if sum(count * (count - 1) // 2 for count in sizes.values()) > _MOST_PAIRS:
        raise Refusal("Too many of these names appear together. Choose fewer names, one book or a smaller window.")
    edges = cooccurrence_network(each for each in named if sizes[each[1]] > 1).edges(data="weight")
    return Network(names, [Tie(first, second, weight, "") for first, second, weight in edges], len(sizes))


def _related(selection: Selection, size: int) -> Network:
    rows = selection.relations().values_list("from_name", "to_name", "label").annotate(Count("pk"))
    ties = [Tie(source, target, weight, label) for source, target, label, weight in rows if source != target]
    strengths: Counter[int] = Counter()
    for tie in ties:
        strengths.update({tie.source: tie.weight, tie.target: tie.weight})
    totals = [row for row in selection.totals() if row["name_id"] in strengths]
    names = described(sorted(totals, key=lambda row: (-strengths[row["name_id"]], row["name_id"]))[:size])
    kept = {name.id for name in names}
    return Network(names, [tie for tie in ties if tie.source in kept and tie.target in kept], windows=0)


def strongest_ties(network: Network, count: int) -> list[Tie]:
    """The heaviest, and beyond those each name's own heaviest, so that no name that has a tie is left without."""
    chosen = []
    tied: set[int] = set()
    for rank, tie in enumerate(network.ties):
        if rank < count or not tied.issuperset((tie.source, tie.target)):
            chosen.append(tie)
            tied.update((tie.source, tie.target))
    return chosen


def places_of(ties: list[Tie]) -> dict[int, tuple[float, float]]:
    """Where to draw the tied names, from -1 to 1. Those with heavier ties lie closer."""
    if not ties:
        return {}
    heaviest = max(tie.weight for tie in ties)
    graph = nx.Graph()
    graph.add_weighted_edges_from((tie.source, tie.target, 1.5 - (tie.weight / heaviest) ** 0.5 / 2) for tie in ties)
    paths = dict(nx.shortest_path_length(graph, weight="weight"))
    # Parts that no tie joins are put just beyond the longest path. networkx would put them infinitely far apart.
    apart = max(length for lengths in paths.values() for length in lengths.values()) + 1
    distances = {name: dict.fromkeys(graph, apart) | paths[name] for name in graph}
    return {name: (float(x), float(y)) for name, (x, y) in nx.kamada_kawai_layout(graph, distances).items()}
