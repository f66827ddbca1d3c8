"""Reading tables as people save them, and writing CSV that is safe to open in a spreadsheet."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from more_itertools import chunked

from formats.errors import FormatError
from formats.messages import first_few
from formats.text import read_text

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50
_FORMULA_STARTS = ("=", "+", "-", "@")

OnUnread = Callable[[str], object]  # is given the heading of each filled cell in a column that was not asked for


class NoHeader(FormatError):
    pass


class UnreadColumns(set[str]):
    """Collects the headings of columns that were not read. Pass its `add` as a reader's `on_unread`."""

    def notes(self) -> list[str]:
        return [f"These columns were left out: {first_few(sorted(self))}."] if self else []


def _on_one_line(cell: str) -> str:
    return " ".join(cell.split())


def read_table(
    path: Path, columns: Mapping[str, Collection[str]], key: str, on_unread: OnUnread | None = None
) -> Iterator[tuple[int, dict[str, str]]]:
    return table_rows(read_text(path), columns, key, on_unread=on_unread)


def table_rows(
    text: str,
    columns: Mapping[str, Collection[str]],
    key: str,
    tidy: Callable[[str], str] = _on_one_line,
    on_unread: OnUnread | None = None,
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and cells. `columns` gives the headings that each column may go by.

    The header is the first row that has the key column and, if there are others, one of them.
    """
    lines = io.StringIO(unicodedata.normalize("NFC", text), newline=None).readlines()
    header_index, separator, headings = _find_header(lines, columns, key)
    header = list(map(_plain_heading, headings))
    places = _column_places(header, columns)
    last_heading = max(place for place, heading in enumerate(header) if heading)
    unread = {at: name.strip() or f"column {at + 1}" for at, name in enumerate(headings) if at not in places.values()}
    rows = csv.reader(lines[header_index + 1 :], delimiter=separator, skipinitialspace=True)
    line = header_index + 2
    try:
        for cells in rows:
            end = header_index + 1 + rows.line_num
            if "".join(lines[line - 1 : end]).count('"') % 2 and any("\n" in cell for cell in cells):
                raise FormatError("a quotation mark is opened and never closed", line=line)
            if any(cell.strip() for cell in cells[last_heading + 1 :]):
                cause = f"the row has more cells than the header; put quotes around a cell that holds {separator!r}"
                raise FormatError(cause, line=line)
            row = {name: tidy(cells[at]) if at < len(cells) else "" for name, at in places.items()}
            if any(row.values()) and list(map(_plain_heading, cells)) != header:
                for at, heading in unread.items():
                    if on_unread and at < len(cells) and cells[at].strip():
                        on_unread(heading)
                yield line, row
            line = end + 1
    except csv.Error as error:
        raise FormatError(f"the table is damaged ({error})", line=line) from error


def _plain_heading(cell: str) -> str:
    return re.sub(r"[\W_]+", "", cell).casefold()


def _column_places(header: list[str], columns: Mapping[str, Collection[str]]) -> dict[str, int]:
    places = {}
    for name, headings in columns.items():
        if found := [heading for heading in headings if heading in header]:
            places[name] = header.index(found[0])
    return places


def _find_header(lines: list[str], columns: Mapping[str, Collection[str]], key: str) -> tuple[int, str, list[str]]:
    for index, line in enumerate(lines[:_HEADER_WITHIN]):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
            header = list(map(_plain_heading, cells))
            places = _column_places(header, columns)
            if key in places and len(places) >= min(2, len(columns)):
                if twice := [header[place] for place in places.values() if header.count(header[place]) > 1]:
                    raise FormatError(f"the header has two columns named {twice[0]}", line=index + 1)
                return index, separator, cells
    others = ", ".join(name for name in columns if name != key)
    wanted = f"{key} and one of {others}" if others else key
    raise NoHeader(f"no header row names the column {wanted}")


def spreadsheet_cell(value: object) -> object:
    """The value in a form that no spreadsheet runs as a formula."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value


def from_spreadsheet_cell(cell: str) -> str:
    """The text that `spreadsheet_cell` was given."""
    text = cell.removeprefix("'")
    return text if spreadsheet_cell(text) == cell else cell


def csv_lines(headings: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    """CSV in chunks, starting with the byte-order mark by which Excel recognises UTF-8."""
    yield codecs.BOM_UTF8
    for group in chunked(chain([headings], rows), 500):
        text = io.StringIO()
        csv.writer(text).writerows(map(spreadsheet_cell, row) for row in group)
        yield text.getvalue().encode()
