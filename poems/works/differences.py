"""Setting two printings side by side: their lines in pairs, and the words in which each pair differs."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import groupby, zip_longest
from typing import Literal

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

MOST_PAIRS_OF_LINES = 3000 * 3000
_ALIKE = 58  # of 100; unrelated lines of verse have about 40
_TOKEN = re.compile(r"\w+(?:['\u2019]\w+)*|\s+|.")
_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


@dataclass(frozen=True)
class Ignoring:
    case: bool = False
    punctuation: bool = False


@dataclass
class Stretch:
    text: str
    differs: bool


@dataclass
class ComparedLine:
    number: int  # from 1, not counting the gaps between stanzas
    starts_stanza: bool
    stretches: list[Stretch]  # together they are the line


@dataclass
class LinePair:
    status: Literal["same", "changed", "left_only", "right_only"]
    left: ComparedLine | None
    right: ComparedLine | None


@dataclass
class _Line:
    number: int
    starts_stanza: bool
    text: str


def compare_texts(left: str, right: str, ignoring: Ignoring) -> list[LinePair]:
    left_lines = _lines_of(left)
    right_lines = _lines_of(right)
    pairs: list[tuple[_Line | None, _Line | None]] = []
    left_done = 0
    right_done = 0
    for left_place, right_place in _alike_lines(left_lines, right_lines):
        left_gap = left_lines[left_done:left_place]
        right_gap = right_lines[right_done:right_place]
        pairs += zip_longest(left_gap, right_gap) if pairs else _paired_from_the_end(left_gap, right_gap)
        pairs.append((left_lines[left_place], right_lines[right_place]))
        left_done = left_place + 1
        right_done = right_place + 1
    pairs += zip_longest(left_lines[left_done:], right_lines[right_done:])
    return [_compare_lines(one, other, ignoring) for one, other in pairs]


def _paired_from_the_end(left: list[_Line], right: list[_Line]) -> list[tuple[_Line | None, _Line | None]]:
    """An excerpt's garbled first line belongs beside the line before the first match, not at the poem's top."""
    return list(zip_longest(reversed(left), reversed(right)))[::-1]


def _lines_of(text: str) -> list[_Line]:
    lines: list[_Line] = []
    after_gap = False
    for line in text.split("\n"):
        if line.strip():
            lines.append(_Line(len(lines) + 1, after_gap and bool(lines), line))
        after_gap = not line.strip()
    return lines


def _alike_lines(left: list[_Line], right: list[_Line]) -> list[tuple[int, int]]:
    """The places of the pairs of lines that are most alike in all, keeping both texts' order."""
    bare = Ignoring(case=True, punctuation=True)
    left_keys = [_key(line.text, bare) for line in left]
    right_keys = [_key(line.text, bare) for line in right]
    gains = process.cdist(left_keys, right_keys, scorer=fuzz.ratio, dtype=np.int32) - _ALIKE
    totals = np.zeros((len(left) + 1, len(right) + 1), np.int32)
    for row, gain in enumerate(gains):
        totals[row + 1, 1:] = np.maximum.accumulate(np.maximum(totals[row, 1:], totals[row, :-1] + gain))
    pairs = []
    row = len(left)
    column = len(right)
    while row and column:
        if totals[row, column] == totals[row - 1, column]:
            row -= 1
        elif totals[row, column] == totals[row, column - 1]:
            column -= 1
        else:
            row -= 1
            column -= 1
            pairs.append((row, column))
    return pairs[::-1]


def _key(text: str, ignoring: Ignoring) -> str:
    """What is compared. Spaces and the shapes of quotation marks never count."""
    key = "".join(unicodedata.normalize("NFKC", text).translate(_QUOTES).split())
    if ignoring.punctuation:
        key = "".join(character for character in key if unicodedata.category(character)[0] not in "PS")
    return key.casefold() if ignoring.case else key


def _compare_lines(left: _Line | None, right: _Line | None, ignoring: Ignoring) -> LinePair:
    if left is None or right is None:
        return LinePair("left_only" if left else "right_only", _unmarked(left), _unmarked(right))
    if _key(left.text, ignoring) == _key(right.text, ignoring):
        return LinePair("same", _unmarked(left), _unmarked(right))
    left_words = _words(left.text, ignoring)
    right_words = _words(right.text, ignoring)
    edits = Indel.editops(list(left_words.values()), list(right_words.values()))
    left_places = list(left_words)
    right_places = list(right_words)
    removed = {left_places[edit.src_pos] for edit in edits if edit.tag == "delete"}
    added = {right_places[edit.dest_pos] for edit in edits if edit.tag == "insert"}
    return LinePair("changed", _marked(left, removed), _marked(right, added))


def _words(text: str, ignoring: Ignoring) -> dict[int, str]:
    """The tokens that count, by their places among all the tokens."""
    keys = (_key(token, ignoring) for token in _TOKEN.findall(text))
    return {place: key for place, key in enumerate(keys) if key}


def _unmarked(line: _Line | None) -> ComparedLine | None:
    return _marked(line, set()) if line else None


def _marked(line: _Line, differing: set[int]) -> ComparedLine:
    tokens = _TOKEN.findall(line.text)
    spaces_between = {place + 1 for place in differing if place + 2 in differing and tokens[place + 1].isspace()}
    marked = differing | spaces_between
    runs = groupby(enumerate(tokens), key=lambda token: token[0] in marked)
    stretches = [Stretch("".join(token for _, token in run), differs) for differs, run in runs]
    return ComparedLine(line.number, line.starts_stanza, stretches)
