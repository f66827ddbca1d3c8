"""Making frames whose types come from a table of columns, and are never guessed from the values."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import pandas as pd

from scansion_client.connection import Row


class Column(NamedTuple):
    dtype: str
    absent: Any = None  # the value of a key that a row omits


Columns = Mapping[str, Column]

TEXT = Column("string")
WHOLE = Column("Int64")
NUMBER = Column("float64")
FLAG = Column("boolean")
TIME = Column("datetime64[us, UTC]")
NESTED = Column("object")  # lists and dicts


def frame(rows: Iterable[Row], columns: Columns) -> pd.DataFrame:
    """It has all the columns even with no rows. Keys that only a newer site gives follow them, with their values."""
    rows = list(rows)
    further = {key: NESTED for row in rows for key in row if key not in columns}
    return pd.DataFrame({name: _series(rows, name, column) for name, column in {**columns, **further}.items()})


def _series(rows: list[Row], name: str, column: Column) -> "pd.Series[Any]":
    values = pd.Series([row.get(name, column.absent) for row in rows], dtype=object)
    if column is TIME:
        return pd.to_datetime(values, utc=True, format="ISO8601").dt.as_unit("us")
    return values.astype(pd.api.types.pandas_dtype(column.dtype))


def span_rows(pages: Iterable[Row], kept: Iterable[str]) -> list[Row]:
    """A row for each span, with its own words as `text` and the `kept` keys of its page."""
    kept = list(kept)
    return [
        {key: page[key] for key in kept if key in page} | span | {"text": page["text"][span["start"] : span["end"]]}
        for page in pages
        for span in page["spans"]
    ]
