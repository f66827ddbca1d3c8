"""Finding a query's words on a page, so that they can be highlighted in the text and on the scan."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple, Self

from corpus.matching import phrases_in, places_of_phrase
from formats.page import PageText
from formats.search_terms import has_only_stop_words, places_of, terms_of

_PHRASE = b" "  # stands in for the term of a phrase, since no real term has a space


class Highlight(NamedTuple):
    start: int
    end: int
    term: bytes
    in_query: bool  # otherwise query expansion added the term


class HighlightedLine(NamedTuple):
    start: int
    end: int
    highlights: list[Highlight]


@dataclass(frozen=True)
class Highlighter:
    query_terms: Collection[bytes]
    added_terms: Collection[bytes] = ()
    phrases: Sequence[str] = ()

    @classmethod
    def for_query(cls, query: str, language: str) -> Self:
        """Highlights the query's words and its quoted phrases. A query of stop words alone counts as one phrase."""
        phrases = phrases_in(query)
        if not phrases and has_only_stop_words(query, language):
            phrases = [query]
        return cls(terms_of(query, language), phrases=phrases)

    def highlights(self, text: str, language: str) -> list[Highlight]:
        """In reading order. Where two overlap, the one that starts first or is longer is kept."""
        found = [
            Highlight(start, end, term, in_query=term in self.query_terms)
            for start, end, term in places_of({*self.query_terms, *self.added_terms}, text, language)
        ]
        for phrase in self.phrases:
            found += [Highlight(start, end, _PHRASE, in_query=True) for start, end in places_of_phrase(phrase, text)]
        kept: list[Highlight] = []
        for highlight in sorted(found, key=lambda each: (each.start, -each.end)):
            if not kept or highlight.start >= kept[-1].end:
                kept.append(highlight)
        return kept

    def lines(self, text: str, language: str, line_numbers: Sequence[int]) -> list[HighlightedLine]:
        """Those lines of the text. A word that is broken over two lines is highlighted on both."""
        highlights = self.highlights(text, language)
        starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
        lines = []
        for number in line_numbers:
            start = starts[number]
            end = starts[number + 1] - 1
            on_line = [
                each._replace(start=max(start, each.start), end=min(end, each.end))
                for each in highlights
                if each.start < end and each.end > start
            ]
            lines.append(HighlightedLine(start, end, on_line))
        return lines


def highlight_boxes(layout: PageText, highlights: Iterable[Highlight]) -> list[list[int]]:
    return [list(box) for each in highlights for box in layout.boxes_of(each.start, each.end)]
