"""Cutting two editions down to the passages that both have, as Ivanova does by hand (§3.2.1)."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from formats.annotated.documents import Document, Place
from formats.annotated.parts import excerpt_of
from formats.notes import Notes
from formats.tokens import Token, split_at, tokenize
from measures.alignment import Alignment
from measures.span_alignment import Joined, in_order
from measures.spans import moved_spans

_FEWEST_TOKENS = 3  # less is taken for chance, unless it is a whole document


class SharedPassage(NamedTuple):
    first: Document
    second: Document


class _Excerpt(NamedTuple):
    document: Document
    is_long_enough: bool


class _Edition:
    def __init__(self, joined: Joined) -> None:
        self.joined = joined
        self._tokens = [each.tokens or tokenize(each.text) for each in joined.documents]

    def passage(self, extent: Token) -> _Excerpt | None:
        """The tokens that lie mostly in that range of the joined text."""
        number, (start, end, _) = self.joined.in_document(Place(*extent, ""))
        tokens = self._tokens[number]
        inside = tokens[bisect_left(tokens, 2 * start, key=sum) : bisect_left(tokens, 2 * end + 1, key=sum)]
        if not inside:
            return None
        passage = excerpt_of(self.joined.documents[number], inside[0][0], inside[-1][1])
        return _Excerpt(passage, len(inside) >= min(_FEWEST_TOKENS, len(tokens)))


def shared_passages(first: Sequence[Document], second: Sequence[Document]) -> list[SharedPassage]:
    """In the first edition's order. Each side keeps its own wording, and both are named after the first's document."""
    ours = _Edition(Joined("first", first, list(range(len(first)))))
    theirs = _Edition(Joined("second", second, in_order(second, list(range(len(second))), first)))
    alignment = Alignment(ours.joined.text, theirs.joined.text)
    numbers = Counter[str]()
    passages = []
    for our_extent, their_extent in alignment.passages(ours.joined.starts, theirs.joined.starts):
        one = ours.passage(our_extent)
        other = theirs.passage(their_extent)
        if one and other and (one.is_long_enough or other.is_long_enough):
            title = one.document.name
            numbers[title] += 1
            name = f"{title} {numbers[title]}".strip()
            passages.append(SharedPassage(replace(one.document, name=name), replace(other.document, name=name)))
    return passages


def on_the_first_text(passage: SharedPassage, notes: Notes) -> SharedPassage:
    """Both sides' spans on the first's text and tokens, so that the two can be compared row by row."""
    first, second = passage
    alignment = Alignment(second.text, first.text)
    moves = [
        (span, Place(*extent, span.label)) for span in second.spans if (extent := alignment.carry(span.start, span.end))
    ]
    notes.leave_out("Spans on words that only the second edition has", len(second.spans) - len(moves))
    spans = [replace(span, boxes=()) for span in moved_spans(moves)]
    edges = {edge for span in (*first.spans, *spans) for edge in (span.start, span.end)}
    tokens = split_at(first.text, first.tokens or tokenize(first.text), edges)
    for side in passage:
        notes.leave_out_keys("Columns", side.columns)
    return SharedPassage(
        replace(first, tokens=tokens, columns={}),
        replace(second, text=first.text, spans=spans, tokens=tokens, columns={}, token_scores=None),
    )
