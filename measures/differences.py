"""Where two sets of spans differ, and the habits of annotation that would explain it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from formats.annotated.documents import Span
from formats.mentions import Excerpt, excerpt, is_name, one_line
from measures.aligned_texts import GOLD, PREDICTED, AlignedText
from measures.hipe import RESPELT
from measures.matches import Matches
from measures.scoring import MEASURES
from measures.spans import confusions, inner_spans, overlapping_pairs
from measures.word_lists import WordLists

MISSED = "missed"
SPURIOUS = "spurious"
BOUNDARY = "boundary"
LABEL = "label"
KINDS = (MISSED, SPURIOUS, BOUNDARY, LABEL)

_LACKING = "In text that the run lacks"
_COMMONEST = 8
_WORD = regex.compile(r"['\u2019]s\b|\w+", regex.IGNORECASE)


Pair = tuple[Span | None, Span | None]  # gold and predicted
Labels = Mapping[str, Collection[str]]  # for each side, the labels that it uses anywhere


class Reason(NamedTuple):
    """Why two spans differ. These are the first fields of a `SpanDifference`."""

    kind: str
    pattern: str
    side: str
    words: str


@dataclass
class QuotedSpan:
    start: int  # in the gold standard's text
    end: int
    label: str
    text: Excerpt


@dataclass
class SpanDifference:
    kind: str  # missed, spurious, boundary or label
    pattern: str
    side: str  # the one that alone has the span, or has the longer one; empty if the labels differ
    words: str  # the words that differ
    document: str
    gold: QuotedSpan | None
    predicted: QuotedSpan | None


@dataclass
class WordCount:
    words: str
    count: int


@dataclass
class Pattern:
    name: str
    side: str
    count: int
    f1_without: float  # if such spans were set aside, or such edges and labels forgiven
    commonest: list[WordCount]


def differences(texts: Sequence[AlignedText], measure: str, lists: Mapping[str, WordLists]) -> Iterator[SpanDifference]:
    """The differences that the measure counts as errors, in reading order. `lists` are by document."""
    labels = {side: {span.label for aligned in texts for span in getattr(aligned, side)} for side in (GOLD, PREDICTED)}
    for aligned in texts:
        pairs = _unmatched(aligned, measure)
        explain = _token_reasons if measure == "token" else _reasons
        reasons = explain(pairs, aligned, labels, lists[aligned.document])
        for (gold, given), reason in zip(pairs, reasons, strict=True):
            yield SpanDifference(*reason, aligned.document, _quoted(gold, aligned.text), _quoted(given, aligned.text))


def _unmatched(aligned: AlignedText, measure: str) -> list[Pair]:
    """The spans or tokens that are not correct, each with its counterpart if it has one."""
    gold, predicted, _ = map(set, MEASURES[measure](aligned))
    if measure == "overlap":
        overlaps = _overlaps(gold, predicted)
        gold -= {own for own, _ in overlaps}
        predicted -= {given for _, given in overlaps}
    pairs = [pair for pair in confusions(gold, predicted) if pair[0] != pair[1]]
    return sorted(pairs, key=lambda pair: sorted(filter(None, pair)))


def _overlaps(gold: set[Span], predicted: set[Span]) -> list[tuple[Span, Span]]:
    """As many overlapping pairs as the score counts.

    Equal spans are paired with each other where that loses no pair, so that neither is listed as an error.
    """
    equal_first = [(span, span) for span in gold & predicted] + overlapping_pairs(gold - predicted, predicted - gold)
    return max(equal_first, overlapping_pairs(gold, predicted), key=len)


def _reasons(pairs: Sequence[Pair], aligned: AlignedText, labels: Labels, lists: WordLists) -> Iterator[Reason]:
    inner = {GOLD: inner_spans(aligned.gold), PREDICTED: inner_spans(aligned.predicted)}
    for gold, given in pairs:
        if gold and given:
            yield _reason_for_pair(gold, given, aligned.text, lists)
        elif gold:
            words = one_line(aligned.text[gold.start : gold.end])
            if gold in aligned.lacking:
                pattern = _LACKING
            else:
                pattern = _pattern_of_unmatched(gold, words, labels[PREDICTED], gold in inner[GOLD], lists)
            yield Reason(MISSED, pattern, GOLD, words)
        elif given:
            words = one_line(aligned.text[given.start : given.end])
            pattern = _pattern_of_unmatched(given, words, labels[GOLD], given in inner[PREDICTED], lists)
            yield Reason(SPURIOUS, pattern, PREDICTED, words)


def _token_reasons(pairs: Sequence[Pair], aligned: AlignedText, labels: Labels, lists: WordLists) -> Iterator[Reason]:
    """A token that only one side marks takes the pattern of the span that it is part of."""
    wrong_spans = _unmatched(aligned, "exact")
    pattern_of = {
        (side, token): reason.pattern
        for pair, reason in zip(wrong_spans, _reasons(wrong_spans, aligned, labels, lists), strict=True)
        for side, span in zip((GOLD, PREDICTED), pair, strict=True)
        if span
        for token in aligned.tokens_of(span)
    }
    for (gold, given), reason in zip(pairs, _reasons(pairs, aligned, labels, lists), strict=True):
        token = gold or given
        yield reason._replace(pattern=pattern_of[reason.side, token]) if token and reason.side else reason


def _quoted(span: Span | None, text: str) -> QuotedSpan | None:
    return QuotedSpan(span.start, span.end, span.label, excerpt(text, span.start, span.end)) if span else None


def _pattern_of_unmatched(
    span: Span, words: str, others_labels: Collection[str], is_inner: bool, lists: WordLists
) -> str:
    if span.label not in others_labels:
        return f"{span.label}, a label that the other never gives"
    if lists.stands_for_a_name(words):
        return lists.pronouns
    if lists.is_honorific(words.casefold().rstrip(". ")):
        return "Honorifics on their own"
    if not _WORD.search(words):
        return "Punctuation on its own"
    if is_inner:
        return "Spans inside another"
    if not is_name(words):
        return "Common-noun phrases"
    return "Phrases that end in a name" if sum(map(str.islower, words.split())) > 1 else lists.names


def _reason_for_pair(gold: Span, given: Span, text: str, lists: WordLists) -> Reason:
    if gold.label != given.label:
        return Reason(LABEL, f"{gold.label} against {given.label}", "", one_line(text[gold.start : gold.end]))
    if given.note == RESPELT and (gold.start, gold.end) == (given.start, given.end):
        return Reason(BOUNDARY, RESPELT, PREDICTED, one_line(text[gold.start : gold.end]))
    side = GOLD if gold.end - gold.start >= given.end - given.start else PREDICTED
    starts = sorted((gold.start, given.start))
    ends = sorted((gold.end, given.end))
    before = one_line(text[starts[0] : starts[1]])
    after = one_line(text[ends[0] : ends[1]])
    leading = _WORD.findall(before.casefold())
    trailing = _WORD.findall(after.casefold())
    titles = [word for word in leading if not lists.leads_a_name(word)]
    if trailing:
        pattern = "A possessive ending" if not leading and trailing == ["'s"] else "Words that follow"
    elif titles:
        pattern = "An honorific in front" if all(map(lists.is_honorific, titles)) else "Other words in front"
    else:
        pattern = lists.leading_words if leading else "Punctuation at an edge"
    return Reason(BOUNDARY, pattern, side, f"{before} … {after}".strip())


def patterns(found: Sequence[SpanDifference], total: Matches) -> list[Pattern]:
    """The differences grouped by pattern, the commonest first."""
    groups: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for each in found:
        groups[each.kind, each.pattern, each.side].append(each.words)
    rows = []
    for (kind, name, side), words in groups.items():
        count = len(words)
        change = {MISSED: Matches(gold=-count), SPURIOUS: Matches(predicted=-count)}.get(kind, Matches(correct=count))
        # Words that differ only in case are counted together, under their commonest spelling.
        spellings = {each.casefold(): each for each, _ in Counter(words).most_common()[::-1]}
        counted = Counter(spellings[each.casefold()] for each in words)
        commonest = [WordCount(*each) for each in counted.most_common(_COMMONEST)]
        rows.append(Pattern(name, side, count, (total + change).f1, commonest))
    return sorted(rows, key=lambda row: (-row.count, row.name))
