"""Reading a word list: a name on each line, or a table of names and labels, with or without a header."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from more_itertools import peekable, unique_everseen

from formats.errors import FormatError
from formats.tables import NoHeader, OnUnread, from_spreadsheet_cell, table_rows
from formats.text import read_text
from suggesters.word_lists.entries import LONGEST_ENTRY, MOST_ENTRIES, MOST_LABELS, MOST_PATTERNS, Entry
from suggesters.word_lists.patterns import compile_pattern

MAX_LIST_BYTES = 20 * 2**20
_NAMES = ("name", "word", "term", "phrase", "entry", "entity", "text", "names", "words", "terms", "phrases")
_LABELS = ("label", "type", "tag", "class", "category", "entitytype", "labels")
_COLUMNS = {"name": _NAMES, "pattern": ("pattern", "regex", "regexp", "regularexpression"), "label": _LABELS}
_ROW_NUMBERS = ("", "#", "id", "no", "no.", "number")
_SEPARATORS = "\t,;|"
_PATTERN = re.compile(r"/(.+)/")
_JSON_OR_XML = re.compile(r"""\s*(?:[\[{][\s\[{]*"|<[?!])""")
_SAMPLE = 200  # lines

_Row = tuple[int, str, str]  # a line's number, its name and its label


def read_word_list(path: Path, label: str = "", on_unread: OnUnread | None = None) -> list[Entry]:
    """`label` is for the entries that have none of their own. An entry between slashes is a pattern."""
    too_large = FormatError(f"it is larger than the limit of {MAX_LIST_BYTES // 2**20} MB for a word list")
    if path.stat().st_size > MAX_LIST_BYTES:
        raise too_large
    text = unicodedata.normalize("NFC", read_text(path))
    if len(text) > MAX_LIST_BYTES:
        raise too_large
    if text.count("\n") > 2 * MOST_ENTRIES + _SAMPLE:  # even if every second line is empty
        raise FormatError(f"the list has more than the limit of {MOST_ENTRIES:,} entries")
    label = label.strip()
    return _entries(_rows(text, bool(label), on_unread), label)


def _rows(text: str, has_label: bool, on_unread: OnUnread | None) -> Iterable[_Row]:
    if _JSON_OR_XML.match(text):
        raise FormatError("it is JSON or XML; a word list has a name on each line, or is a table of names and labels")
    with suppress(NoHeader):
        rows = peekable(table_rows(text, _COLUMNS, "label", on_unread=on_unread))
        rows.peek(None)  # this looks for the header
        return _named_rows(rows)
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip(f" {_SEPARATORS}")]
    if lines and re.fullmatch("sep=.", lines[0][1]):  # Excel's hint
        del lines[0]
    separator = _separator([line for _, line in lines[:_SAMPLE]], has_label)
    rows_at_top = [(number, _cells(number, line, separator)) for number, line in lines[:2]]
    for place, (number, cells) in enumerate(rows_at_top):
        is_set_apart = place == 0 or number > lines[0][0] + 1  # from a title
        if not (is_set_apart and _is_header(cells)):
            continue
        if has_label and len(cells) > 1:
            return _named_rows(table_rows(text, {"name": _NAMES}, "name", on_unread=on_unread))
        if cells[0].casefold() in _NAMES:
            return _bare_rows(lines[place + 1 :], separator)
        raise FormatError("no column is headed label; head one so, or give a label for the whole list", line=number)
    _refuse_labels_first(list(_bare_rows(lines[:_SAMPLE], separator)))
    return _bare_rows(lines, separator)


def _refuse_labels_first(rows: list[_Row]) -> None:
    """With no header, the only sign is that the first column repeats itself more than the second."""
    if len(rows) > 2 and len({name for _, name, _ in rows}) < len({label.casefold() for _, _, label in rows}):
        raise FormatError("the labels seem to come first; add a header that names the columns label and name")


def _is_header(cells: list[str]) -> bool:
    """A row such as "Helen,NAME" is not."""
    headings = [cell.casefold() for cell in cells]
    may_be_an_entry = len(headings) == 2 and headings[0] not in _ROW_NUMBERS
    return any(heading in _NAMES for heading in headings[: 1 if may_be_an_entry else None])


def _named_rows(rows: Iterable[tuple[int, dict[str, str]]]) -> Iterator[_Row]:
    for line, row in rows:
        name, pattern, label = (row.get(column, "") for column in ("name", "pattern", "label"))
        if name or not pattern:
            yield line, name, label
        if pattern:
            yield line, pattern if _PATTERN.fullmatch(pattern) else f"/{pattern}/", label


def _bare_rows(lines: list[tuple[int, str]], separator: str) -> Iterator[_Row]:
    for number, line in lines:
        name, *others = _cells(number, line, separator)
        if len(others) > 1:
            cause = "the row has more than a name and a label; add a header that names the columns name and label"
            raise FormatError(cause, line=number)
        yield number, name, others[0] if others else ""


def _separator(lines: list[str], has_label: bool) -> str:
    """Empty for a name on each line. In such a list, a comma with a space after it is part of a name."""
    plain = [re.sub(r'"[^"]*"|^\s*/.*/', "", line) for line in lines]
    for separator in "\t;|,":
        mark = re.escape(separator) + ("(?! )" if has_label and separator != "\t" else "")
        if 2 * sum(bool(re.search(mark, line)) for line in plain) > len(lines):
            return separator
    # If every row needs a label, one separator is enough, and the message then names a row that lacks it.
    rare = "\t" if has_label else "\t;|,"
    return next((separator for separator in rare if any(separator in line.strip() for line in plain)), "")


def _cells(number: int, line: str, separator: str) -> list[str]:
    line = line.strip(" ")
    if separator and (pattern := re.fullmatch(rf"(/.+/) *(?:{re.escape(separator)}([^/]*))?", line)):
        cells = [pattern[1], *(pattern[2] or "").split(separator)]  # its commas need no quotes
    elif separator and line.startswith('"') and line.count('"') % 2:
        raise FormatError("a quotation mark is opened and never closed", line=number)
    elif separator or re.fullmatch(r'".*"', line):
        try:
            cells = next(csv.reader([line], delimiter=separator or "\t", skipinitialspace=True))
        except csv.Error as error:
            raise FormatError(f"the table is damaged ({error})", line=number) from error
    else:
        cells = [line]
    cells = [" ".join(cell.split()) for cell in cells]
    while len(cells) > 1 and not cells[-1]:
        cells.pop()
    return cells


def _entries(rows: Iterable[_Row], usual_label: str) -> list[Entry]:
    entries: dict[Entry, None] = {}
    labels: dict[str, str] = {}  # "per" is "PER", if that came first
    patterns = 0
    for line, name, label in unique_everseen(rows, key=lambda row: row[1:]):
        given = label or usual_label
        try:
            entry = _entry(from_spreadsheet_cell(name), labels.setdefault(given.casefold(), given))
        except FormatError as error:
            raise FormatError(error.cause, line=line) from None
        patterns += entry.is_pattern and entry not in entries
        entries[entry] = None
        for count, most, what in (
            (len(entries), MOST_ENTRIES, "entries"),
            (patterns, MOST_PATTERNS, "patterns"),
            (len(labels), MOST_LABELS, "labels"),
        ):
            if count > most:
                raise FormatError(f"the list has more than the limit of {most:,} {what}", line=line)
    if not entries:
        raise FormatError("the list has no entries")
    return list(entries)


def _entry(name: str, label: str) -> Entry:
    if not name:
        raise FormatError("the row has a label but no name")
    if max(len(name), len(label)) > LONGEST_ENTRY:
        raise FormatError(f"the entry is longer than the limit of {LONGEST_ENTRY} characters")
    if not label:
        raise FormatError(f"{name[:60]!r} has no label; put one in a second column, or give one for the whole list")
    if not label.isprintable():
        raise FormatError(f"the label {label[:40]!r} has characters that cannot be printed")
    if pattern := _PATTERN.fullmatch(name):
        compile_pattern(pattern[1])
        return Entry(pattern[1], label, is_pattern=True)
    return Entry(name, label)
