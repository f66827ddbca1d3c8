"""What a tagger makes of a sheet."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
from scipy.special import entr

from formats.annotated.documents import Span
from ner_model.sheets import Mark, Scheme, Sheet

# With calibrated chances, F1 is best where the threshold is about half of it.
THRESHOLD = 0.4


@dataclass(frozen=True, eq=False)
class Marking:
    sheet: Sheet
    scheme: Scheme
    chances: Mapping[Mark, float]  # of every span that is at all likely
    inside: Mapping[str, np.ndarray] = field(default_factory=dict)  # by label, each token's chance of lying in one
    any_entity: np.ndarray | None = None
    threshold: float = THRESHOLD

    def entities(self) -> list[Mark]:
        likely = [mark for mark, chance in self.chances.items() if chance >= self.threshold]
        return compatible(sorted(likely, key=lambda mark: (-self.chances[mark], mark)), self.scheme.overlaps)

    def regions(self) -> list[Mark]:
        """Runs of whole lines."""
        found, lines = [], self.sheet.lines() if self.scheme.regions else []
        for label in self.scheme.regions:
            for marked, run in groupby(lines, key=lambda line: self.inside[label][line].mean() > 0.5):
                if marked:
                    within = list(run)
                    found.append(Mark(within[0][0], within[-1][-1], label))
        return found

    def spans(self) -> list[Span]:
        found = [*map(self.sheet.span, self.entities()), *(self.sheet.span(mark, True) for mark in self.regions())]
        return sorted(found, key=lambda span: (span.start, -span.end, span.label))

    def uncertainty(self) -> float:
        """Bits for each word, so that a long page does not win by its length; a few words are added for its turning."""
        chances = np.array(list(self.chances.values()))
        return float((entr(chances) + entr(1 - chances)).sum() / np.log(2) / (self.sheet.word_count + 30))


Marker = Callable[[Iterable[Sheet]], Iterator[Marking]]


def compatible(marks: Iterable[Mark], overlaps: Collection[str]) -> list[Mark]:
    """Each is kept unless it overlaps an earlier one in a way that is not allowed."""
    kept: list[Mark] = []
    at: dict[int, list[Mark]] = defaultdict(list)
    for mark in marks:
        places = range(mark.first, mark.last + 1)
        if all(mark != other and mark.relation(other) in overlaps for place in places for other in at[place]):
            kept.append(mark)
            for place in places:
                at[place].append(mark)
    return sorted(kept)
