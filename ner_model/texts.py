"""A text as a model reads it: words and line breaks, with spans measured in those tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from formats.annotated.documents import Document, Span
from formats.annotated.parts import part_of, spans_inside, tokens_of_part
from formats.page import dehyphenate
from formats.tokens import Token

NEWLINE = "\n"
LONGEST = 80  # tokens in an entity; a region has no limit
_MIN_OVERLAP_SHARE = 0.01  # of the entities; a rarer kind of overlap is taken for a mistake


class TokenSpan(NamedTuple):
    """A labelled run of tokens. Both ends are included."""

    first: int
    last: int
    label: str

    def overlaps(self, other: "TokenSpan") -> bool:
        return self.first <= other.last and other.first <= self.last

    def relation(self, other: "TokenSpan") -> str:
        """How this span overlaps the other: stacked, nested or crossing."""
        if (self.first, self.last) == (other.first, other.last):
            return "stacked"
        contains = self.first <= other.first and other.last <= self.last
        is_contained = other.first <= self.first and self.last <= other.last
        return "nested" if contains or is_contained else "crossing"


@dataclass(frozen=True, eq=False)
class TokenizedText:
    words: Sequence[str]
    entities: frozenset[TokenSpan] = frozenset()
    regions: frozenset[TokenSpan] = frozenset()
    offsets: Sequence[Token] = field(default=(), repr=False)
    book: str = ""

    @classmethod
    def of(cls, document: Document, book: str = "") -> "TokenizedText":
        """A span that begins or ends inside a token is widened to the whole token.

        If only a part of the text was to be annotated, a model reads only that part.
        """
        words, offsets = _words_and_offsets(document)
        starts = [start for start, _ in offsets]
        ends = [end for _, end in offsets]
        entities = set[TokenSpan]()
        regions = set[TokenSpan]()
        for span in spans_inside(part_of(document), document.spans):
            first = bisect_right(ends, span.start)
            last = bisect_left(starts, span.end) - 1
            if first > last:
                continue
            if words[first] == NEWLINE:
                first += 1
            if words[last] == NEWLINE:
                last -= 1
            if first <= last:
                spans = regions if span.region else entities
                spans.add(TokenSpan(first, last, span.label))
        return cls(words, frozenset(entities), frozenset(regions), offsets, book)

    @property
    def word_count(self) -> int:
        return len(self.words) - self.words.count(NEWLINE)

    def char_span(self, span: TokenSpan, region: bool = False) -> Span:
        return Span(self.offsets[span.first][0], self.offsets[span.last][1], span.label, region=region)

    def mention(self, span: TokenSpan) -> str:
        return " ".join(word for word in self.words[span.first : span.last + 1] if word != NEWLINE)

    def lines(self) -> list[range]:
        runs = groupby(range(len(self.words)), key=lambda index: self.words[index] == NEWLINE)
        indexes = [list(run) for is_break, run in runs if not is_break]
        return [range(line[0], line[-1] + 1) for line in indexes]

    def part(self, start: int, end: int) -> "TokenizedText":
        """The tokens from `start` up to `end`. An entity that is cut is dropped, and a region is trimmed."""
        whole = (span for span in self.entities if start <= span.first and span.last < end)
        overlapping = (span for span in self.regions if start <= span.last and span.first < end)
        return TokenizedText(
            self.words[start:end],
            frozenset(TokenSpan(first - start, last - start, label) for first, last, label in whole),
            frozenset(
                TokenSpan(max(first - start, 0), min(last, end - 1) - start, label)
                for first, last, label in overlapping
            ),
            self.offsets[start:end],
            self.book,
        )


def _words_and_offsets(document: Document) -> tuple[list[str], list[Token]]:
    """The document's tokens, with a NEWLINE between any two that are on different lines."""
    words: list[str] = []
    offsets: list[Token] = []
    for start, end in tokens_of_part(document):
        if offsets and NEWLINE in document.text[offsets[-1][1] : start]:
            offsets.append((offsets[-1][1], start))
            words.append(NEWLINE)
        offsets.append((start, end))
        words.append(dehyphenate(document.text[start:end]))
    return words, offsets


@dataclass(frozen=True)
class Scheme:
    """A corpus's labels, and the ways in which its spans overlap. A model overlaps spans only in those ways."""

    entities: Sequence[str]
    regions: Sequence[str] = ()
    overlaps: Sequence[str] = ()  # any of nested, stacked and crossing

    @classmethod
    def of(cls, texts: Sequence[TokenizedText]) -> "Scheme":
        spans = [span for text in texts for span in text.entities]
        relations = [a.relation(b) for text in texts for a, b in _overlapping_pairs(text.entities)]
        return cls(
            sorted({span.label for span in spans}),
            sorted({span.label for text in texts for span in text.regions}),
            sorted(kind for kind in set(relations) if relations.count(kind) >= _MIN_OVERLAP_SHARE * len(spans)),
        )


def _overlapping_pairs(spans: Iterable[TokenSpan]) -> Iterable[tuple[TokenSpan, TokenSpan]]:
    begun: list[TokenSpan] = []
    for span in sorted(spans):
        begun = [other for other in begun if other.last >= span.first]
        yield from ((other, span) for other in begun)
        begun.append(span)
