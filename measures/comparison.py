"""All that is said of one run against one gold standard, or of two gold standards."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from formats.annotated.documents import OUTSIDE, Document
from formats.annotated.layers import into_layers
from measures.differences import Pattern, SpanDifference, differences, patterns
from measures.matches import Matches
from measures.overlay import Coverage, overlay
from measures.scoring import MEASURES, Count, Scorecard, scorecard


@dataclass(frozen=True)
class Rules:
    """Which spans count. Labels are matched in any case."""

    mapping: Mapping[str, str] = field(default_factory=dict)  # to O drops a label
    labels: Sequence[str] = ()  # after mapping; by default all but those of regions
    flatten: bool = False  # after choosing labels
    lacking_is_missed: bool = False  # gold spans count even where the run lacks the text

    def applied(self, documents: Sequence[Document], spellings: dict[str, str]) -> Iterator[Document]:
        mapping = {old.casefold(): new for old, new in self.mapping.items()}
        wanted = {label.casefold() for label in self.labels}
        for each in documents:
            spans = []
            for span in each.spans:
                label = mapping.get(span.label.casefold(), span.label)
                if label != OUTSIDE and (label.casefold() in wanted if wanted else not span.region):
                    spans.append(replace(span, label=spellings.setdefault(label.casefold(), label)))
            yield replace(each, spans=into_layers(spans)[0] if self.flatten and spans else spans)


@dataclass
class Comparison:
    cards: dict[str, Scorecard]  # by measure
    counts: dict[str, list[Count]]  # for paired tests
    coverage: Coverage
    differences: list[SpanDifference]
    patterns: list[Pattern]
    warnings: list[str]


def compare(gold: Sequence[Document], predicted: Sequence[Document], rules: Rules) -> Comparison:
    spellings: dict[str, str] = {}
    texts, coverage = overlay(
        list(rules.applied(gold, spellings)), list(rules.applied(predicted, spellings)), rules.lacking_is_missed
    )
    scored = {measure: scorecard(texts, measure) for measure in MEASURES}
    cards, found = {measure: card for measure, (card, _) in scored.items()}, list(differences(texts))
    total = cards["exact"].total
    return Comparison(
        cards,
        {measure: counts for measure, (_, counts) in scored.items()},
        coverage,
        found,
        patterns(found, Matches(total.gold, total.predicted, total.correct)),
        list(
            _warnings(cards["exact"], coverage, [label for label in rules.labels if label.casefold() not in spellings])
        ),
    )


def _warnings(card: Scorecard, coverage: Coverage, absent: Sequence[str]) -> Iterator[str]:
    gold = ", ".join(row.name for row in card.labels if not row.predicted)
    given = ", ".join(row.name for row in card.labels if not row.gold)
    if absent:
        yield f"Neither side has the label {' or '.join(absent)}."
    if gold and given:
        yield f"Some labels never meet: one side has {gold}, and the other {given}. If two are the same, map them."
    if not (card.total.gold and card.total.predicted):
        yield f"The {'run' if card.total.gold else 'gold standard'} has no spans that count."
    if passages := [each for each in coverage.unaligned if not each.label]:
        size = sum(each.characters for each in passages)
        yield f"Passages that could not be aligned: {len(passages):,} ({size:,} characters in all)."
    if coverage.gold_left_out or coverage.predicted_left_out:
        lost = f"{coverage.gold_left_out:,} gold, {coverage.predicted_left_out:,} predicted"
        yield f"Spans not scored because the other side lacks their words: {lost}."
