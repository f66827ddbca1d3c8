"""A gold standard's texts with a run's spans placed on them, and what could not be placed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import itemgetter

from formats.annotated.documents import Place, Span, TokenScores
from formats.tokens import Token

GOLD = "gold"
PREDICTED = "predicted"


@dataclass
class AlignedText:
    """One text of the gold standard, with only those of its tokens and spans that are scored."""

    document: str
    number: int  # its place in the gold standard
    text: str
    tokens: list[Token]
    gold: set[Span]
    predicted: set[Span]
    lacking: set[Span] = field(default_factory=set)  # the gold spans whose words the run lacks
    # By side, the spans that have details. `gold` and `predicted` are bare, so that details cannot sway their scores.
    details: dict[str, dict[Place, Span]] = field(default_factory=lambda: {GOLD: {}, PREDICTED: {}})
    scores: TokenScores | None = None  # the run's, with its tokens placed on this text

    def keep_details(self, side: str, spans: Iterable[Span]) -> None:
        self.details[side] = {span.place: span for span in spans if span.has_details}

    def with_details(self, side: str) -> list[Span]:
        """One side's spans, in order, and one for each place."""
        places = sorted({span.place for span in (self.gold if side == GOLD else self.predicted)})
        return [self.details[side].get(place) or Span(*place) for place in places]

    def tokens_of(self, span: Span) -> list[Span]:
        """The tokens that the span touches, each as a span with the same label."""
        first = bisect_right(self.tokens, span.start, key=itemgetter(1))
        end = bisect_left(self.tokens, span.end, key=itemgetter(0))
        return [Span(*token, span.label) for token in self.tokens[first:end]]


@dataclass
class Unaligned:
    side: str  # the one that has it: gold or predicted
    document: str
    start: int
    characters: int
    text: str  # its beginning
    label: str  # set for a span, and empty for a passage


@dataclass
class Coverage:
    gold_characters: int  # without white space
    predicted_characters: int
    matched_characters: int
    matched: float  # the share of the shorter side
    gold_left_out: int  # spans
    predicted_left_out: int
    reworded: int  # spans that were scored though the other text spells them otherwise, or lacks a word of them
    token_edges: int  # predicted spans counted as right because they differ from the gold only by tokenisation
    unaligned: list[Unaligned]
