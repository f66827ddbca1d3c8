"""The network of the commonest names: those that appear together, or those that people have related."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain

import networkx as nx
import numpy as np
from django.db import models
from django.db.models import Count, ExpressionWrapper, F, Value

from api_base.refusals import Refusal
from entities.models.index import Measure
from entities.names.counts import in_visible_poems
from entities.names.ranking import IndexedName, described
from entities.names.selection import Selection
from entities.names.totals import Totals
from measures.networks import WindowTable

_MOST_PAIRS = 10_000_000  # that are counted, window by window


class Ties(models.TextChoices):
    SENTENCE = "sentence"
    PAGE = "page"
    POEM = "poem"  # the printings of one work count once
    CHAPTER = "chapter"
    RELATION = "relation"


_OF_THE_BOOK = F("indexed") * Value(2**32)
# One number for each window of the project.
_WINDOWS: dict[Ties, F | ExpressionWrapper] = {
    Ties.SENTENCE: ExpressionWrapper(_OF_THE_BOOK + F("sentence"), models.BigIntegerField()),
    Ties.PAGE: F("page"),
    Ties.POEM: F("work"),
    Ties.CHAPTER: ExpressionWrapper(_OF_THE_BOOK + F("chapter"), models.BigIntegerField()),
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
    names = described(Totals(selection).ranked(Measure.POEMS if ties == Ties.POEM else Measure.MENTIONS, size))
    mentions = selection.mentions_of([name.id for name in names])
    if ties == Ties.POEM:
        mentions = in_visible_poems(selection, mentions)
    rows = mentions.values_list("name", _WINDOWS[ties])
    named, windows = np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, 2).T
    table = WindowTable(named, windows)
    if table.pair_count > _MOST_PAIRS:
        raise Refusal("Too many of these names appear together. Choose fewer names, one book or a smaller window.")
    return Network(names, [Tie(*edge, label="") for edge in table.edges()], table.window_count)


def _related(selection: Selection, size: int) -> Network:
    rows = selection.relations().values_list("from_name", "to_name", "label").annotate(Count("pk"))
    ties = [Tie(source, target, weight, label) for source, target, label, weight in rows if source != target]
    strengths: Counter[int] = Counter()
    for tie in ties:
        strengths.update({tie.source: tie.weight, tie.target: tie.weight})
    totals = [row for row in Totals(selection).ranked(Measure.MENTIONS) if row["name_id"] in strengths]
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
