"""The differences between a run and a gold standard, as CSV."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from formats.tables import csv_lines

_GENERAL_COLUMNS = ("document", "kind", "pattern")
_SPAN_COLUMNS = ("start", "end", "label", "text")
_SIDES = ("gold", "predicted")


def difference_lines(differences: Iterable[Mapping[str, Any]]) -> Iterator[bytes]:
    """Each difference is a `SpanDifference` as a dictionary, which is how they are stored."""
    span_headings = [f"{side}_{column}" for side in _SIDES for column in _SPAN_COLUMNS]
    return csv_lines([*_GENERAL_COLUMNS, *span_headings, "context"], map(_row, differences))


def _row(difference: Mapping[str, Any]) -> list[object]:
    row = [difference[column] for column in _GENERAL_COLUMNS]
    for side in _SIDES:
        if span := difference.get(side):
            row += [span["start"], span["end"], span["label"], span["text"]["words"]]
        else:
            row += [""] * len(_SPAN_COLUMNS)
    excerpt = (difference["gold"] or difference["predicted"])["text"]
    return [*row, f"{excerpt['before']}[{excerpt['words']}]{excerpt['after']}"]
