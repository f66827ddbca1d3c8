"""How alike two groupings of mentions are: MUC, B³, CEAF-e and their mean, CoNLL F1.

They are defined as in version 8 of the CoNLL-2012 scorer (Pradhan et al. 2014). A group of one counts, a mention that
only one side has is neither added to the other nor dropped, and a share of nothing is 0.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from formats.annotated.documents import Place, Span

Mention = TypeVar("Mention", bound=Hashable)
First = TypeVar("First", bound=Hashable)
Second = TypeVar("Second", bound=Hashable)


@dataclass(frozen=True)
class Credit:
    """The two fractions of one measure. Documents are combined by adding them up, not by averaging scores."""

    recalled: float = 0
    gold: float = 0
    precise: float = 0
    predicted: float = 0

    def __add__(self, other: "Credit") -> "Credit":
        return Credit(
            self.recalled + other.recalled,
            self.gold + other.gold,
            self.precise + other.precise,
            self.predicted + other.predicted,
        )

    @property
    def precision(self) -> float:
        return self.precise / (self.predicted or 1)

    @property
    def recall(self) -> float:
        return self.recalled / (self.gold or 1)

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


@dataclass(frozen=True)
class GroupScores:
    """Those of several documents are `sum(scores, GroupScores())`."""

    muc: Credit = Credit()
    b_cubed: Credit = Credit()
    ceaf_e: Credit = Credit()

    def __add__(self, other: "GroupScores") -> "GroupScores":
        return GroupScores(self.muc + other.muc, self.b_cubed + other.b_cubed, self.ceaf_e + other.ceaf_e)

    @property
    def conll_f1(self) -> float:
        return (self.muc.f1 + self.b_cubed.f1 + self.ceaf_e.f1) / 3


def groups_by_link(spans: Iterable[Span]) -> dict[Place, Hashable]:
    """The group of each span. A span with no link is a group of one."""
    return {span.place: span.link or span.place for span in spans}


def group_scores(gold: Mapping[Mention, Hashable], predicted: Mapping[Mention, Hashable]) -> GroupScores:
    """Each side maps its mentions to their groups. The two sides need not name their groups alike."""
    gold_sizes = Counter(gold.values())
    predicted_sizes = Counter(predicted.values())
    overlaps = Counter((group, predicted[mention]) for mention, group in gold.items() if mention in predicted)

    shared_links = overlaps.total() - len(overlaps)
    muc = Credit(shared_links, len(gold) - len(gold_sizes), shared_links, len(predicted) - len(predicted_sizes))

    recalled = sum(count**2 / gold_sizes[group] for (group, _), count in overlaps.items())
    precise = sum(count**2 / predicted_sizes[group] for (_, group), count in overlaps.items())
    b_cubed = Credit(recalled, len(gold), precise, len(predicted))

    likeness = {
        (own, other): 2 * count / (gold_sizes[own] + predicted_sizes[other]) for (own, other), count in overlaps.items()
    }
    matched = sum(likeness[pair] for pair in best_matching(likeness))
    ceaf_e = Credit(matched, len(gold_sizes), matched, len(predicted_sizes))
    return GroupScores(muc, b_cubed, ceaf_e)


def best_matching(
    weights: Mapping[tuple[First, Second], float],
) -> list[tuple[First, Second]]:
    """The pairs with the greatest total weight, among which nothing is paired twice. Weights are above 0."""
    firsts = Counter(first for first, _ in weights)
    seconds = Counter(second for _, second in weights)
    # Most pairs have no rival. Setting them aside keeps the solver's part small.
    unrivalled = [(first, second) for first, second in weights if firsts[first] == seconds[second] == 1]
    rivals = {pair: weight for pair, weight in weights.items() if firsts[pair[0]] > 1 or seconds[pair[1]] > 1}
    return unrivalled + _solved(rivals) if rivals else unrivalled


def _solved(
    weights: Mapping[tuple[First, Second], float],
) -> list[tuple[First, Second]]:
    firsts = list(dict.fromkeys(first for first, _ in weights))
    seconds = list(dict.fromkeys(second for _, second in weights))
    row_of = {first: row for row, first in enumerate(firsts)}
    column_of = {second: column for column, second in enumerate(seconds)}
    # The solver pairs every row, so each row gets a spare column, which is worth less than any real one.
    cells = [(row, len(seconds) + row, 1.0) for row in range(len(firsts))]
    cells += [(row_of[first], column_of[second], 1 + weight) for (first, second), weight in weights.items()]
    cell_rows, cell_columns, worths = map(np.array, zip(*sorted(cells), strict=True))
    row_starts = cell_rows.searchsorted(np.arange(len(firsts) + 1))
    costs = csr_array((-worths, cell_columns.astype(np.int32), row_starts.astype(np.int32)))
    rows, columns = min_weight_full_bipartite_matching(costs)
    return [(firsts[row], seconds[column]) for row, column in zip(rows, columns, strict=True) if column < len(seconds)]
