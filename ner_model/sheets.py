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


class Mark(NamedTuple):
    first: int
    last: int
    label: str

    def meets(self, other: "Mark") -> bool:
        return self.first <= other.last and other.first <= self.last

    def relation(self, other: "Mark") -> str:
        """To one that it meets."""
        if self[:2] == other[:2]:
            return "stacked"
        return "nested" if (self.first - other.first) * (self.last - other.last) <= 0 else "crossing"


@dataclass(frozen=True, eq=False)
class Sheet:
    words: Sequence[str]
    entities: frozenset[Mark] = frozenset()
    regions: frozenset[Mark] = frozenset()
    offsets: Sequence[Token] = field(default=(), repr=False)
    book: str = ""

    @classmethod
    def of(cls, document: Document, book: str = "") -> "Sheet":
        """A span whose edge is inside a token grows to hold it."""
        text, offsets = document.text, list[Token]()
        words: list[str] = []
        for start, end in document.tokens or tokenize(text):
            if offsets and NEWLINE in text[offsets[-1][1] : start]:
                offsets.append((offsets[-1][1], start))
                words.append(NEWLINE)
            offsets.append((start, end))
            words.append(dehyphenate(text[start:end]))
        starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
        entities, regions = set[Mark](), set[Mark]()
        for span in document.spans:
            first, last = bisect_right(ends, span.start), bisect_left(starts, span.end) - 1
            if first <= last:
                first, last = first + (words[first] == NEWLINE), last - (words[last] == NEWLINE)
            if first <= last:
                (regions if span.region else entities).add(Mark(first, last, span.label))
        return cls(words, frozenset(entities), frozenset(regions), offsets, book)

    @property
    def word_count(self) -> int:
        return len(self.words) - self.words.count(NEWLINE)

    def span(self, mark: Mark, region: bool = False) -> Span:
        return Span(self.offsets[mark.first][0], self.offsets[mark.last][1], mark.label, region=region)

    def wording(self, mark: Mark) -> str:
        return " ".join(word for word in self.words[mark.first : mark.last + 1] if word != NEWLINE)

    def lines(self) -> list[range]:
        runs = groupby(range(len(self.words)), key=lambda index: self.words[index] == NEWLINE)
        indexes = [list(run) for is_break, run in runs if not is_break]
        return [range(line[0], line[-1] + 1) for line in indexes]

    def part(self, start: int, end: int) -> "Sheet":
        """An entity that is cut goes; a region is trimmed."""
        whole = (mark for mark in self.entities if start <= mark.first and mark.last < end)
        met = (mark for mark in self.regions if start <= mark.last and mark.first < end)
        return Sheet(
            self.words[start:end],
            frozenset(Mark(first - start, last - start, label) for first, last, label in whole),
            frozenset(Mark(max(first - start, 0), min(last, end - 1) - start, label) for first, last, label in met),
            self.offsets[start:end],
            self.book,
        )


@dataclass(frozen=True)
class Scheme:
    """What a corpus marks. A model overlaps its spans only in the ways that its teachers did."""

    entities: Sequence[str]
    regions: Sequence[str] = ()
    overlaps: Sequence[str] = ()  # of nested, stacked and crossing

    @classmethod
    def of(cls, sheets: Sequence[Sheet]) -> "Scheme":
        marks = [mark for sheet in sheets for mark in sheet.entities]
        relations = [a.relation(b) for sheet in sheets for a, b in _meeting(sheet.entities)]
        return cls(
            sorted({mark.label for mark in marks}),
            sorted({mark.label for sheet in sheets for mark in sheet.regions}),
            sorted(kind for kind in set(relations) if relations.count(kind) >= _RARE * len(marks)),
        )


def _meeting(marks: Iterable[Mark]) -> Iterable[tuple[Mark, Mark]]:
    begun: list[Mark] = []
    for mark in sorted(marks):
        begun = [other for other in begun if other.last >= mark.first]
        yield from ((other, mark) for other in begun)
        begun.append(mark)
