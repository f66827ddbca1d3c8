"""Cutting an annotated text into pages, never inside a span or a token."""

import re
from collections.abc import Iterable
from itertools import pairwise

from formats.annotated.documents import Document

_LONGEST_UNCUT = 15_000  # characters: an excerpt of a few thousand words stays whole
_PAGE_SIZE = 6_000
# Where to cut, the best first: after a paragraph, a line, a sentence, a word, or anywhere.
_BREAKS = [re.compile(pattern) for pattern in (r"\n\s*\n", r"\n", r"[.!?\u3002]\W?\s", r"\s", r"(?s).")]


def page_ranges(text: str, documents: Iterable[Document]) -> list[tuple[int, int]]:
    """The start and end of each page. `documents` are all the annotators' answers to this text."""
    if len(text) <= _LONGEST_UNCUT:
        return [(0, len(text))]
    inside = bytearray(len(text) + 1)  # 1 at each offset that is inside a span or a token
    for document in documents:
        spans = [(span.start, span.end) for span in document.spans]
        for start, end in spans + (document.tokens or []):
            inside[start + 1 : end] = b"\1" * (end - start - 1)
    cuts = [0]
    while len(text) - cuts[-1] > 1.5 * _PAGE_SIZE:
        cuts.append(_end_of_page(text, cuts[-1], inside))
    return [(start, end) for start, end in pairwise([*cuts, len(text)]) if start < end]


def _end_of_page(text: str, start: int, inside: bytearray) -> int:
    earliest = start + _PAGE_SIZE // 2
    latest = start + _PAGE_SIZE
    for pattern in _BREAKS:
        if free := [found.end() for found in pattern.finditer(text, earliest, latest) if not inside[found.end()]]:
            return free[-1]
    return inside.index(0, latest)
