"""A text as a model sees it: words and line breaks, with spans counted in them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from formats.annotated.documents import Document, Span
from formats.page import dehyphenate
from formats.tokens import Token, tokenize

NEWLINE = "\n"
LONGEST = 80  # tokens in an entity; a region has no limit
_RARE = 0.01


class TokenSpan(NamedTuple):
    first: int
    last: int
    label: str

    def overlaps(self, other: "TokenSpan") -> bool:
        return self.first <= other.last and other.first <= self.last

    def relation(self, other: "TokenSpan") -> str:
        """To one that it overlaps."""
        if self[:2] == other[:2]:
            return "stacked"
        return "nested" if (self.first - other.first) * (self.last - other.last) <= 0 else "crossing"


@dataclass(frozen=True, eq=False)
class TokenizedText:
    words: Sequence[str]
    entities: frozenset[TokenSpan] = frozenset()
    regions: frozenset[TokenSpan] = frozenset()
    offsets: Sequence[Token] = field(default=(), repr=False)
    book: str = ""

    @classmethod
    def of(cls, document: Document, book: str = "") -> "TokenizedText":
        """A span whose edge is inside a token grows to hold it."""
        text = document.text
        offsets = list[Token]()
        words: list[str] = []
        for start, end in document.tokens or tokenize(text):
            if offsets and NEWLINE in text[offsets[-1][1] : start]:
                offsets.append((offsets[-1][1], start))
                words.append(NEWLINE)
            offsets.append((start, end))
            words.append(dehyphenate(text[start:end]))
        starts = [start for start, _ in offsets]
        ends = [end for _, end in offsets]
        entities = set[TokenSpan]()
        regions = set[TokenSpan]()
        for span in document.spans:
            first = bisect_right(ends, span.start)
            last = bisect_left(starts, span.end) - 1
            if first <= last:
                first = first + (words[first] == NEWLINE)
                last = last - (words[last] == NEWLINE)
            if first <= last:
                (regions if span.region else entities).add(TokenSpan(first, last, span.label))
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
        """An entity that is cut goes; a region is trimmed."""
        whole = (span for span in self.entities if start <= span.first and span.last < end)
        met = (span for span in self.regions if start <= span.last and span.first < end)
        return TokenizedText(
            self.words[start:end],
            frozenset(TokenSpan(first - start, last - start, label) for first, last, label in whole),
            frozenset(
                TokenSpan(max(first - start, 0), min(last, end - 1) - start, label) for first, last, label in met
            ),
            self.offsets[start:end],
            self.book,
        )


@dataclass(frozen=True)
class Scheme:
    """What a corpus spans. A model overlaps its spans only in the ways that its teachers did."""

    entities: Sequence[str]
    regions: Sequence[str] = ()
    overlaps: Sequence[str] = ()  # of nested, stacked and crossing

    @classmethod
    def of(cls, texts: Sequence[TokenizedText]) -> "Scheme":
        spans = [span for text in texts for span in text.entities]
        relations = [a.relation(b) for text in texts for a, b in _meeting(text.entities)]
        return cls(
            sorted({span.label for span in spans}),
            sorted({span.label for text in texts for span in text.regions}),
            sorted(kind for kind in set(relations) if relations.count(kind) >= _RARE * len(spans)),
        )


def _meeting(spans: Iterable[TokenSpan]) -> Iterable[tuple[TokenSpan, TokenSpan]]:
    begun: list[TokenSpan] = []
    for span in sorted(spans):
        begun = [other for other in begun if other.last >= span.first]
        yield from ((other, span) for other in begun)
        begun.append(span)
