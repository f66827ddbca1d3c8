"""The labelled pages that Foley published, which have features but no text."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from formats.annotated.records import Record, parse_each, records
from formats.errors import FormatError, errors_naming
from formats.page_truth import POETRY_LABELS
from formats.text import read_text
from poetry_model.features import FEATURE_NAMES


@dataclass(frozen=True, eq=False)
class FeatureRows:
    books: list[str]
    features: NDArray[np.float32]
    positive: NDArray[np.bool_]


def read_feature_rows(path: Path) -> FeatureRows:
    """Read JSON Lines with `book`, `label` and `features`. Rows labelled SKIP are left out."""
    with errors_naming(str(path)):
        rows = list(parse_each(records(read_text(path)), _row))
        if len({positive for *_, positive in rows}) < 2:
            raise FormatError("it must have pages both with and without poetry")
    books, features, positive = zip(*rows, strict=True)
    return FeatureRows(list(books), np.nan_to_num(np.array(features, dtype=np.float32)), np.array(positive))


def _row(row: Record) -> list[tuple[str, list[float], bool]]:
    label = str(row["label"]).strip().upper()
    features = [float(row["features"].get(n) or 0) for n in FEATURE_NAMES]
    return [] if label == "SKIP" else [(str(row["book"]), features, label in POETRY_LABELS)]
