"""Making out the rows and columns of a CoNLL file, however it was separated or saved."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from operator import eq

from formats.annotated.documents import OUTSIDE, Reading
from formats.annotated.tags import TAG, likely_tag, mapped
from formats.errors import FormatError
from formats.plurals import counted

DOCUMENT_START = "-DOCSTART-"
_SAMPLE = 2000
_TITLE_WITHIN = 10
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
_PREFIXED = re.compile(r"[BI]-[A-Z]")
_BARE_LABEL = re.compile(r"[A-Za-z][\w-]+")
_CHUNKS = {"NP", "VP", "PP", "ADVP", "ADJP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}


@dataclass
class Row:
    line: int
    token: str  # empty between sentences
    tags: list[str]


def _by_csv(separator: str) -> Callable[[str], list[str]]:
    def split(line: str) -> list[str]:
        if line.startswith((separator * 2, f'"{separator}')) and line.count('"') < 2 and line.strip(separator):
            return [line[0], *line[2:].split(separator)]  # the token is that mark itself, left unquoted
        return next(csv.reader([line[:100_000]], delimiter=separator), [])

    return split


_SPLITTERS: list[Callable[[str], list[str]]] = [
    lambda line: line.split("\t"),
    str.split,
    *map(_by_csv, ";,|"),
]


def _cells(split: Callable[[str], list[str]], line: str) -> list[str]:
    cells = [cell.strip() for cell in split(line)]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_tag(cell: str) -> bool:
    return cell.strip('"') != "0" and likely_tag(cell.strip('"')) is not None and len(cell.split()) < 3


def _tagged_lines(split: Callable[[str], list[str]], lines: list[str]) -> int:
    return sum(len(cells := _cells(split, line)) > 1 and any(map(_is_tag, cells)) for line in lines)


def looks_like_columns(text: str) -> bool:
    lines = [line for line in text[:200_000].split("\n") if line.strip()][:_SAMPLE]
    return any(2 * _tagged_lines(split, lines) > len(lines) for split in _SPLITTERS)


def read_rows(text: str, reading: Reading) -> list[Row]:
    lines = text.split("\n")
    sample = [line for line in lines if line.strip()][:_SAMPLE]
    if not sample:
        raise FormatError("the file is empty")
    split = max(_SPLITTERS, key=lambda split: _tagged_lines(split, sample))
    table = [(number, _cells(split, line)) for number, line in enumerate(lines, start=1)]
    if split in _SPLITTERS[:2] and not any('"' in cells for _, cells in table):  # a spreadsheet's quotes, then
        table = [(number, [_unquoted(cell) for cell in cells]) for number, cells in table]
    width = Counter(len(cells) for _, cells in table if cells).most_common(1)[0][0]
    if width == 1 and reading.text_only:
        return [Row(line, "".join(cells[:1]), []) for line, cells in table]
    full = [cells for _, cells in table if len(cells) == width and cells[0] != DOCUMENT_START]
    tag_columns = _tag_columns(full, width, reading)
    token_column = _token_column(full, [column for column in range(width) if column not in tag_columns])
    tag_columns = [tag_columns[wanted - 1] for wanted in reading.columns] or tag_columns
    bare = _bare_labels(full, tag_columns, token_column)
    labels = {row[column][2:] for row in full for column in tag_columns if _PREFIXED.match(row[column])}

    rows: list[Row] = []
    header, begun = None, False
    for line, cells in table:
        tags = [cells[column] if column < len(cells) else "" for column in tag_columns]
        is_data = any(likely_tag(tag, labels) or tag in bare or tag in reading.mapping for tag in tags)
        if not cells or cells[0] == DOCUMENT_START:
            rows.append(Row(line, "".join(cells[:1]), []))
        elif cells == header or (cells[0].startswith("#") and not is_data and (len(cells) != width or cells[0] == "#")):
            continue
        elif not begun and not is_data and line <= _TITLE_WITHIN:
            header = cells
            reading.note(f"Lines {' '.join(cells)[:40]!r} taken for a heading")
        elif len(cells) != width or not cells[token_column]:
            filled = counted(sum(map(bool, cells)), "cell")
            raise FormatError(f"the row has {filled}, but most rows have {width}", line=line)
        else:
            begun = True
            rows.append(Row(line, cells[token_column], [mapped(f"I-{t}" if t in bare else t, reading) for t in tags]))
    return rows


def _unquoted(cell: str) -> str:
    found = _QUOTED.fullmatch(cell)
    return found[1].replace('""', '"') if found else cell


def _tag_columns(rows: list[list[str]], width: int, reading: Reading) -> list[int]:
    cells = [Counter(row[column] for row in rows) for column in range(width)]
    tagged = [sum(n for cell, n in each.items() if _is_tag(reading.mapping.get(cell, cell))) for each in cells]
    words = next((column for column in range(width) if 2 * tagged[column] < len(rows)), 0)
    columns = []
    for column in (column for column in range(width) if column != words):
        # A sparse layer may write _ for O. Words such as B-side are not enough to make one.
        sparse = any(map(_PREFIXED.match, cells[column])) and 2 * (
            tagged[column] + cells[column]["_"] + cells[column]["-"]
        ) >= len(rows)
        if 2 * tagged[column] >= len(rows) > 0 or sparse or (column == width - 1 and tagged[column] and not words):
            labels = {cell[2:] for cell in cells[column] if TAG.fullmatch(cell) and cell != OUTSIDE}
            if "NP" in labels and labels <= _CHUNKS and column < width - 1:
                reading.note("Columns of syntactic chunks left out")
            else:
                columns.append(column)
    if not columns:
        raise FormatError("no column holds tags such as O and B-PER")
    if beyond := [wanted for wanted in reading.columns if not 0 < wanted <= len(columns)]:
        raise FormatError(f"there is no tag column {beyond[0]}, since the file has {len(columns)}")
    return columns


def _token_column(rows: list[list[str]], candidates: list[int]) -> int:
    """The one headed word or token, or else the first that does not just number the rows or name their sentence."""
    for column in candidates:
        if rows[0][column].casefold() in ("word", "words", "token", "tokens", "form"):
            return column
    for column in candidates:
        cells = [row[column] for row in rows]
        numbers, repeats = sum(cell.isdecimal() or not cell for cell in cells), sum(map(eq, cells, cells[1:]))
        if numbers <= 0.9 * len(rows) and repeats < len(rows) / 3:
            return column
    return candidates[-1]


def _bare_labels(rows: list[list[str]], tag_columns: list[int], token_column: int) -> set[str]:
    """In the plainest IO, no tag has a prefix. A word that only the first row has is its heading."""
    cells = {row[column] for row in rows[1:] for column in tag_columns}
    if any(cell != OUTSIDE and TAG.fullmatch(cell) for cell in cells):
        return set()
    first = {
        rows[0][column] for column in tag_columns if rows[0][column].isupper() and not rows[0][token_column].isupper()
    }
    return {cell for cell in cells | first if _BARE_LABEL.fullmatch(cell) and not likely_tag(cell)}
