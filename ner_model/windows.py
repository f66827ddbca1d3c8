"""Cutting texts into pieces that an encoder can hold."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from formats.tokens import tokenize
from ner_model.texts import NEWLINE, TokenizedText, TokenSpan

WIDEST = 160  # tokens
_PASSAGE = 80  # and on to the end of the line
_WINDOW = 128
_MARGIN = 12
_RESET = 0.2  # of the passages, as if on a scan
_JOINED = re.compile(r"\w[-.]")


@dataclass(frozen=True)
class Window:
    """It is read from `start` to `end`, and speaks for the tokens in `kept`, which have context on both sides."""

    start: int
    end: int
    kept: range


def windows(length: int) -> list[Window]:
    """What they keep is the text, once over."""
    count = max(1, -((2 * _MARGIN - length) // (_WINDOW - 2 * _MARGIN)))
    seams = [0, *(_MARGIN + (length - 2 * _MARGIN) * number // count for number in range(1, count)), length]
    return [
        Window(max(0, start - _MARGIN), min(length, end + _MARGIN), range(start, end))
        for start, end in pairwise(seams)
        if start < end
    ]


def passages(text: TokenizedText, random: Random) -> Iterator[tuple[int, TokenizedText]]:
    """For training, with where each starts: cut anew each time, between entities and if possible between lines."""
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
        yield start, _as_on_a_scan(passage, random) if not text.regions and random.random() < _RESET else passage
        start = end
        size = _PASSAGE


def _as_on_a_scan(passage: TokenizedText, random: Random) -> TokenizedText:
    """A corpus has a sentence on each line, and tokens of its own. On a scan, names cross lines and "Mr." is two."""
    words: list[str] = []
    firsts = {}
    lasts = {}
    line = random.randint(7, 14)
    for count, index in enumerate(index for index, word in enumerate(passage.words) if word != NEWLINE):
        if count and count % line == 0:
            words.append(NEWLINE)
        firsts[index] = len(words)
        word = passage.words[index]
        words += [word[start:end] for start, end in tokenize(word)] if _JOINED.search(word) else [word]
        lasts[index] = len(words) - 1
    spans = frozenset(TokenSpan(firsts[first], lasts[last], label) for first, last, label in passage.entities)
    return TokenizedText(words, spans) if 0 < len(words) <= WIDEST else passage


def by_length(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Batches of indexes, of like length, each about as large as the budget."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 0.5) * lengths[index] > budget:
            batches.append([])
        batches[-1].append(index)
    return batches
