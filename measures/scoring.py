"""Precision, recall and F1 of spans that lie on one text: in all, by label and by document, with intervals."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, median, stdev

import numpy as np

from formats.annotated.documents import Span
from measures.aligned_texts import AlignedText
from measures.intervals import Units, estimate, unit_numbers, with_resamples
from measures.matches import Matches
from measures.paired import chance_of_first, swaps_of
from measures.spans import inner_spans, overlapping_pairs

FIGURES = ("precision", "recall", "f1")
_FEWEST_DOCUMENTS = 5  # for an interval
_RESAMPLED = "documents"
_PASSAGE = 1000  # characters
_WHOLE = 0.95  # of a passage's tokens, since marks come and go
Items = tuple[Collection[Span], Collection[Span], Collection[Span]]  # gold, predicted, correct
Count = tuple[str, str, int, int, int, int]  # a document, a passage of it, its tokens; gold, predicted and correct


def _both(gold: set[Span], predicted: set[Span]) -> Items:
    return gold, predicted, gold & predicted


def _by_token(laid: AlignedText) -> Items:
    gold = {token for span in laid.gold for token in laid.tokens_of(span)}
    predicted = {token for span in laid.predicted for token in laid.tokens_of(span)}
    return _both(gold, predicted)


MEASURES: dict[str, Callable[[AlignedText], Items]] = {
    "exact": lambda laid: _both(laid.gold, laid.predicted),
    "token": _by_token,
    "overlap": lambda laid: (laid.gold, laid.predicted, [a for a, _ in overlapping_pairs(laid.gold, laid.predicted)]),
    "nested": lambda laid: _both(inner_spans(laid.gold), inner_spans(laid.predicted)),
}


@dataclass
class ScoreRow:
    name: str
    gold: int
    predicted: int
    correct: int
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, name: str, counts: Iterable[int]) -> "ScoreRow":
        found = Matches(*counts)
        return cls(name, found.gold, found.predicted, found.correct, found.precision, found.recall, found.f1)


@dataclass
class Spread:
    figure: str  # precision, recall or f1
    low: float | None  # of the total's 95% interval
    high: float | None
    no_interval: str  # why, if it has none
    mean: float | None  # over the documents in which either side has something
    deviation: float | None
    median: float | None


@dataclass
class Scorecard:
    total: ScoreRow
    spreads: list[Spread]
    resampled: str  # documents
    labels: list[ScoreRow]
    documents: list[ScoreRow]


@dataclass
class PairedTest:
    difference: float  # the first run's F1 less the second's, on the passages that both have whole
    low: float | None
    high: float | None
    no_interval: str  # why, if it has none
    p: float
    units: int
    resampled: str
    passages_left_out: int


def scorecard(texts: Sequence[AlignedText], measure: str) -> tuple[Scorecard, list[Count]]:
    labels: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    passages: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0, 0])
    documents = {laid.document: [0, 0, 0] for laid in texts}
    sizes: Counter[tuple[str, str]] = Counter()
    for laid in texts:
        sizes.update((laid.document, f"{laid.number}/{start // _PASSAGE}") for start, _ in laid.tokens or [(0, 0)])
        for column, spans in enumerate(MEASURES[measure](laid)):
            for span in spans:
                passage = passages[laid.document, f"{laid.number}/{span.start // _PASSAGE}"]
                for counts in (labels[span.label], documents[laid.document], passage):
                    counts[column] += 1
    counted: list[Count] = []
    for place in sorted(sizes.keys() | passages.keys()):
        gold, given, right = passages[place]
        counted.append((*place, sizes[place], gold, given, right))
    units, by_document = _by_document(counted)
    totals = with_resamples(by_document, units)
    rows = [ScoreRow.of(*each) for each in documents.items()]
    spreads = []
    for figure, values in zip(FIGURES, _figures(totals), strict=True):
        found = estimate(values, units, least=0)
        each = [getattr(row, figure) for row in rows if row.gold or row.predicted]
        middles = (fmean(each), stdev(each) if each[1:] else None, median(each)) if each else (None, None, None)
        spreads.append(Spread(figure, found.low, found.high, found.no_interval, *middles))
    by_label = [ScoreRow.of(*each) for each in sorted(labels.items())]
    return Scorecard(ScoreRow.of("all", map(int, totals[0])), spreads, _RESAMPLED, by_label, rows), counted


def paired_test(first: Sequence[Count], second: Sequence[Count]) -> PairedTest | None:
    """Approximate randomisation: how often swapping the runs' answers, by document, gives as large a difference."""
    ours, theirs = ({(row[0], row[1]): row for row in run} for run in (first, second))
    pairs = [(row, theirs[place]) for place, row in ours.items() if place in theirs]
    if not (shared := [(a, b) for a, b in pairs if a[3] == b[3] and min(a[2], b[2]) >= _WHOLE * max(a[2], b[2])]):
        return None
    units, both = _by_document(*zip(*shared, strict=True))

    def difference(totals: np.ndarray) -> np.ndarray:
        return np.asarray(_figures(totals[:, :3])[2] - _figures(totals[:, 3:])[2])

    found = estimate(difference(with_resamples(both, units)), units)
    chance = chance_of_first(difference(both.sum(0) + swaps_of(len(both)) @ (np.roll(both, 3, 1) - both)))
    return PairedTest(
        difference=found.value or 0.0,
        low=found.low,
        high=found.high,
        no_interval=found.no_interval,
        p=chance,
        units=units.count,
        resampled=_RESAMPLED,
        passages_left_out=len(ours | theirs) - len(shared),
    )


def _by_document(*runs: Sequence[Count]) -> tuple[Units, np.ndarray]:
    """A row for each document, and three columns for each run. Passages of one document are too alike to be units."""
    rows = [(place, row) for place, run in enumerate(runs) for row in run]
    names = [row[0] for _, row in rows]
    numbers = unit_numbers(names)
    table = np.zeros((max(numbers) + 1, len(runs), 3))
    np.add.at(table, (numbers, [place for place, _ in rows]), [row[3:] for _, row in rows])
    return Units("document", len(set(names)), _FEWEST_DOCUMENTS), table.reshape(len(table), -1)


def _figures(totals: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    gold, predicted, correct = totals.T
    return correct / predicted.clip(1), correct / gold.clip(1), 2 * correct / (gold + predicted).clip(1)
