"""The columns of a release's tables."""

from formats.annotated.parts import PART_RANGES
from formats.datasets import Columns

_PLACE = {"collection": str, "book": str, "leaf": int}
_PAGE = _PLACE | {"page_index": int, "title": str, "creator": str, "year": int, "split": str, "random_sample": bool}
_DECIDING = {"method": str, "annotators": int, "strategy": str, "image": str, "width": int, "height": int}
_DISPUTE = {"kind": str, "start": int, "end": int, "rule": int, "cause": str}

DRAW_COLUMNS = {
    "strategy": str,
    "fallback": str,
    "query": str,
    "model_version": int,
    "score": float,
    "probability": float,
}
SAMPLING_COLUMNS = _PAGE | DRAW_COLUMNS | {"random_order": float, "drawn_at": str, "outcome": str, "in_gold": bool}
DECISION_COLUMNS = _PLACE | _DISPUTE | {"with_majority": bool, "method": str, "by": str}
PART_COLUMNS = {PART_RANGES: [[int]]}  # of the gold, in a project on part of its collections
NUMBER_COLUMNS = {"printed_number": str}  # they end the gold and the sampling table
ENTITY_COLUMNS = {"link": str, "name": str, "aliases": [str], "type": str, "note": str, "outside_ids": [str]}
REPRINT_COLUMNS = _PLACE | {"split": str, "reprint": int}


def gold_columns(answer: Columns) -> dict[str, object]:
    """Put a kind's own columns between those that name the page and those that say how it was decided."""
    return {**_PAGE, **answer, **_DECIDING, "text": str}
