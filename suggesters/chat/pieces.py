"""Cutting a long text into pieces that each fit in one request."""

import re
from math import ceil

from formats.tokens import trimmed

# A "word" is cut at this length, so that a script without spaces, or a run of OCR noise, is split too.
_WORD = re.compile(r"[\u3000-\u9fff]{1,2}|[^\s\u3000-\u9fff]{1,20}")
_SENTENCE_END = re.compile(r"(?:[^\W\d_]{4}\.|\s\.|[!?\u3002])[\"'\u2019\u201d\u00bb]?$")  # not "Mr." or "Mrs."
_ENDING_LENGTH = 6
_LEEWAY = 0.25  # the share of a piece that may be given up for a better place to cut


def pieces(text: str, most_words: int) -> list[tuple[int, int]]:
    """Ranges of like size that cover the text's words. A blank text has none."""
    words = [word.span() for word in _WORD.finditer(text)]
    ranges = []
    first = 0
    while first < len(words):
        after = _end_of_piece(text, words, first, most_words)
        ranges.append(trimmed(text, words[first][0], words[after - 1][1]))
        first = after
    return ranges


def _end_of_piece(text: str, words: list[tuple[int, int]], first: int, most_words: int) -> int:
    left = len(words) - first
    if left <= most_words:
        return len(words)
    even = first + ceil(left / ceil(left / most_words))
    leeway = int((even - first) * _LEEWAY)
    cuts = range(even - leeway, min(even + leeway, first + most_words) + 1)
    return max(cuts, key=lambda cut: (_strength(text, words[cut - 1][1], words[cut][0]), -abs(cut - even)))


def _strength(text: str, end: int, next_start: int) -> tuple[bool, ...]:
    """How good a place this gap between two words is for a cut."""
    gap = text[end:next_start]
    ending = text[max(0, end - _ENDING_LENGTH) : end]
    breaks_no_word = not ending.endswith("-")
    return breaks_no_word, gap.count("\n") > 1, bool(_SENTENCE_END.search(ending)), "\n" in gap, bool(gap)
