"""Cutting lines into cells, however a file of columns was separated or saved."""

import csv
import re
from collections.abc import Callable

Splitter = Callable[[str], list[str]]

_QUOTED = re.compile(r'"((?:[^"]|"")+)"')


def _by_tabs(line: str) -> list[str]:
    return line.split("\t")


def _by_csv(separator: str) -> Splitter:
    def split(line: str) -> list[str]:
        if line.startswith((separator * 2, f'"{separator}')) and line.count('"') < 2 and line.strip(separator):
            return [line[0], *line[2:].split(separator)]  # the token is that mark itself, left unquoted
        return next(csv.reader([line[:100_000]], delimiter=separator), [])

    return split


SPLITTERS: list[Splitter] = [_by_tabs, str.split, *map(_by_csv, ";,|")]


def cells_of(split: Splitter, line: str) -> list[str]:
    """A line's cells, without the empty ones at its end."""
    cells = [cell.strip() for cell in split(line)]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def cells_by_line(split: Splitter, lines: list[str]) -> list[list[str]]:
    """Each line's cells, without the quotes that a spreadsheet put around them.

    If any cell is a lone quotation mark, quotes are tokens in this file, and all of them stay.
    """
    table = [cells_of(split, line) for line in lines]
    if split in (_by_tabs, str.split) and not any('"' in cells for cells in table):
        return [[unquoted(cell) for cell in cells] for cells in table]
    return table


def unquoted(cell: str) -> str:
    found = _QUOTED.fullmatch(cell)
    return found[1].replace('""', '"') if found else cell


def distinct_names(headings: list[str]) -> list[str]:
    """Names for the columns. One with no heading, or with a repeated one, is named by its number."""
    return [
        heading if heading and heading not in headings[:index] else numbered_name(index)
        for index, heading in enumerate(headings)
    ]


def numbered_name(index: int) -> str:
    return f"column {index + 1}"
