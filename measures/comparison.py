"""Comparing one run with one gold standard, or two gold standards: scores, errors and warnings."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from formats.annotated.documents import OUTSIDE, Document, Place, TokenScores
from formats.annotated.evaluation_sets import is_from_hipe
from formats.annotated.layers import into_layers
from formats.annotated.relations import without_loose_relations
from formats.annotated.scores import by_label
from formats.messages import counted
from measures.aligned_texts import AlignedText, Coverage
from measures.detail_scores import DetailScores, details_against_gold
from measures.differences import Pattern, SpanDifference, differences, patterns
from measures.hipe import RESPELT, align_by_position, without_foreign_labels
from measures.matches import Matches
from measures.scoring import MEASURES, PassageCount, Scorecard, scorecard
from measures.span_alignment import align_spans
from measures.spans import moved_spans
from measures.token_aucs import TokenAucs, has_scores, token_aucs, unscored_spans, with_spans_as_tokens
from measures.word_lists import WordLists, word_lists_by_document


@dataclass(frozen=True)
class Rules:
    """Which spans count. Labels are matched in any case."""

    mapping: Mapping[str, str] = field(default_factory=dict)  # to O drops a label
    labels: Sequence[str] = ()  # after mapping; by default all but those of regions
    flatten: bool = False  # after choosing labels
    lacking_is_missed: bool = True  # gold spans count even where the run lacks the text

    def applied(self, documents: Sequence[Document], spellings: dict[str, str]) -> Iterator[Document]:
        """The documents with only the spans that count. `spellings` gathers one spelling for each label."""
        mapping = {old.casefold(): new for old, new in self.mapping.items()}
        wanted = {label.casefold() for label in self.labels}
        for each in documents:
            moves = []
            for span in each.spans:
                label = mapping.get(span.label.casefold(), span.label)
                is_wanted = label.casefold() in wanted if wanted else not span.region
                if is_wanted and label != OUTSIDE:
                    moves.append((span, Place(span.start, span.end, spellings.setdefault(label.casefold(), label))))
            spans = moved_spans(moves)
            if self.flatten and spans:
                spans = without_loose_relations(into_layers(spans)[0])
            yield replace(each, spans=spans)

    def applied_to_scores(self, document: Document, spellings: Mapping[str, str]) -> Document:
        """The document with token scores for only the labels that count, once `applied` has gathered them all."""
        if not (given := document.token_scores):
            return document
        mapping = {old.casefold(): new for old, new in self.mapping.items()}
        renamed = [(mapping.get(label.casefold(), label), scores) for label, scores in given.labels.items()]
        labels = by_label((spellings.get(label.casefold(), OUTSIDE), scores) for label, scores in renamed)
        return replace(document, token_scores=TokenScores(given.tokens, labels))

    def between_gold_standards(self) -> "Rules":
        """Neither is at fault for lacking a passage, so only the text that they share is scored."""
        return replace(self, lacking_is_missed=False)


@dataclass
class Errors:
    """What one measure counts as wrong."""

    differences: list[SpanDifference]
    patterns: list[Pattern]

    @property
    def kinds(self) -> dict[str, int]:
        return Counter(each.kind for each in self.differences)


@dataclass
class Comparison:
    cards: dict[str, Scorecard]  # by measure
    counts: dict[str, list[PassageCount]]  # for paired tests
    coverage: Coverage
    texts: list[AlignedText]
    warnings: list[str]
    details: DetailScores | None  # if both sides have links, attributes or relations
    aucs: TokenAucs | None  # if the run has scores

    @cached_property
    def _word_lists(self) -> dict[str, WordLists]:
        return word_lists_by_document(self.texts)

    def errors(self, measure: str) -> Errors:
        found = list(differences(self.texts, measure, self._word_lists))
        total = self.cards[measure].total
        return Errors(found, patterns(found, Matches(total.gold, total.predicted, total.correct)))


def compare(gold: Sequence[Document], predicted: Sequence[Document], rules: Rules) -> Comparison:
    spellings: dict[str, str] = {}
    gold = list(rules.applied(gold, spellings))
    predicted = list(rules.applied(predicted, spellings))
    predicted = [rules.applied_to_scores(each, spellings) for each in predicted]
    from_spans = not any(each.token_scores for each in predicted)
    is_scored = any(map(has_scores, predicted))
    unscored = sum(len(unscored_spans(each)) for each in predicted)
    if is_scored and not unscored:
        predicted = list(map(with_spans_as_tokens, predicted))
    warnings: list[str] = []
    # HIPE's scorer judges a run by a gold standard, so its rules are not used between two gold standards.
    if rules.lacking_is_missed and all(map(is_from_hipe, [*gold, *predicted])):
        texts, coverage, warnings = _as_hipe_scores(gold, predicted)
    else:
        texts, coverage = align_spans(gold, predicted, rules.lacking_is_missed)
    scored = {measure: scorecard(texts, measure) for measure in MEASURES}
    cards = {measure: card for measure, (card, _) in scored.items()}
    counts = {measure: its_counts for measure, (_, its_counts) in scored.items()}
    absent = [label for label in rules.labels if label.casefold() not in spellings]
    lacking = sum(len(each.lacking) for each in texts)
    warnings += _warnings(cards["exact"], coverage, absent, lacking)
    aucs = None
    if is_scored and unscored:
        warnings.append(f"There is no AUC, because only some spans have scores. Spans without one: {unscored:,}.")
    elif is_scored:
        aucs = token_aucs(texts, [row.name for row in cards["exact"].labels], from_spans)
    return Comparison(cards, counts, coverage, texts, warnings, details_against_gold(texts), aucs)


def _as_hipe_scores(
    gold: Sequence[Document], predicted: Sequence[Document]
) -> tuple[list[AlignedText], Coverage, list[str]]:
    run, warnings = without_foreign_labels(gold, predicted)
    if not (by_position := align_by_position(gold, run)):
        warnings.append("The run's tokens are not the gold standard's, as HIPE's scorer demands, so they were aligned.")
        return *align_spans(gold, run, lacking_is_missed=True), warnings
    texts, coverage = by_position
    if respelt := sum(span.note == RESPELT for each in texts for span in each.predicted):
        warnings.append(f"Spans that HIPE's strict scorer counts wrong because the run respells a token: {respelt:,}.")
    return texts, coverage, warnings


def _warnings(card: Scorecard, coverage: Coverage, absent: Sequence[str], lacking: int) -> Iterator[str]:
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
        yield f"Passages that could not be aligned: {len(passages):,} ({counted(size, 'character')} in all)."
    if lacking:
        yield f"Gold spans counted as missed because the run lacks their words: {lacking:,}."
    if coverage.gold_left_out or coverage.predicted_left_out:
        lost = f"{coverage.gold_left_out:,} gold, {coverage.predicted_left_out:,} predicted"
        yield f"Spans not scored because the other side lacks their words: {lost}."
