"""Writing one table as JSON Lines, as Parquet and, if no cell is a list, as CSV."""

import csv
import json
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from more_itertools import chunked, peekable

from formats.annotated.records import json_line
from formats.tables import spreadsheet_cell

Row = dict[str, Any]
Columns = Mapping[str, Any]  # each column's type: str, int, float or bool, or a list or a mapping of types

ANY_JSON = object()  # the type of a cell that has no fixed shape; Parquet holds it as JSON text

_ROWS_AT_ONCE = 1000


def write_table(rows: Iterable[Row], columns: Columns, stem: Path) -> int:
    """Returns the number of rows. If there are none, no file is made, since loaders fail on an empty one."""
    import pyarrow as pa  # noqa: PLC0415 - large, and only Parquet needs it
    import pyarrow.parquet as pq  # noqa: PLC0415

    def arrow_type(kind: Any) -> Any:
        if isinstance(kind, list):
            return pa.list_(arrow_type(kind[0]))
        if isinstance(kind, Mapping):
            return pa.struct({name: arrow_type(inner) for name, inner in kind.items()})
        return {str: pa.string(), ANY_JSON: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}[kind]

    rows = peekable({name: row[name] for name in columns} for row in rows)
    if not rows:
        return 0
    count = 0
    schema = pa.schema(arrow_type(columns))
    stem.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as files:
        parquet = files.enter_context(pq.ParquetWriter(stem.with_suffix(".parquet"), schema))
        lines = files.enter_context(stem.with_suffix(".jsonl").open("w", encoding="utf-8", newline="\n"))
        sheet = None
        if all(isinstance(kind, type) for kind in columns.values()):
            csv_file = files.enter_context(stem.with_suffix(".csv").open("w", encoding="utf-8-sig", newline=""))
            sheet = csv.writer(csv_file)
            sheet.writerow(columns)
        for batch in chunked(rows, _ROWS_AT_ONCE):
            parquet.write_table(pa.Table.from_pylist(_with_json_texts(batch, [columns]), schema))
            lines.writelines(map(json_line, batch))
            if sheet:
                sheet.writerows(map(spreadsheet_cell, row.values()) for row in batch)
            count += len(batch)
    return count


def _with_json_texts(value: Any, kind: Any) -> Any:
    if value is None or not _holds_json(kind):
        return value
    if isinstance(kind, list):
        return [_with_json_texts(each, kind[0]) for each in value]
    if isinstance(kind, Mapping):
        return {name: _with_json_texts(value.get(name), inner) for name, inner in kind.items()}
    return json.dumps(value, ensure_ascii=False)


def _holds_json(kind: Any) -> bool:
    if isinstance(kind, Mapping):
        return any(map(_holds_json, kind.values()))
    return _holds_json(kind[0]) if isinstance(kind, list) else kind is ANY_JSON
