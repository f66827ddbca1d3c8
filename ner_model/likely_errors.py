"""Labels that are likely to be wrong."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from formats.mentions import is_name
from ner_model.scoring import score_tagged
from ner_model.tagged_texts import TaggedText
from ner_model.texts import NEWLINE, TokenizedText, TokenSpan

FOLDS = 3
_STRONG = 0.8
_CREDIBLE = 0.5  # the F1 below which a fold's objections are mostly its own mistakes
# Given texts to learn from and texts to span, and the fold's number.
FoldTagger = Callable[[Sequence[TokenizedText], Sequence[TokenizedText], int], Sequence[TaggedText]]


class Evidence(StrEnum):
    FOLDS = "folds"
    NAMES = "names"


@dataclass(frozen=True)
class LikelyError:
    text_index: int
    given: TokenSpan | None  # None where a span seems to have been missed
    proposed: TokenSpan | None  # None where there should be no span
    strength: float
    evidence: Evidence


def inconsistent_names(texts: Sequence[TokenizedText]) -> list[LikelyError]:
    """Mentions of a name that is labelled otherwise at least as often. Its own book counts first."""
    mentions: dict[str, list[tuple[int, TokenSpan, tuple[str, ...]]]] = defaultdict(list)
    for number, text in enumerate(texts):
        for _, run in groupby(sorted(text.entities), key=lambda span: span[:2]):
            stacked = list(run)
            if is_name(name := text.mention(stacked[0])):
                mentions[name].append((number, stacked[0], tuple(span.label for span in stacked)))
    errors = []
    for same in mentions.values():
        everywhere = Counter(labels for *_, labels in same)
        by_book = defaultdict[str, Counter](Counter)
        for number, _, labels in same:
            by_book[texts[number].book][labels] += 1
        for number, span, labels in same:
            votes = own if (own := by_book[texts[number].book]).total() > 1 else everywhere
            rival = next((other for other, _ in votes.most_common() if other != labels), None)
            if rival and votes[rival] >= votes[labels]:
                given = [span._replace(label=label) for label in labels if label not in rival]
                proposed = [span._replace(label=label) for label in rival if label not in labels]
                pair = next(iter(given), None), next(iter(proposed), None)
                errors.append(LikelyError(number, *pair, votes[rival] / votes.total(), Evidence.NAMES))
    return errors


def errors_by_cross_validation(
    texts: Sequence[TokenizedText], tag_fold: FoldTagger, held_out: Collection[str] = ()
) -> list[LikelyError]:
    """As in CrossWeigh (Wang et al. 2019): a model that has met a name would repeat a mistake made about it.

    The `held_out` books are examined, but no model learns from them.
    """
    errors = []
    for number, fold in enumerate(_folds(texts)):
        tested = [texts[index] for index in fold]
        inside = set(fold)
        names = {name for text in tested for span in text.entities if is_name(name := text.mention(span))}
        others = [text for at, text in enumerate(texts) if at not in inside and text.book not in held_out]
        training_texts = [part for text in others for part in without_names(text, names)]
        if any(part.entities for part in training_texts):
            tagged_texts = tag_fold(training_texts, tested, number)
            for index, tagged in zip(
                fold, tagged_texts if score_tagged(tagged_texts).overall.f1 >= _CREDIBLE else (), strict=False
            ):
                errors += [error for error in _objections(index, tagged) if error.strength >= _STRONG]
    return errors


def strongest_first(errors: Sequence[LikelyError]) -> list[LikelyError]:
    """One for each span."""
    distinct: dict[object, LikelyError] = {}
    for error in sorted(errors, key=lambda error: -error.strength):
        distinct.setdefault((error.text_index, error.given or error.proposed), error)
    return list(distinct.values())


def _folds(texts: Sequence[TokenizedText]) -> list[list[int]]:
    """By book, or by page where there is only one."""
    books: dict[object, list[int]] = defaultdict(list)
    several = len({text.book for text in texts}) > 1
    for index, text in enumerate(texts):
        books[text.book if several else index].append(index)
    folds: list[list[int]] = [[] for _ in range(FOLDS)]
    for indexes in sorted(books.values(), key=len, reverse=True):
        min(folds, key=len).extend(indexes)
    return [fold for fold in folds if fold]


def without_names(text: TokenizedText, names: Collection[str]) -> Iterator[TokenizedText]:
    """The runs of lines that hold none of them, marked or not. An entity on a dropped line takes its others along."""
    lines = [TokenSpan(line[0], line[-1], "") for line in text.lines()]
    line_of = {at: number for number, line in enumerate(lines) for at in range(line.first, line.last + 1)}
    reach = {span: set(range(line_of[span.first], line_of[span.last] + 1)) for span in text.entities}
    places = [at for at, word in enumerate(text.words) if word != NEWLINE]
    runs = (
        places[first : first + size] for size in {name.count(" ") + 1 for name in names} for first in range(len(places))
    )
    dropped = {line_of[at] for run in runs if " ".join(text.words[at] for at in run) in names for at in run}
    while more := {number for numbers in reach.values() if numbers & dropped for number in numbers} - dropped:
        dropped |= more
    for gone, run in groupby(range(len(lines)), key=dropped.__contains__):
        if not gone:
            kept = list(run)
            yield text.part(lines[kept[0]].first, lines[kept[-1]].last + 1)


def _objections(index: int, tagged: TaggedText) -> Iterator[LikelyError]:
    found = set(tagged.entities())
    given = tagged.text.entities
    unconfirmed = sorted(given - found)
    for proposed in sorted(found - given):
        rivals = [span for span in unconfirmed if span[:2] == proposed[:2]]
        rivals += [span for span in unconfirmed if span.overlaps(proposed) and span.label == proposed.label]
        rival = next(iter(rivals), None)
        strength = tagged.probabilities[proposed] - (tagged.probabilities.get(rival, 0) if rival else 0)
        yield LikelyError(index, rival, proposed, strength, Evidence.FOLDS)
    for span in unconfirmed:
        if span.label in tagged.inside and not any(span.overlaps(other) for other in found - given):
            # A model overlooks a rare entity far more often than it invents one, so this counts for less.
            strength = _STRONG + 0.05 - 5 * float(tagged.inside[span.label][span.first : span.last + 1].max())
            yield LikelyError(index, span, None, strength, Evidence.FOLDS)
