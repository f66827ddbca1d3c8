from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from formats.tables import csv_lines

_ABOUT = ("document", "kind", "pattern")
_OF_A_SPAN = ("start", "end", "label", "text")
_SIDES = ("gold", "predicted")


def difference_lines(differences: Iterable[Mapping[str, Any]]) -> Iterator[bytes]:
    """CSV, of differences as dictionaries."""

    def cells(each: Mapping[str, Any]) -> Iterator[object]:
        yield from (each[key] for key in _ABOUT)
        for span in map(each.get, _SIDES):
            yield from (span["start"], span["end"], span["label"], span["text"]["words"]) if span else [""] * 4
        yield "{before}[{words}]{after}".format(**(each["gold"] or each["predicted"])["text"])

    headings = [*_ABOUT, *(f"{side}_{key}" for side in _SIDES for key in _OF_A_SPAN), "context"]
    return csv_lines(headings, map(cells, differences))
