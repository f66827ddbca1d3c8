"""Where a model disagrees with a text's labels, and the chance that the labels are wrong there.

A model often misses a rare entity, so a low score alone says little. A slip looks different: the span starts or ends
where no entity would, or the same words fit far better with another label, or with one word more or less. The weights
are rounded from logistic regressions on errors planted in 14 of LitBank's training novels.
"""

from collections.abc import Iterator
from math import log
from typing import NamedTuple

from scipy.special import expit, logit

from ner_model.tagged_texts import TaggedText
from ner_model.texts import TokenSpan

_SUREST = 1 - 1e-6  # a probability of 1 has no logit


class Disagreement(NamedTuple):
    given: TokenSpan | None  # None where a span seems to have been missed
    proposed: TokenSpan | None  # None where there should be no span
    chance: float


def disagreements(tagged: TaggedText) -> Iterator[Disagreement]:
    found = set(tagged.entities())
    unconfirmed = sorted(span for span in tagged.text.entities - found if span in tagged.checks)
    unlabelled = sorted(found - tagged.text.entities)
    proposals = {span: _replacement(tagged, span, unlabelled) for span in unconfirmed}
    for span, proposed in proposals.items():
        yield Disagreement(span, proposed, _chance_wrong(tagged, span))
    for span in unlabelled:
        if span not in proposals.values():
            is_contested = any(span.overlaps(other) for other in unconfirmed)
            yield Disagreement(None, span, _chance_missed(tagged.probabilities[span], is_contested))


def _replacement(tagged: TaggedText, given: TokenSpan, unlabelled: list[TokenSpan]) -> TokenSpan | None:
    """What the model marks in its place: the same words with another label, or else the nearest with its label."""
    relabelled = [span for span in unlabelled if span.relation(given) == "stacked"]
    resized = [span for span in unlabelled if span.overlaps(given) and span.label == given.label]
    resized.sort(key=lambda span: abs(span.first - given.first) + abs(span.last - given.last))
    return next(iter(relabelled + resized), None)


def _chance_wrong(tagged: TaggedText, span: TokenSpan) -> float:
    check = tagged.checks[span]
    log_odds = (
        -6.3
        - 0.8 * check.weaker_end
        + 0.3 * max(check.resized - check.given, 0)
        + 0.6 * max(check.relabelled + 2, 0)
        - 0.8 * log(span.last - span.first + 1)
    )
    return float(expit(log_odds))


def _chance_missed(probability: float, is_contested: bool) -> float:
    """It is contested if it overlaps a labelled span that the model does not confirm."""
    log_odds = -3.4 + 0.4 * logit(min(probability, _SUREST))
    if is_contested:
        log_odds -= 1.8
    return float(expit(log_odds))
