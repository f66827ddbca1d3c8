"""Precision, recall and F1 of spans that lie on one text: in all, by label and by document, with intervals."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, median, stdev
from typing import NamedTuple

import numpy as np

from formats.annotated.documents import Span
from measures.aligned_texts import AlignedText
from measures.intervals import Units, estimate, unit_numbers, with_resamples
from measures.matches import Matches
from measures.paired import p_value, swaps_of
from measures.spans import inner_spans, overlapping_pairs

FIGURES = ("precision", "recall", "f1")
FEWEST_DOCUMENTS = 5  # for an interval
_RESAMPLED = "documents"
_PASSAGE = 1000  # characters
_WHOLE = 0.95  # a run with this share of a passage's tokens has it whole, since punctuation may differ
Items = tuple[Collection[Span], Collection[Span], Collection[Span]]  # gold, predicted, correct


class PassageCount(NamedTuple):
    """What a paired test needs of one passage. It is stored as a JSON list, in this order."""

    document: str
    passage: str
    tokens: int
    gold: int
    predicted: int
    correct: int


def _exact_matches(gold: set[Span], predicted: set[Span]) -> Items:
    return gold, predicted, gold & predicted


def _by_token(aligned: AlignedText) -> Items:
    gold = {token for span in aligned.gold for token in aligned.tokens_of(span)}
    predicted = {token for span in aligned.predicted for token in aligned.tokens_of(span)}
    return _exact_matches(gold, predicted)


def _by_overlap(aligned: AlignedText) -> Items:
    correct = [gold for gold, _ in overlapping_pairs(aligned.gold, aligned.predicted)]
    return aligned.gold, aligned.predicted, correct


MEASURES: dict[str, Callable[[AlignedText], Items]] = {
    "exact": lambda aligned: _exact_matches(aligned.gold, aligned.predicted),
    "token": _by_token,
    "overlap": _by_overlap,
    "nested": lambda aligned: _exact_matches(inner_spans(aligned.gold), inner_spans(aligned.predicted)),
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


def scorecard(texts: Sequence[AlignedText], measure: str) -> tuple[Scorecard, list[PassageCount]]:
    labels: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    passages: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0, 0])
    documents = {aligned.document: [0, 0, 0] for aligned in texts}
    sizes: Counter[tuple[str, str]] = Counter()
    for aligned in texts:
        sizes.update(
            (aligned.document, f"{aligned.number}/{start // _PASSAGE}") for start, _ in aligned.tokens or [(0, 0)]
        )
        for column, spans in enumerate(MEASURES[measure](aligned)):
            for span in spans:
                passage = passages[aligned.document, f"{aligned.number}/{span.start // _PASSAGE}"]
                for counts in (labels[span.label], documents[aligned.document], passage):
                    counts[column] += 1
    places = sorted(sizes.keys() | passages.keys())
    by_passage = [PassageCount(*place, sizes[place], *passages[place]) for place in places]
    units, by_document = _by_document(by_passage)
    totals = with_resamples(by_document, units)
    rows = [ScoreRow.of(name, counts) for name, counts in documents.items()]
    card = Scorecard(
        total=ScoreRow.of("all", map(int, totals[0])),
        spreads=[
            _spread(figure, values, units, rows) for figure, values in zip(FIGURES, _figures(totals), strict=True)
        ],
        resampled=_RESAMPLED,
        labels=[ScoreRow.of(label, counts) for label, counts in sorted(labels.items())],
        documents=rows,
    )
    return card, by_passage


def _spread(figure: str, resampled: np.ndarray, units: Units, documents: Sequence[ScoreRow]) -> Spread:
    total = estimate(resampled, units, least=0)
    values = [getattr(row, figure) for row in documents if row.gold or row.predicted]
    return Spread(
        figure=figure,
        low=total.low,
        high=total.high,
        no_interval=total.no_interval,
        mean=fmean(values) if values else None,
        deviation=stdev(values) if len(values) > 1 else None,
        median=median(values) if values else None,
    )


def paired_test(first: Sequence[PassageCount], second: Sequence[PassageCount]) -> PairedTest | None:
    """Approximate randomisation: how often swapping the runs' answers, by document, gives as large a difference."""
    ours = _by_passage(first)
    theirs = _by_passage(second)
    shared = [
        (row, theirs[place]) for place, row in ours.items() if place in theirs and _both_whole(row, theirs[place])
    ]
    if not shared:
        return None
    units, both = _by_document(*zip(*shared, strict=True))

    def difference(totals: np.ndarray) -> np.ndarray:
        _, _, first_f1 = _figures(totals[:, :3])
        _, _, second_f1 = _figures(totals[:, 3:])
        return np.asarray(first_f1 - second_f1)

    found = estimate(difference(with_resamples(both, units)), units)
    change_if_swapped = np.roll(both, 3, axis=1) - both
    shuffled = both.sum(axis=0) + swaps_of(len(both)) @ change_if_swapped
    return PairedTest(
        difference=found.value or 0.0,
        low=found.low,
        high=found.high,
        no_interval=found.no_interval,
        p=p_value(difference(shuffled)),
        units=units.count,
        resampled=_RESAMPLED,
        passages_left_out=len(ours | theirs) - len(shared),
    )


def _by_passage(run: Sequence[PassageCount]) -> dict[tuple[str, str], PassageCount]:
    rows = map(PassageCount._make, run)  # stored counts come back as plain lists
    return {(row.document, row.passage): row for row in rows}


def _both_whole(first: PassageCount, second: PassageCount) -> bool:
    same_length = min(first.tokens, second.tokens) >= _WHOLE * max(first.tokens, second.tokens)
    return same_length and first.gold == second.gold


def _by_document(*runs: Sequence[PassageCount]) -> tuple[Units, np.ndarray]:
    """A row for each document, and three columns for each run. Passages of one document are too alike to be units."""
    rows = [(place, row) for place, run in enumerate(runs) for row in run]
    names = [row.document for _, row in rows]
    numbers = unit_numbers(names)
    table = np.zeros((max(numbers) + 1, len(runs), 3))
    counts = [(row.gold, row.predicted, row.correct) for _, row in rows]
    np.add.at(table, (numbers, [place for place, _ in rows]), counts)
    return Units("document", len(set(names)), FEWEST_DOCUMENTS), table.reshape(len(table), -1)


def _figures(totals: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    gold, predicted, correct = totals.T
    return correct / predicted.clip(1), correct / gold.clip(1), 2 * correct / (gold + predicted).clip(1)
