"""Emotion lexicons: a row for each word and emotion (NRC), a column for each emotion, or a list of words for each."""

import csv
import math
import re
from collections.abc import Iterator

import regex

from formats.errors import FormatError

Entry = tuple[str, str, float]  # a word, an emotion, a weight
Row = tuple[int, list[str]]

MOST_EMOTIONS = 1000
_WORD_HEADINGS = ("terms", "words", "term", "word", "english word", "stem")
_NO_EMOTIONS = {"", "positive", "negative", "none", "total", "id", "index", "intensifier", "negator", *_WORD_HEADINGS}
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?", re.IGNORECASE)
_HEADER_WITHIN = 50
_CATALOGUE_HEADINGS = {
    *("identifier", "id", "book", "leaf", "page", "title", "creator", "author", "editor", "publisher"),
    *("year", "date", "subject", "language", "text", "tags", "query", "description", "category"),
}
_LETTERS = r"[\p{L}\p{M}'\u2019*_-]+"
_WORD = regex.compile(f"{_LETTERS}(?: {_LETTERS})?(?:#\\w+)?")  # DepecheMood writes grief#n
_EMOTION = regex.compile(f"{_LETTERS}(?:[ /]{_LETTERS}){{0,2}}")
_MOST_ODD = 0.25  # real lexicons have a few long phrases, numbers and emoticons


def read_lexicon(text: str) -> list[Entry]:
    """The lexicon's entries. Positive and negative sentiment are left out, as in Foley's thesis."""
    rows = _rows(text)
    last = rows[-1][1] if rows else []
    _refuse_a_catalogue(rows)
    if len(last) == 3 and _NUMBER.fullmatch(last[2]) and not _NUMBER.fullmatch(last[1]):
        entries = _long_entries(rows)
    elif sum(bool(_NUMBER.fullmatch(cell)) for cell in last) > 1:
        entries = _wide_entries(rows)
    elif len(last) > 3:
        entries = ((word, cells[0].casefold(), 1) for _, cells in rows for word in cells[1:])
    else:
        raise FormatError("a lexicon has rows of a word, an emotion and a number, such as 0 or 1")
    found = [entry for entry in entries if entry[2] > 0 and entry[1] not in _NO_EMOTIONS]
    emotions = len({emotion for _, emotion, _ in found})
    if not 2 <= emotions <= MOST_EMOTIONS:
        raise FormatError(f"a lexicon must give words to between 2 and {MOST_EMOTIONS:,} emotions, not {emotions:,}")
    _refuse_other_tables(found)
    return found


def _refuse_a_catalogue(rows: list[Row]) -> None:
    """Refuse a table of books.

    Every cell of its first row must be a catalogue's heading, since a lexicon may have no header, and may list any
    word.
    """
    header = [cell.casefold() for cell in rows[0][1]] if rows else []
    if len(header) > 1 and set(header) <= _CATALOGUE_HEADINGS:
        raise FormatError(f"it is a table of {', '.join(header)}, not of words and their emotions")


def _refuse_other_tables(entries: list[Entry]) -> None:
    """Any table with four or more columns is shaped like lists of words, so check that its cells are words."""
    words = {word for word, _, _ in entries}
    emotions = {emotion for _, emotion, _ in entries}
    for names, pattern, what in ((words, _WORD, "words"), (emotions, _EMOTION, "names of emotions")):
        odd = sorted(name for name in names if not pattern.fullmatch(name))
        if len(odd) > _MOST_ODD * len(names):
            raise FormatError(f"it is not a lexicon: in place of {what}, it has cells such as {odd[0][:40]!r}")


def _rows(text: str) -> list[Row]:
    lines = text.split("\n")
    separator = max("\t;|,", key=lambda each: sum(each in line for line in lines[-200:]))
    rows = []
    for number, line in enumerate(lines, 1):
        try:
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
        except csv.Error as error:
            raise FormatError(f"the table is damaged ({error})", line=number) from error
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append((number, cells))
    return rows


def _number(cell: str, line: int) -> float:
    if cell and not (_NUMBER.fullmatch(cell) and math.isfinite(float(cell.replace(",", ".")))):
        raise FormatError(f"expected a number, not {cell[:30]!r}", line=line)
    return float(cell.replace(",", ".") or 0)


def _long_entries(rows: list[Row]) -> Iterator[Entry]:
    """Read a row for each word and emotion."""
    first = next(at for at, (_, cells) in enumerate(rows) if len(cells) == 3 and _NUMBER.fullmatch(cells[2]))
    for line, cells in rows[first:]:
        if len(cells) != 3:
            raise FormatError("expected a word, an emotion and a number", line=line)
        yield cells[0], cells[1].casefold(), _number(cells[2], line)


def _wide_entries(rows: list[Row]) -> Iterator[Entry]:
    """Read a column for each emotion. If there is a column `total`, the numbers are votes, and are divided by it."""
    at, header = _find_header(rows)
    word_column = next(heading for heading in _WORD_HEADINGS if heading in header)
    for line, cells in rows[at + 1 :]:
        if len(cells) > len(header):
            raise FormatError("the row has more cells than the header", line=line)
        row = dict(zip(header, cells, strict=False))
        total = _number(row.get("total", ""), line) or 1
        listed = row.get(word_column, "")
        words = listed.split() if word_column.endswith("s") else [listed]
        for emotion in (heading for heading in row if heading not in _NO_EMOTIONS):
            if weight := _number(row[emotion], line) / total:
                yield from ((word, emotion, weight) for word in words)


def _find_header(rows: list[Row]) -> tuple[int, list[str]]:
    for at, (_, cells) in enumerate(rows[:_HEADER_WITHIN]):
        header = [cell.casefold() for cell in cells]
        if len(header) > 1 and any(heading in header for heading in _WORD_HEADINGS):
            return at, header
    raise FormatError("no header row names the column of words, as word or term")
