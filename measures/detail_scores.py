"""Scores of links, attributes, relations and groups, with intervals: between annotators, or of a run against gold."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from itertools import combinations
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from formats.annotated.documents import Span
from measures.agreement_scores import FEWEST_BOOKS
from measures.aligned_texts import GOLD, PREDICTED, AlignedText
from measures.coefficients import Pair, Values, beyond_chance, ratio
from measures.detail_counts import UNSET, DetailCounts, DetailsUsed, Page, ValuePairs, count_details
from measures.groups import Credit, GroupScores
from measures.intervals import Estimate, Units, estimate, unit_numbers, with_resamples
from measures.matches import Matches
from measures.scoring import FEWEST_DOCUMENTS

_NO_SPANS = "there is no such span"
_NO_CHANCE = "every span got the same answer, so there is nothing to tell from chance"
_NO_RELATIONS = "no relation joins two spans that both marked"
_NO_GROUPS = "no entity is named twice"


@dataclass(frozen=True)
class ValueScores:
    """How often a span that both marked got the same link, or the same value of an attribute."""

    name: str  # of the attribute; empty for links
    spans: int  # counted once for each pair of people
    set_by_neither: int  # of those; they count as agreeing
    set_by_one: int  # of those; they count as differing
    observed: Estimate
    kappa: Estimate  # Cohen's


@dataclass(frozen=True)
class F1Score:
    precision: float | None  # null between annotators, of whom neither is the standard
    recall: float | None
    f1: Estimate


@dataclass(frozen=True)
class RelationScores(F1Score):
    label: str  # empty for all labels together
    relations: int  # of both sides, between two spans that both marked


@dataclass(frozen=True)
class GroupingScores:
    spans: int  # that either marked
    muc: F1Score
    b_cubed: F1Score
    ceaf_e: F1Score
    conll_f1: Estimate


@dataclass(frozen=True)
class DetailScores:
    links: ValueScores | None  # null if there are none, or if the sides have different lists of ids
    links_set_by_both: ValueScores | None
    attributes: list[ValueScores]
    relations: list[RelationScores]  # first of all labels, and then of each if there are several
    relations_left_out: int  # since the other side lacks one of their spans
    groups: GroupingScores | None  # of all spans, as the CoNLL scorer has it
    groups_of_shared_spans: GroupingScores | None


class _Wanted(NamedTuple):
    groups: bool
    links: bool
    attributes: Collection[str]
    relations: Collection[str]


def details_between_people(
    pages: Sequence[tuple[Hashable, Mapping[str, Collection[Span]]]], one_list_of_ids: bool
) -> DetailScores | None:
    """Each page comes as its book and its spans by person. None if no span has details.

    Without `one_list_of_ids`, links are compared as they are written only if two people seem to share their ids.
    """
    used = DetailsUsed.by(span for _, answers in pages for spans in answers.values() for span in spans)
    if not used:
        return None
    by_pair: dict[Pair, dict[Hashable, list[Page]]] = defaultdict(lambda: defaultdict(list))
    for book, answers in pages:
        for first, second in combinations(sorted(answers), 2):
            by_pair[first, second][book].append((answers[first], answers[second]))
    same_ids = one_list_of_ids or any(_share_ids(books) for books in by_pair.values())
    wanted = _Wanted(bool(used.links), bool(used.links) and same_ids, used.attributes, used.relations)
    return _Scorer(list(by_pair.values()), "book", FEWEST_BOOKS, against_gold=False).scores(wanted)


def details_against_gold(texts: Sequence[AlignedText]) -> DetailScores | None:
    """Only what both sides have is scored, so that a tagger which never links is not marked down for it."""
    gold = DetailsUsed.by(span for each in texts for span in each.details[GOLD].values())
    run = DetailsUsed.by(span for each in texts for span in each.details[PREDICTED].values())
    wanted = _Wanted(
        groups=bool(gold.links and run.links),
        links=gold.shares_ids_with(run),
        attributes=gold.attributes & run.attributes,
        relations=gold.relations | run.relations if gold.relations and run.relations else (),
    )
    if not any(wanted):
        return None
    documents: dict[Hashable, list[Page]] = defaultdict(list)
    for each in texts:
        documents[each.document].append((each.with_details(GOLD), each.with_details(PREDICTED)))
    return _Scorer([documents], "document", FEWEST_DOCUMENTS, against_gold=True).scores(wanted)


def _share_ids(books: Mapping[Hashable, Sequence[Page]]) -> bool:
    pages = [page for its_pages in books.values() for page in its_pages]
    first = DetailsUsed.by(span for spans, _ in pages for span in spans)
    second = DetailsUsed.by(span for _, spans in pages for span in spans)
    return first.shares_ids_with(second)


class _Figures(NamedTuple):
    """Each holds the sample's own figure, and then those of its resamples."""

    precision: Values
    recall: Values
    f1: Values


class _Scorer:
    """Each pair is scored alone. The pairs are then averaged, weighted by how much each has to compare."""

    def __init__(
        self, pairs: Sequence[Mapping[Hashable, Sequence[Page]]], unit: str, fewest: int, against_gold: bool
    ) -> None:
        books = list(dict.fromkeys(book for pair in pairs for book in pair))
        rows = dict(zip(books, unit_numbers(books), strict=True))
        self._pairs = [[(rows[book], count_details(pages)) for book, pages in pair.items()] for pair in pairs]
        self._units = Units(unit, len(books), fewest)
        self._times_drawn = with_resamples(np.eye(len(set(rows.values()))), self._units)  # a column for each row
        self._against_gold = against_gold

    def scores(self, wanted: _Wanted) -> DetailScores:
        labels = sorted(wanted.relations)
        relations = [self._relations("", labels)] if labels else []
        if len(labels) > 1:
            relations += [self._relations(label, [label]) for label in labels]
        left_out = sum(counts.relations_left_out for pair in self._pairs for _, counts in pair)
        return DetailScores(
            links=self._values("", lambda counts: counts.links) if wanted.links else None,
            links_set_by_both=self._values("", lambda counts: _set_by_both(counts.links)) if wanted.links else None,
            attributes=[self._attribute(name) for name in sorted(wanted.attributes)],
            relations=relations,
            relations_left_out=left_out if labels else 0,
            groups=self._groups(attrgetter("groups")) if wanted.groups else None,
            groups_of_shared_spans=self._groups(attrgetter("groups_of_shared_spans")) if wanted.groups else None,
        )

    def _totals(self, by_book: Sequence[tuple[int, Sequence[float]]]) -> Values:
        """A row of totals for each of the numbers that the books give."""
        rows, numbers = zip(*by_book, strict=True)
        by_row = np.zeros((self._times_drawn.shape[1], len(numbers[0])))
        np.add.at(by_row, list(rows), numbers)
        return (self._times_drawn @ by_row).T

    def _attribute(self, name: str) -> ValueScores:
        return self._values(name, lambda counts: counts.values_of(name))

    def _values(self, name: str, values_of: Callable[[DetailCounts], ValuePairs]) -> ValueScores:
        unset: Counter[int] = Counter()  # spans, by how many of the two set nothing
        sizes, shares, kappas = [], [], []
        for pair in self._pairs:
            by_book = [(row, values_of(counts)) for row, counts in pair]
            for _, given in by_book:
                for values, count in given.items():
                    unset[values.count(UNSET)] += count
            spans, agreeing = self._totals([(row, (given.total(), _agreeing(given))) for row, given in by_book])
            observed = ratio(agreeing, spans)
            sizes.append(spans)
            shares.append(observed)
            kappas.append(beyond_chance(observed, ratio(self._chance_matches(by_book), spans**2)))
        why = _NO_CHANCE if unset.total() else _NO_SPANS
        return ValueScores(
            name=name,
            spans=unset.total(),
            set_by_neither=unset[2],
            set_by_one=unset[1],
            observed=estimate(_weighted_mean(shares, sizes), self._units, why, least=0),
            kappa=estimate(_weighted_mean(kappas, sizes), self._units, why, banded=True),
        )

    def _chance_matches(self, by_book: Sequence[tuple[int, ValuePairs]]) -> Values:
        """The sum, over values, of the first side's uses times the second's.

        There may be thousands of links, so this goes through a table of books by books, and not of resamples by links.
        """
        columns: dict[str, int] = {}
        entries = [
            (row, columns.setdefault(first, len(columns)), columns.setdefault(second, len(columns)), count)
            for row, given in by_book
            for (first, second), count in given.items()
        ]
        rows, firsts, seconds, counts = np.array(entries, dtype=np.int64).reshape(-1, 4).T
        shape = (self._times_drawn.shape[1], len(columns))
        products = csr_array((counts, (rows, firsts)), shape) @ csr_array((counts, (rows, seconds)), shape).T
        return np.asarray(((self._times_drawn @ products.toarray()) * self._times_drawn).sum(axis=1))

    def _relations(self, name: str, labels: Collection[str]) -> RelationScores:
        def matches(counts: DetailCounts) -> tuple[int, ...]:
            return astuple(sum((each for label, each in counts.relations.items() if label in labels), Matches()))

        gold, predicted, correct = self._totals(
            [(row, matches(counts)) for pair in self._pairs for row, counts in pair]
        )
        figures = _Figures(correct / predicted.clip(1), correct / gold.clip(1), ratio(2 * correct, gold + predicted))
        found = self._f1_score(figures, _NO_RELATIONS)
        return RelationScores(found.precision, found.recall, found.f1, name, int(gold[0] + predicted[0]))

    def _groups(self, scores_of: Callable[[DetailCounts], GroupScores]) -> GroupingScores:
        scored = [[(row, scores_of(counts)) for row, counts in pair] for pair in self._pairs]
        sizes = [
            self._totals([(row, [each.b_cubed.gold + each.b_cubed.predicted]) for row, each in pair])[0]
            for pair in scored
        ]

        def mean_figures(credit_of: Callable[[GroupScores], Credit]) -> _Figures:
            totals = [self._totals([(row, astuple(credit_of(each))) for row, each in pair]) for pair in scored]
            by_figure = zip(*map(_figures_of_credit, totals), strict=True)
            return _Figures(*(_weighted_mean(by_pair, sizes) for by_pair in by_figure))

        muc = mean_figures(lambda each: each.muc)
        b_cubed = mean_figures(lambda each: each.b_cubed)
        ceaf_e = mean_figures(lambda each: each.ceaf_e)
        marked = round(sum(size[0] for size in sizes))
        shared = sum(counts.links.total() for pair in self._pairs for _, counts in pair)
        why = _NO_GROUPS if marked else _NO_SPANS
        return GroupingScores(
            spans=marked - shared,
            muc=self._f1_score(muc, why),
            b_cubed=self._f1_score(b_cubed, why),
            ceaf_e=self._f1_score(ceaf_e, why),
            conll_f1=estimate((muc.f1 + b_cubed.f1 + ceaf_e.f1) / 3, self._units, why, least=0),
        )

    def _f1_score(self, figures: _Figures, if_undefined: str) -> F1Score:
        f1 = estimate(figures.f1, self._units, if_undefined, least=0)
        if not self._against_gold or f1.value is None:
            return F1Score(None, None, f1)
        return F1Score(float(figures.precision[0]), float(figures.recall[0]), f1)


def _set_by_both(given: ValuePairs) -> ValuePairs:
    return Counter({values: count for values, count in given.items() if UNSET not in values})


def _agreeing(given: ValuePairs) -> int:
    return sum(count for (first, second), count in given.items() if first == second)


def _figures_of_credit(totals: Values) -> _Figures:
    """As `Credit` has them, except that F1 is undefined if neither side has anything to count."""
    recalled, gold, precise, predicted = totals
    precision = precise / predicted.clip(1)
    recall = recalled / gold.clip(1)
    f1 = np.nan_to_num(ratio(2 * precision * recall, precision + recall))
    return _Figures(precision, recall, np.where(gold + predicted > 0, f1, np.nan))


def _weighted_mean(by_pair: Iterable[Values], weights: Sequence[Values]) -> Values:
    """The mean over the pairs for which the figure is defined."""
    values = np.array(list(by_pair))
    counted = np.where(np.isnan(values), 0, weights)
    return ratio((np.nan_to_num(values) * counted).sum(axis=0), counted.sum(axis=0))
