"""Tokens: a view of a text for selecting and exporting. Spans never depend on them."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

import regex

from formats.page import BROKEN_WORD

Token = tuple[int, int]

_BOUNDARY = regex.compile(r"(?wV1)\b")
_POSSESSIVE = regex.compile(r"(?<=\w)(?=['\u2019][sS]\b)")
_RUN = re.compile(r"([A-Za-z]+)(?!\S)|\S+")  # a plain word needs none of Unicode's slow rules


def tokenize(text: str) -> list[Token]:
    """Unicode words and marks. A possessive is its own token; a word that a line end broke is one."""
    tokens: list[Token] = []
    for run in _RUN.finditer(text):
        if run.lastindex:
            tokens.append(run.span())
        else:
            tokens += ((run.start() + start, run.start() + end) for start, end in _pieces(run[0]))
    return _rejoined(text, tokens) if "\n" in text else tokens


@lru_cache(maxsize=2**14)
def _pieces(run: str) -> list[Token]:
    cuts = {0, len(run), *(found.start() for pattern in (_BOUNDARY, _POSSESSIVE) for found in pattern.finditer(run))}
    return list(pairwise(sorted(cuts)))


def _rejoined(text: str, tokens: list[Token]) -> list[Token]:
    for broken in reversed(list(BROKEN_WORD.finditer(text))):
        first = bisect_left(tokens, (broken.start(),)) - 1
        after = bisect_left(tokens, (broken.end() + 1,))
        tokens[first:after] = [(tokens[first][0], tokens[after - 1][1])]
    return tokens


def trimmed(text: str, start: int, end: int) -> Token:
    """The range without the white space at its ends. It is empty if it holds nothing else."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def whole_lines(text: str, start: int, end: int) -> Token:
    """The range widened to the lines that it touches, without the white space at their ends."""
    line_start = text.rfind("\n", 0, start) + 1
    line_end = text.find("\n", end)
    return trimmed(text, line_start, len(text) if line_end < 0 else line_end)


def covering(text: str, tokens: list[Token]) -> list[Token]:
    """The tokens, and one more for each run of characters that they pass over."""
    words = list(tokens)
    for (_, start), (end, _) in pairwise([(0, 0), *tokens, (len(text), len(text))]):
        words += ((start + run.start(), start + run.end()) for run in re.finditer(r"\S+", text[start:end]))
    return sorted(words)


def split_at(text: str, tokens: Iterable[Token], edges: set[int]) -> list[Token]:
    """Cut the tokens that one of the edges falls inside."""
    cuts = ([start, *(at for at in range(start + 1, end) if at in edges), end] for start, end in tokens)
    pieces = (trimmed(text, *piece) for places in cuts for piece in pairwise(places))
    return [(start, end) for start, end in pieces if start < end]
