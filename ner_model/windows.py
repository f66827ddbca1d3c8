"""Cutting texts into pieces that an encoder can hold."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from random import Random

from formats.tokens import tokenize
from ner_model.texts import NEWLINE, TokenizedText, TokenSpan

WIDEST = 160  # tokens
_PASSAGE = 80  # tokens; a passage then goes on to the end of its line
_WINDOW = 128
_MARGIN = 12
_SCAN_LIKE_SHARE = 0.2  # the share of the passages that are laid out as on a scan
_JOINED = re.compile(r"\w[-.]")


@dataclass(frozen=True)
class Window:
    """The model reads from `start` to `end`. Only its output for `kept` is used, which has context on both sides."""

    start: int
    end: int
    kept: range


def windows(length: int) -> list[Window]:
    """Cut a text of `length` tokens into overlapping windows, so that every token is kept in exactly one."""
    count = max(1, ceil((length - 2 * _MARGIN) / (_WINDOW - 2 * _MARGIN)))
    boundaries = [0, *(_MARGIN + (length - 2 * _MARGIN) * number // count for number in range(1, count)), length]
    return [
        Window(max(0, start - _MARGIN), min(length, end + _MARGIN), range(start, end))
        for start, end in pairwise(boundaries)
        if start < end
    ]


def passages(text: TokenizedText, random: Random) -> Iterator[tuple[int, TokenizedText]]:
    """Cut a text into passages for training, and yield each with its first token's index.

    The cuts differ from call to call. They fall between entities, and between lines where that is possible.
    """
    within = {index for span in text.entities for index in range(span.first + 1, span.last + 1)}
    starting: dict[int, list[TokenSpan]] = {}
    for span in text.entities:
        starting.setdefault(span.first, []).append(span)
    start = 0
    length = len(text.words)
    size = random.randint(_PASSAGE // 3, _PASSAGE)
    while start < length:
        end = length
        if length - start > _WINDOW:
            free = [at for at in range(start + size, start + _WINDOW) if at not in within]
            end = next((at for at in free if text.words[at - 1] == NEWLINE), free[0] if free else start + _WINDOW)
        near = frozenset(span for first in range(start, end) for span in starting.get(first, ()))
        passage = TokenizedText(text.words, near, text.regions).part(start, end)
        if not text.regions and random.random() < _SCAN_LIKE_SHARE:
            passage = _as_on_a_scan(passage, random)
        yield start, passage
        start = end
        size = _PASSAGE


def _as_on_a_scan(passage: TokenizedText, random: Random) -> TokenizedText:
    """Break the lines and split the tokens as on a scanned page.

    A corpus has one sentence a line, and its own tokens. On a scan, names cross lines and "Mr." is two tokens.
    """
    words: list[str] = []
    firsts = {}
    lasts = {}
    words_per_line = random.randint(7, 14)
    for count, index in enumerate(index for index, word in enumerate(passage.words) if word != NEWLINE):
        if count and count % words_per_line == 0:
            words.append(NEWLINE)
        firsts[index] = len(words)
        word = passage.words[index]
        words += [word[start:end] for start, end in tokenize(word)] if _JOINED.search(word) else [word]
        lasts[index] = len(words) - 1
    spans = frozenset(TokenSpan(firsts[first], lasts[last], label) for first, last, label in passage.entities)
    return TokenizedText(words, spans) if 0 < len(words) <= WIDEST else passage


def by_length(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Group the indexes into batches of similar length, each with a padded size of about `budget`."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 0.5) * lengths[index] > budget:
            batches.append([])
        batches[-1].append(index)
    return batches
