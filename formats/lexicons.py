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
    """Sentiment is left out, as in the thesis."""
    rows = _rows(text)
    last = rows[-1][1] if rows else []
    _refuse_a_catalogue(rows)
    if len(last) == 3 and _NUMBER.fullmatch(last[2]) and not _NUMBER.fullmatch(last[1]):
        entries = _long(rows)
    elif sum(bool(_NUMBER.fullmatch(cell)) for cell in last) > 1:
        entries = _wide(rows)
    elif len(last) > 3:
        entries = ((word, cells[0].casefold(), 1) for _, cells in rows for word in cells[1:])
    else:
        raise FormatError("a lexicon has rows of a word, an emotion and a number, such as 0 or 1")
    found = [entry for entry in entries if entry[2] > 0 and entry[1] not in _NO_EMOTIONS]
    if not 2 <= (emotions := len({emotion for _, emotion, _ in found})) <= MOST_EMOTIONS:
        raise FormatError(f"a lexicon must give words to between 2 and {MOST_EMOTIONS:,} emotions, not {emotions:,}")
    _refuse_other_tables(found)
    return found


def _refuse_a_catalogue(rows: list[Row]) -> None:
    """Some lexicons have no header, and any word may be in their lists; so all of its cells must be such headings."""
    header = [cell.casefold() for cell in rows[0][1]] if rows else []
    if len(header) > 1 and set(header) <= _CATALOGUE_HEADINGS:
        raise FormatError(f"it is a table of {', '.join(header)}, not of words and their emotions")


def _refuse_other_tables(entries: list[Entry]) -> None:
    """Any table of four columns has the shape of lists of words, so what its cells hold must tell them apart."""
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
        rows += [(number, cells)] * bool(cells)
    return rows


def _number(cell: str, line: int) -> float:
    if cell and not (_NUMBER.fullmatch(cell) and math.isfinite(float(cell.replace(",", ".")))):
        raise FormatError(f"expected a number, not {cell[:30]!r}", line=line)
    return float(cell.replace(",", ".") or 0)


def _long(rows: list[Row]) -> Iterator[Entry]:
    first = next(at for at, (_, cells) in enumerate(rows) if len(cells) == 3 and _NUMBER.fullmatch(cells[2]))
    for line, cells in rows[first:]:
        if len(cells) != 3:
            raise FormatError("expected a word, an emotion and a number", line=line)
        yield cells[0], cells[1].casefold(), _number(cells[2], line)


def _wide(rows: list[Row]) -> Iterator[Entry]:
    """With a column `total`, the numbers are votes, and become shares of it."""
    headers = ([cell.casefold() for cell in cells] for _, cells in rows[:_HEADER_WITHIN])
    at, header = next(
        ((at, each) for at, each in enumerate(headers) if each[1:] and {*each} & {*_WORD_HEADINGS}), (0, [])
    )
    if not header:
        raise FormatError("no header row names the column of words, as word or term")
    words = next(heading for heading in _WORD_HEADINGS if heading in header)
    for line, cells in rows[at + 1 :]:
        if len(cells) > len(header):
            raise FormatError("the row has more cells than the header", line=line)
        row = dict(zip(header, cells, strict=False))
        total = _number(row.get("total", ""), line) or 1
        for emotion in (heading for heading in row if heading not in _NO_EMOTIONS):
            if weight := _number(row[emotion], line) / total:
                listed = row.get(words, "")
                yield from ((word, emotion, weight) for word in (listed.split() if words.endswith("s") else [listed]))
