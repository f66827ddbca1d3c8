"""The agreement report as a frame, with a row for each measure of each group."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import pandas as pd

from scansion_client.connection import Row
from scansion_client.frames import NUMBER, TEXT, WHOLE, frame

Grouping = Literal["overall", "random_sample", "pair", "label", "book", "period"]

_MEASURES = ("cohen", "fleiss", "alpha", "ac1", "observed", "span_f1", "overlap_f1")
_ERROR_RATES = {"character_error_rate": "character_rate", "word_error_rate": "word_rate"}
_COLUMNS = {
    "measure": TEXT,
    "value": NUMBER,
    "low": NUMBER,
    "high": NUMBER,
    "band": TEXT,
    "pages": WHOLE,
    "items": WHOLE,
    "note": TEXT,
}


class _Section(NamedTuple):
    key: str  # in the report
    names: dict[str, str]  # each column that names a group, with its key


_SECTIONS = {
    "overall": _Section("overall", {}),
    "random_sample": _Section("random_sample", {}),
    "pair": _Section("pairs", {"first": "first", "second": "second"}),
    "label": _Section("labels", {"label": "name"}),
    "book": _Section("books", {"book": "name"}),
    "period": _Section("periods", {"period": "name"}),
}


def agreement_frame(report: Row, by: Grouping) -> pd.DataFrame:
    if by not in _SECTIONS:
        raise ValueError(f"Agreement cannot be given by {by!r}. Choose from {', '.join(_SECTIONS)}.")
    key, names = _SECTIONS[by]
    groups = report[key] if names else [report[key]]
    rows = []
    for group in groups:
        naming = {column: group[name] for column, name in names.items()}
        rows += [naming | row for row in _score_rows(group)]
    if by in ("overall", "pair"):
        rows += _error_rate_rows(report, list(names))
    return frame(rows, dict.fromkeys(names, TEXT) | _COLUMNS)


def _score_rows(group: Row) -> Iterator[Row]:
    for prefix, scores in (("", group["scores"]), ("positive_", group.get("positive_or_not"))):
        for measure in _MEASURES:
            if scores and scores[measure]:
                yield _row(prefix + measure, scores[measure], scores["pages"], scores["items"])


def _error_rate_rows(report: Row, people_columns: list[str]) -> Iterator[Row]:
    """Between people's transcriptions: those of each pair or, with no columns for people, of everyone together."""
    for rates in report["error_rates"]:
        if not rates["against_ocr"] and len(rates["people"]) == len(people_columns):
            naming = dict(zip(people_columns, rates["people"], strict=True))
            for measure, key in _ERROR_RATES.items():
                yield naming | _row(measure, rates[key], rates["pages"], None)


def _row(measure: str, estimate: Row, pages: int, items: int | None) -> Row:
    figures = {key: estimate[key] for key in ("value", "low", "high", "band")}
    note = estimate["undefined"] or estimate["no_interval"]
    return {"measure": measure, **figures, "pages": pages, "items": items, "note": note}
