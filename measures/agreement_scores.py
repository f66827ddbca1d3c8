"""Agreement scores with intervals. Each page's answers are first reduced to counts, from which every score follows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from formats.annotated.documents import Span
from formats.tokens import Token
from measures.coefficients import Ratings, Values, coefficients, mean_over_pairs, ratio
from measures.intervals import Estimate, Units, estimate, unit_numbers, with_resamples
from measures.spans import overlapping_pairs, token_tags, without_details

FEWEST_BOOKS = 10  # for an interval
_FEWEST_PAGES = 5  # likewise, within one book


class SpanCount(NamedTuple):
    pair: tuple[str, str]
    label: str
    what: str  # "marked" by either of the pair; or matched, as "exact" or "overlapping"


Counts = Counter[Ratings | SpanCount]


@dataclass(frozen=True)
class Scores:
    pages: int
    items: int  # pages, or tokens
    resampled_by: str  # book; or page, for the figures of one book
    observed: Estimate
    cohen: Estimate  # the mean over pairs, each weighted by the items that it shares
    fleiss: Estimate
    alpha: Estimate
    ac1: Estimate
    span_f1: Estimate | None  # likewise; null for page labels
    overlap_f1: Estimate | None


def count_labels(labels: Mapping[str, str]) -> Counts:
    """The counts for one page, from each annotator's label."""
    people = tuple(sorted(labels))
    return Counter([Ratings(people, tuple(labels[person] for person in people))])


def count_spans(spans: Mapping[str, set[Span]], tokens: Sequence[Token]) -> Counts:
    """The counts for one page, from each annotator's spans. Their details make no difference."""
    spans = {person: without_details(theirs) for person, theirs in spans.items()}
    people = tuple(sorted(spans))
    tags = [token_tags(spans[person], tokens) for person in people]
    tagged = sorted(set().union(*tags))
    counts: Counts = Counter(Ratings(people, tuple(each.get(index, ()) for each in tags)) for index in tagged)
    counts[Ratings(people, ((),) * len(people))] = len(tokens) - len(tagged)
    for pair in combinations(people, 2):
        first = spans[pair[0]]
        second = spans[pair[1]]
        counts.update(SpanCount(pair, span.label, "marked") for span in [*first, *second])
        counts.update(SpanCount(pair, span.label, "exact") for span in first & second)
        counts.update(SpanCount(pair, span.label, "overlapping") for span, _ in overlapping_pairs(first, second))
    return +counts  # without the keys whose count is 0


def counts_of_pair(counts: Counts, pair: tuple[str, str]) -> Counts:
    """The counts that the page would have if only these two people had answered it."""
    kept: Counts = Counter()
    for key, count in counts.items():
        if isinstance(key, Ratings):
            kept[Ratings(pair, tuple(key.given[key.people.index(person)] for person in pair))] += count
        elif key.pair == pair:
            kept[key] = count
    return kept


class AgreementScorer:
    def __init__(self, pages: Sequence[Counts], books: Sequence[Hashable] = (), unit: str = "book") -> None:
        """`books` gives each page's book, and `unit` what to call a book in messages.

        Intervals come from resampling books, since the pages of one book are too alike to count as independent. Omit
        `books` only for the scores within a single book, whose pages are then resampled.
        """
        self._by_book = len(books) > 0
        if self._by_book:
            self._units = Units(unit, len(set(books)), FEWEST_BOOKS)
        else:
            self._units = Units("page", len(pages), _FEWEST_PAGES)
        self._pages = len(pages)
        keys = sorted({key for page in pages for key in page}, key=repr)
        columns = {key: column for column, key in enumerate(keys)}
        rows = unit_numbers(books if self._by_book else range(len(pages)))
        by_unit = np.zeros((len(set(rows)), len(keys)))
        for row, page in zip(rows, pages, strict=True):
            for key, count in page.items():
                by_unit[row, columns[key]] += count
        counts = with_resamples(by_unit, self._units)
        self._patterns = [key for key in keys if isinstance(key, Ratings)]
        self._items = counts[:, [columns[key] for key in self._patterns]]
        self._spans = {key: counts[:, columns[key]] for key in keys if isinstance(key, SpanCount)}

    def label_scores(self, category: Callable[[str], Hashable] = str) -> Scores:
        """`category` may merge labels, as into poetry and not poetry."""
        return self._scores(category, None)

    def span_scores(self, labels: Collection[str]) -> Scores:
        return self._scores(lambda tags: tuple(tag for tag in tags if tag[0] in labels), labels)

    def _scores(self, category: Callable[[Any], Hashable], span_labels: Collection[str] | None) -> Scores:
        patterns = [Ratings(people, tuple(map(category, given))) for people, given in self._patterns]
        found = coefficients(patterns, self._items)
        why = "everyone gave the same answer throughout, so there is nothing to tell from chance"
        if not self._pages:
            why = "no page has answers from two people"
        elif span_labels is not None and not any(any(pattern.given) for pattern in patterns):
            why = "nobody marked a span"
        span_f1 = overlap_f1 = None
        if span_labels is not None:
            span_f1 = estimate(self._f1(span_labels, "exact"), self._units, why, least=0)
            overlap_f1 = estimate(self._f1(span_labels, "overlapping"), self._units, why, least=0)
        return Scores(
            pages=self._pages,
            items=int(self._items[0].sum()),
            resampled_by="book" if self._by_book else "page",
            observed=estimate(found.observed, self._units, why, least=0),
            cohen=estimate(found.cohen, self._units, why, banded=True),
            fleiss=estimate(found.fleiss, self._units, why, banded=True),
            alpha=estimate(found.alpha, self._units, why, banded=True),
            ac1=estimate(found.ac1, self._units, why),
            span_f1=span_f1,
            overlap_f1=overlap_f1,
        )

    def _f1(self, labels: Collection[str], matched: str) -> Values:
        rows = len(self._items)
        totals: dict[tuple[str, str], dict[str, Values]] = defaultdict(lambda: defaultdict(lambda: np.zeros(rows)))
        for key, counts in self._spans.items():
            if key.label in labels:
                totals[key.pair][key.what] += counts
        scores = {pair: ratio(2 * each[matched], each["marked"]) for pair, each in totals.items()}
        return mean_over_pairs(scores, self._patterns, self._items)
