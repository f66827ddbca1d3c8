"""How sure a tagger is: of each span, and that each token has each label. A score is a number from 0 to 1."""

from collections.abc import Iterable

from formats.annotated.documents import OUTSIDE, TokenScores
from formats.annotated.reading import Reading
from formats.annotated.records import Record, checked_tokens
from formats.errors import FormatError

TOKEN_SCORES = "token_scores"


def score_of(given: object, reading: Reading) -> float | None:
    if given is None:
        return None
    if isinstance(given, int | float) and _is_score(given):
        return float(given)
    reading.leave_out("Scores that are not numbers from 0 to 1")
    return None


def _is_score(given: object) -> bool:
    return isinstance(given, int | float) and not isinstance(given, bool) and 0 <= given <= 1


def token_scores_of(record: Record, text: str, reading: Reading) -> TokenScores | None:
    if not (given := record.get(TOKEN_SCORES)):
        return None
    if not isinstance(given, dict) or "tokens" not in given or not isinstance(given.get("labels"), dict):
        example = '{"tokens": [[0, 5]], "labels": {"PER": [0.9]}}'
        raise FormatError(f"{TOKEN_SCORES} must have tokens and labels, like {example}")
    tokens = checked_tokens(text, given["tokens"])
    for label, scores in given["labels"].items():
        if not isinstance(scores, list) or len(scores) != len(tokens) or not all(map(_is_score, scores)):
            raise FormatError(f"{label[:40]!r} in {TOKEN_SCORES} must have a number from 0 to 1 for each token")
    return TokenScores(tokens, by_label((reading.label(label), scores) for label, scores in given["labels"].items()))


def by_label(renamed: Iterable[tuple[str, list[float]]]) -> dict[str, list[float]]:
    """Where two labels have become one, each token keeps the higher score. A label that became O is dropped."""
    merged: dict[str, list[float]] = {}
    for label, scores in renamed:
        if label != OUTSIDE:
            merged[label] = list(map(max, merged[label], scores)) if label in merged else scores
    return merged


def token_scores_record(scores: TokenScores | None) -> Record:
    return {"tokens": scores.tokens, "labels": scores.labels} if scores else {}
