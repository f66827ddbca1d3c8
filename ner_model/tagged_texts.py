"""A text with a tagger's probabilities, and the spans that follow from them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
from scipy.special import entr

from formats.annotated.documents import Span
from ner_model.span_checks import SpanCheck
from ner_model.texts import Scheme, TokenizedText, TokenSpan

# With calibrated probabilities, F1 is best where the threshold is about half of the best F1.
THRESHOLD = 0.4
_PAGE_TURN_IN_WORDS = 30  # opening a page costs an annotator about as much as reading so many words


@dataclass(frozen=True, eq=False)
class TaggedText:
    text: TokenizedText
    scheme: Scheme
    probabilities: Mapping[TokenSpan, float]  # of every span that is at all likely
    inside: Mapping[str, np.ndarray] = field(default_factory=dict)  # by label, each token's probability of having it
    any_entity: np.ndarray | None = None
    threshold: float = THRESHOLD
    checks: Mapping[TokenSpan, SpanCheck] = field(default_factory=dict)  # of the text's own entities

    def entities(self) -> list[TokenSpan]:
        likely = [span for span, probability in self.probabilities.items() if probability >= self.threshold]
        return compatible(sorted(likely, key=lambda span: (-self.probabilities[span], span)), self.scheme.overlaps)

    def regions(self) -> list[TokenSpan]:
        """A region is a run of whole lines whose words are, on average, more likely inside it than not."""
        if not self.scheme.regions:
            return []
        lines = self.text.lines()
        found = []
        for label in self.scheme.regions:
            for is_inside, run in groupby(lines, key=lambda line: self.inside[label][line].mean() > 0.5):
                if is_inside:
                    within = list(run)
                    found.append(TokenSpan(within[0][0], within[-1][-1], label))
        return found

    def spans(self) -> list[Span]:
        """The entities and regions, by character offsets."""
        entities = [self.text.char_span(span) for span in self.entities()]
        regions = [self.text.char_span(span, region=True) for span in self.regions()]
        return sorted(entities + regions, key=lambda span: (span.start, -span.end, span.label))

    def uncertainty(self) -> float:
        """The spans' entropy in bits per word, so that a page does not rank first just for being long."""
        probabilities = np.array(list(self.probabilities.values()))
        bits = (entr(probabilities) + entr(1 - probabilities)).sum() / np.log(2)
        return float(bits / (self.text.word_count + _PAGE_TURN_IN_WORDS))


TagFunction = Callable[[Iterable[TokenizedText]], Iterator[TaggedText]]


def compatible(spans: Iterable[TokenSpan], overlaps: Collection[str]) -> list[TokenSpan]:
    """Keep each span unless it overlaps an earlier one in a way that `overlaps` does not list."""
    kept: list[TokenSpan] = []
    spans_at: dict[int, list[TokenSpan]] = defaultdict(list)
    for span in spans:
        places = range(span.first, span.last + 1)
        if all(span != other and span.relation(other) in overlaps for place in places for other in spans_at[place]):
            kept.append(span)
            for place in places:
                spans_at[place].append(span)
    return sorted(kept)
