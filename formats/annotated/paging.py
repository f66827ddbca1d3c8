"""Cutting an annotated text into pages, never inside a span or a token, and if possible not across a relation."""

import re
from collections.abc import Iterable
from itertools import pairwise, product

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
    related = []  # from the start of a relation's first span to the end of its last
    for document in documents:
        related += [
            (min(span.start, to.start), max(span.end, to.end)) for span in document.spans for _, to in span.relations
        ]
        spans = [(span.start, span.end) for span in document.spans]
        for start, end in spans + (document.tokens or []):
            inside[start + 1 : end] = b"\1" * (end - start - 1)
    within_relation = bytearray(inside)
    for start, end in related:
        within_relation[start + 1 : end] = b"\1" * (end - start - 1)
    cuts = [0]
    while len(text) - cuts[-1] > 1.5 * _PAGE_SIZE:
        cuts.append(_end_of_page(text, cuts[-1], inside, within_relation))
    return [(start, end) for start, end in pairwise([*cuts, len(text)]) if start < end]


def _end_of_page(text: str, start: int, inside: bytearray, within_relation: bytearray) -> int:
    earliest = start + _PAGE_SIZE // 2
    latest = start + _PAGE_SIZE
    # A relation is not worth cutting a word for.
    for taken, pattern in [*product([within_relation], _BREAKS[:-1]), *product([inside], _BREAKS)]:
        if free := [found.end() for found in pattern.finditer(text, earliest, latest) if not taken[found.end()]]:
            return free[-1]
    return inside.index(0, latest)
