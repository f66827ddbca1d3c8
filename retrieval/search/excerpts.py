"""The lines of a result that best show why it was found, with the words lit in the text and on the scan."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from corpus.matching import phrases_in, places_of_phrase
from corpus.models import Page
from corpus.replies import PageInfo, page_info
from formats.lines import lines_of
from retrieval.ranking.index import Weights
from retrieval.ranking.terms import has_only_stop_words, places_of, terms_of

LINES_SHOWN = 8
_ADDED_TERMS_LIT = 8
_PHRASE = b" "  # in place of a term; no term has a space


@dataclass
class Piece:
    text: str
    lit: str  # empty, "asked", or "added" by expansion


@dataclass
class LitExcerpt:
    page: PageInfo
    lines: list[list[Piece]]
    cut_before: bool
    cut_after: bool
    line_boxes: list[list[int]]
    asked_boxes: list[list[int]]
    added_boxes: list[list[int]]


class _Word(NamedTuple):
    start: int
    end: int
    term: bytes


class Lamp:
    def __init__(self, asked: Weights, expanded: Weights, phrases: Sequence[str] = ()) -> None:
        added = sorted(expanded.keys() - asked.keys(), key=lambda term: (-expanded[term], term))[:_ADDED_TERMS_LIT]
        self._kinds = dict.fromkeys(added, "added") | dict.fromkeys([*asked, _PHRASE], "asked")
        self._phrases = phrases

    @classmethod
    def for_query(cls, query: str) -> "Lamp":
        """It lights the query's words, and its phrases whole. A query of stop words alone is one phrase."""
        phrases = phrases_in(query)
        if not phrases and has_only_stop_words(query):
            phrases = [query]
        return cls(terms_of(query), {}, phrases)

    def places(self, text: str) -> list[_Word]:
        """What is lit, in order and with no overlaps."""
        found = list(map(_Word._make, places_of(self._kinds, text)))
        found += [_Word(*place, _PHRASE) for phrase in self._phrases for place in places_of_phrase(phrase, text)]
        apart: list[_Word] = []
        for word in sorted(found, key=lambda word: (word.start, -word.end)):
            if not apart or word.start >= apart[-1].end:
                apart.append(word)
        return apart

    def _words(self, page: Page, lines: Sequence[int]) -> dict[int, tuple[int, int, list[_Word]]]:
        """By line: its start, its end, and its lit words. A word that a line end broke is on both lines."""
        words = self.places(page.text)
        edges = list(pairwise(accumulate((len(line) + 1 for line in page.text.split("\n")), initial=0)))
        spans = {line: (edges[line][0], edges[line][1] - 1) for line in lines}
        return {
            line: (a, b, [_Word(max(a, w.start), min(b, w.end), w.term) for w in words if w.start < b and w.end > a])
            for line, (a, b) in spans.items()
        }

    def excerpt(self, parts: Sequence[tuple[Page, Sequence[int]]], most: int = LINES_SHOWN) -> LitExcerpt:
        """`parts` are pages, each with those of its lines that belong to the result."""
        found = [self._words(page, lines) for page, lines in parts]
        windows = [
            (number, first, lines[first : first + most])
            for number, (_, lines) in enumerate(parts)
            for first in range(max(1, len(lines) - most + 1))
        ]

        def worth(window: tuple[int, int, Sequence[int]]) -> tuple[int, int, int]:
            """Then the one with most lines of context round its lit words."""
            words = [(place, w.term) for place, line in enumerate(window[2]) for w in found[window[0]][line][2]]
            asked = [(place, term) for place, term in words if self._kinds[term] == "asked"]
            margin = min((min(place, most - 1 - place, 2) for place, _ in asked or words), default=0)
            return len({term for _, term in asked}), margin * bool(asked), len(words)

        number, first, shown = max(windows, key=worth)
        page, layout = parts[number][0], parts[number][0].with_layout()
        lines, boxes = [found[number][line] for line in shown], dict[str, list[list[int]]](asked=[], added=[])
        for word in (word for *_, words in lines for word in words):
            boxes[self._kinds[word.term]] += map(list, layout.boxes_of(word.start, word.end))
        return LitExcerpt(
            page=page_info(page),
            lines=[self._pieces(page.text, *line) for line in lines],
            cut_before=bool(number or first),
            cut_after=number + 1 < len(parts) or first + most < len(parts[number][1]),
            line_boxes=lines_of(layout).boxes[list(shown)].round().astype(int).tolist(),
            asked_boxes=boxes["asked"],
            added_boxes=boxes["added"],
        )

    def _pieces(self, text: str, start: int, end: int, words: list[_Word]) -> list[Piece]:
        pieces = []
        for word in words:
            pieces += [Piece(text[start : word.start], ""), Piece(text[word.start : word.end], self._kinds[word.term])]
            start = word.end
        return [piece for piece in (*pieces, Piece(text[start:end], "")) if piece.text]
