"""Tables that say which lines of some pages are verse."""

import re
from collections import defaultdict
from pathlib import Path

from formats.errors import FormatError
from formats.tables import NoHeader, from_spreadsheet_cell, read_table

ROLES = ("other", "verse", "verse-first", "verse-last", "title", "author")
# The roles that a line-roles project exports, as the roles above.
_PROJECT_ROLES = {
    "poem-start": "verse-first",
    "stanza-start": "verse",
    "turn-over": "verse",
    "running-head": "other",
    "note": "other",
}
_COLUMNS = {"book": ("book", "identifier"), "leaf": ("leaf",), "line": ("line", "lines"), "role": ("role", "label")}
_LINES = re.compile(r"([0-9]{1,4})(?: ?[-\u2013] ?([0-9]{1,4}))?")

LineLabels = dict[tuple[str, int], dict[int, str]]  # by book and leaf, and then by line


def has_line_labels(path: Path) -> bool:
    try:
        _, first_row = next(read_table(path, _COLUMNS, key="book"), (0, {}))
    except NoHeader:
        return False
    return "line" in first_row


def read_line_labels(path: Path) -> LineLabels:
    """A row's `line` counts from 0, and may be a range such as 3-8."""
    pages: LineLabels = defaultdict(dict)
    for place, row in read_table(path, _COLUMNS, key="book"):
        if missing := [name for name in _COLUMNS if not row.get(name)]:
            raise FormatError(f"the row has no {missing[0]}", line=place)
        row |= {name: row[name].removesuffix(".0") for name in ("leaf", "line")}
        role = _PROJECT_ROLES.get(row["role"].lower(), row["role"].lower())
        lines = _LINES.fullmatch(row["line"])
        if not lines or not row["leaf"].isdecimal() or int(lines[1]) > int(lines[2] or lines[1]):
            raise FormatError("leaf must be a number, and line a number or a rising range such as 3-8", line=place)
        if role not in ROLES:
            raise FormatError(f"the role must be one of {', '.join([*ROLES, *_PROJECT_ROLES])}", line=place)
        roles = pages[from_spreadsheet_cell(row["book"]), int(row["leaf"])]
        for line in range(int(lines[1]), int(lines[2] or lines[1]) + 1):
            if roles.setdefault(line, role) != role:
                raise FormatError(f"that line has already been given the role {roles[line]}", line=place)
    if not pages:
        raise FormatError("it has no rows")
    return dict(pages)
