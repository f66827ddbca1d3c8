"""The size of an annotated dataset, as in Foley's Table 4.1."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from operator import itemgetter

from formats.annotated.documents import Document
from formats.page import dehyphenate
from formats.tokens import tokenize

ALL = "all"


@dataclass
class DatasetStatistics:
    examples: int
    tokens: int
    unique_terms: int  # tokens that differ in more than case
    example_length: float  # in tokens
    spans: int  # but not regions
    total_tags: int  # tokens inside such a span
    tags_per_example: float
    labels: dict[str, int]  # how many spans or regions each has


@dataclass
class _Tally:
    examples: int = 0
    tokens: int = 0
    spans: int = 0
    tags: int = 0
    terms: set[str] = field(default_factory=set)
    labels: Counter[str] = field(default_factory=Counter)

    def statistics(self) -> DatasetStatistics:
        return DatasetStatistics(
            examples=self.examples,
            tokens=self.tokens,
            unique_terms=len(self.terms),
            example_length=self.tokens / max(1, self.examples),
            spans=self.spans,
            total_tags=self.tags,
            tags_per_example=self.tags / max(1, self.examples),
            labels=dict(sorted(self.labels.items())),
        )


def dataset_statistics(parts: Mapping[str, Iterable[Document]], by_line: bool = False) -> dict[str, DatasetStatistics]:
    """For each part, and for them all if there are several. An example is a document, or else a line of one."""
    tallies = {name: _Tally() for name in parts}
    whole = _Tally()
    for name, documents in parts.items():
        for document in documents:
            _count(document, by_line, (tallies[name], whole))
    if len(parts) > 1:
        tallies[ALL] = whole
    return {name: tally.statistics() for name, tally in tallies.items()}


def _count(document: Document, by_line: bool, tallies: Iterable[_Tally]) -> None:
    text = document.text
    tokens = document.tokens or tokenize(text)
    terms = {dehyphenate(text[start:end]).casefold() for start, end in tokens}
    entities = [span for span in document.spans if not span.region]
    tagged: set[int] = set()
    for span in entities:
        first = bisect_right(tokens, span.start, key=itemgetter(1))
        tagged.update(range(first, bisect_left(tokens, span.end, key=itemgetter(0))))
    examples = 1
    if by_line:
        examples = bool(tokens) + sum("\n" in text[end:start] for (_, end), (start, _) in pairwise(tokens))
    for tally in tallies:
        tally.examples += examples
        tally.tokens += len(tokens)
        tally.spans += len(entities)
        tally.tags += len(tagged)
        tally.terms |= terms
        tally.labels.update(span.label for span in document.spans)


def statistics_rows(parts: Iterable[DatasetStatistics]) -> list[tuple[str, ...]]:
    """A row for each measure, with its name and a cell for each part."""
    columns = [
        {
            "Examples": f"{each.examples:,}",
            "Tokens": f"{each.tokens:,}",
            "Unique terms": f"{each.unique_terms:,}",
            "Example length": f"{each.example_length:,.1f}",
            "Labels": f"{len(each.labels):,}",
            "Spans": f"{each.spans:,}",
            "Total tags": f"{each.total_tags:,}",
            "Mean tags per example": f"{each.tags_per_example:,.1f}",
        }
        for each in parts
    ]
    return [(name, *(column[name] for column in columns)) for name in columns[0]]
