"""Foley's measure (§4.4.2): how well a tagger's scores rank the tokens of each label above all other tokens."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from formats.annotated.documents import Document, Span, TokenScores
from formats.tokens import Token
from measures.aligned_texts import AlignedText

AUC = "auc"
ANY_LABEL = "any label"


@dataclass
class AucRow:
    name: str
    tokens: int  # that the gold standard gives the label
    auc: float | None  # null if no token has it, or every one


@dataclass
class TokenAucs:
    labels: list[AucRow]
    any_label: AucRow  # Foley's ENT class
    from_spans: bool  # only spans had scores, so all the tokens outside them tie at 0

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls([AucRow(**row) for row in stored["labels"]], AucRow(**stored["any_label"]), stored["from_spans"])


def auc(truth: ArrayLike, scores: ArrayLike) -> float | None:
    """The chance that a true item scores above a false one, with ties counting half. None without both kinds."""
    is_true = np.asarray(truth, bool)
    if is_true.all() or not is_true.any():
        return None
    trues = np.asarray(scores)[is_true]
    falses = np.sort(np.asarray(scores)[~is_true])
    below = falses.searchsorted(trues, "left").sum()
    not_above = falses.searchsorted(trues, "right").sum()
    return float((below + not_above) / (2 * len(trues) * len(falses)))


def unscored_spans(document: Document) -> list[Span]:
    """Those that have no score, either of their own or through their tokens."""
    by_token = document.token_scores.labels if document.token_scores else {}
    return [span for span in document.spans if span.score is None and span.label not in by_token]


def has_scores(document: Document) -> bool:
    return document.token_scores is not None or any(span.score is not None for span in document.spans)


def with_spans_as_tokens(document: Document) -> Document:
    """For a label that has no token scores, each span joins them as one more token, with its own score."""
    given = document.token_scores or TokenScores([], {})
    spans = [span for span in document.spans if span.label not in given.labels]
    labels = {}
    for label in {*given.labels, *(span.label for span in spans)}:
        of_spans = [span.score if span.score and span.label == label else 0.0 for span in spans]
        labels[label] = given.labels.get(label, [0.0] * len(given.tokens)) + of_spans
    return replace(document, token_scores=TokenScores(given.tokens + [span.place[:2] for span in spans], labels))


def token_aucs(texts: Sequence[AlignedText], labels: Sequence[str], from_spans: bool) -> TokenAucs:
    """Over the gold standard's tokens. One that the run does not score has 0."""
    truth = np.hstack([_gold_by_token(each.tokens, each.gold, labels) for each in texts])
    scores = np.hstack([_scores_by_token(each.tokens, each.scores, labels) for each in texts])
    rows = [_row(label, truth[number], scores[number]) for number, label in enumerate(labels)]
    return TokenAucs(rows, _row(ANY_LABEL, truth.max(axis=0, initial=False), scores.max(axis=0, initial=0)), from_spans)


def _row(name: str, truth: np.ndarray, scores: np.ndarray) -> AucRow:
    return AucRow(name, int(truth.sum()), auc(truth, scores))


def _gold_by_token(tokens: Sequence[Token], spans: Collection[Span], labels: Sequence[str]) -> np.ndarray:
    table = np.zeros((len(labels), len(tokens)), bool)
    for span, touched in zip(spans, _touched(tokens, [span.place[:2] for span in spans]), strict=True):
        table[labels.index(span.label), touched] = True
    return table


def _scores_by_token(tokens: Sequence[Token], scores: TokenScores | None, labels: Sequence[str]) -> np.ndarray:
    """A token takes the highest score among the run's tokens that overlap it."""
    table = np.zeros((len(labels), len(tokens)))
    if not scores or not labels:
        return table
    given = np.array([scores.labels.get(label, [0.0] * len(scores.tokens)) for label in labels])
    for number, touched in enumerate(_touched(tokens, scores.tokens)):
        table[:, touched] = np.maximum(table[:, touched], given[:, number, None])
    return table


def _touched(tokens: Sequence[Token], ranges: Sequence[Token]) -> list[slice]:
    """For each range, the tokens that it overlaps."""
    token_starts, token_ends = np.reshape(tokens, (-1, 2)).T
    starts, ends = np.reshape(ranges, (-1, 2)).T
    return list(map(slice, token_ends.searchsorted(starts, "right"), token_starts.searchsorted(ends, "left")))
