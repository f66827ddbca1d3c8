"""Reading a Parquet file's rows within a size limit, since a few packed bytes can unpack to any amount."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from formats.errors import FormatError
from formats.limits import unpacking_quota

_ROWS_AT_ONCE = 500
_VALUE_BYTES = 8


def parquet_rows(path: Path) -> Iterator[dict[str, Any]]:
    quota = unpacking_quota(path, "the Parquet file")
    try:
        metadata = _checked_metadata(path)
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        chunks = [group.column(place) for group in groups for place in range(metadata.num_columns)]
        quota.spend(sum(abs(each.total_uncompressed_size) + _VALUE_BYTES * abs(each.num_values) for each in chunks))
        # Repeated texts stay dictionary-encoded until their full size has been checked.
        dictionary_columns = {
            place % metadata.num_columns for place, each in enumerate(chunks) if each.has_dictionary_page
        }
        for batch in pq.ParquetFile(path, read_dictionary=sorted(dictionary_columns)).iter_batches(_ROWS_AT_ONCE):
            quota.spend(sum(map(_text_bytes, batch.columns)))
            yield from batch.to_pylist()
    except pa.ArrowException as error:
        raise FormatError(f"the Parquet file is damaged or cut short ({error})") from error


def _checked_metadata(path: Path) -> Any:
    """pyarrow ends the process if it is asked about a damaged column. Reading no rows of it raises an error instead."""
    with pq.ParquetFile(path, pre_buffer=False) as file:
        for group in range(file.num_row_groups):
            next(file.reader.iter_batches(0, row_groups=[group]), None)
        return file.metadata


def _text_bytes(array: Any) -> int:
    if pa.types.is_dictionary(array.type):
        return int(pc.sum(pc.binary_length(array.dictionary).take(array.indices), min_count=0).as_py())
    if pa.types.is_struct(array.type):
        return sum(map(_text_bytes, array.flatten()))
    return _text_bytes(array.values) if pa.types.is_nested(array.type) else 0
