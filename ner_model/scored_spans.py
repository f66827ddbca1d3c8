"""A tagger's answer with its probabilities, as a run's file holds them."""

from dataclasses import replace

from formats.annotated.documents import Span, TokenScores
from ner_model.tagged_texts import TaggedText

_DIGITS = 4  # significant ones, since the order of very small scores matters to an AUC


def scored_spans(tagged: TaggedText) -> list[Span]:
    """Its spans. An entity has its probability; a region has none of its own."""
    scores = {tagged.text.char_span(span): _short(tagged.probabilities[span]) for span in tagged.entities()}
    return [replace(span, score=scores.get(span)) for span in tagged.spans()]


def token_scores(tagged: TaggedText) -> TokenScores | None:
    """None for a tagger that scores only its spans."""
    if not tagged.inside:
        return None
    words = [index for line in tagged.text.lines() for index in line]
    labels = {label: list(map(_short, inside[words].tolist())) for label, inside in tagged.inside.items()}
    return TokenScores([tagged.text.offsets[index] for index in words], labels)


def _short(probability: float) -> float:
    return float(f"{probability:.{_DIGITS}g}")
