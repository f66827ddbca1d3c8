"""What a tagger makes of a text."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
from scipy.special import entr

from formats.annotated.documents import Span
from ner_model.texts import Scheme, TokenizedText, TokenSpan

# With calibrated probabilities, F1 is best where the threshold is about half of it.
THRESHOLD = 0.4


@dataclass(frozen=True, eq=False)
class TaggedText:
    text: TokenizedText
    scheme: Scheme
    probabilities: Mapping[TokenSpan, float]  # of every span that is at all likely
    inside: Mapping[str, np.ndarray] = field(default_factory=dict)  # by label, each token's probability of lying in one
    any_entity: np.ndarray | None = None
    threshold: float = THRESHOLD

    def entities(self) -> list[TokenSpan]:
        likely = [span for span, probability in self.probabilities.items() if probability >= self.threshold]
        return compatible(sorted(likely, key=lambda span: (-self.probabilities[span], span)), self.scheme.overlaps)

    def regions(self) -> list[TokenSpan]:
        """Runs of whole lines."""
        found = []
        lines = self.text.lines() if self.scheme.regions else []
        for label in self.scheme.regions:
            for marked, run in groupby(lines, key=lambda line: self.inside[label][line].mean() > 0.5):
                if marked:
                    within = list(run)
                    found.append(TokenSpan(within[0][0], within[-1][-1], label))
        return found

    def spans(self) -> list[Span]:
        found = [
            *map(self.text.char_span, self.entities()),
            *(self.text.char_span(span, True) for span in self.regions()),
        ]
        return sorted(found, key=lambda span: (span.start, -span.end, span.label))

    def uncertainty(self) -> float:
        """Bits for each word, so that a long page does not win by its length; a few words are added for its turning."""
        probabilities = np.array(list(self.probabilities.values()))
        return float((entr(probabilities) + entr(1 - probabilities)).sum() / np.log(2) / (self.text.word_count + 30))


TagFunction = Callable[[Iterable[TokenizedText]], Iterator[TaggedText]]


def compatible(spans: Iterable[TokenSpan], overlaps: Collection[str]) -> list[TokenSpan]:
    """Each is kept unless it overlaps an earlier one in a way that is not allowed."""
    kept: list[TokenSpan] = []
    at: dict[int, list[TokenSpan]] = defaultdict(list)
    for span in spans:
        places = range(span.first, span.last + 1)
        if all(span != other and span.relation(other) in overlaps for place in places for other in at[place]):
            kept.append(span)
            for place in places:
                at[place].append(span)
    return sorted(kept)
