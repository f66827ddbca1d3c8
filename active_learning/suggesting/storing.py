"""Storing what a suggester answered. It comes from other people's code, so nothing in it is taken on trust."""

from collections.abc import Sequence

from active_learning.models import Suggester, SuggesterPrediction
from active_learning.suggesting.labels import is_a_label, note_labels
from annotations.core.limits import MOST_SPANS
from suggesters.base import PredictedPage

_ROWS_AT_ONCE = 200


def prediction_row(
    suggester: Suggester, version: str, page_id: int, text_version: int, length: int, answer: PredictedPage
) -> SuggesterPrediction:
    """`length` is that of the page's text. What does not fit it, or could not be saved in an answer, is dropped."""
    fitting = [span for span in answer.spans if 0 <= span.start < span.end <= length and is_a_label(span.label)]
    spans = [[span.start, span.end, span.label, _score(span.score)] for span in fitting[:MOST_SPANS]]
    label = answer.label if is_a_label(answer.label) else ""
    dropped = answer.dropped + len(answer.spans) - len(spans)
    if label != answer.label:
        dropped += 1
    return SuggesterPrediction(
        suggester=suggester,
        page_id=page_id,
        version=version,
        text_version=text_version,
        spans=spans,
        label=label,
        score=_score(answer.score),
        dropped=dropped,
    )


def _score(score: float | None) -> float | None:
    return round(float(score), 4) if score is not None and 0 <= score <= 1 else None


def store_predictions(suggester: Suggester, rows: Sequence[SuggesterPrediction]) -> None:
    """They replace any earlier ones for their pages."""
    SuggesterPrediction.objects.bulk_create(
        rows,
        batch_size=_ROWS_AT_ONCE,
        update_conflicts=True,
        unique_fields=["suggester", "page"],
        update_fields=["version", "text_version", "spans", "label", "score", "dropped"],
    )
    names = {row.label for row in rows if row.label} | {name for row in rows for _, _, name, _ in row.spans}
    note_labels(suggester, names)
