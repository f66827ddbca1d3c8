"""Labels that are likely to be wrong."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from formats.mentions import is_name
from ner_model.disagreements import disagreements
from ner_model.scoring import score_tagged
from ner_model.tagged_texts import TaggedText
from ner_model.texts import NEWLINE, TokenizedText, TokenSpan

FOLDS = 3
_MIN_CHANCE = 0.05
_MIN_F1 = 0.5  # a weaker model's disagreements are mostly its own mistakes, so they are ignored
# Trains on the first texts and tags the second. It is also given the fold's number.
FoldTagger = Callable[[Sequence[TokenizedText], Sequence[TokenizedText], int], Sequence[TaggedText]]


class Evidence(StrEnum):
    """What showed up an error. The values are stored."""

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
    """Find mentions of a name that is labelled another way at least as often.

    A mention is compared with the others in its book. If it is the only one there, it is compared with all.
    """
    errors = []
    for mentions in _mentions_by_name(texts).values():
        everywhere = Counter(labels for *_, labels in mentions)
        by_book = defaultdict[str, Counter](Counter)
        for index, _, labels in mentions:
            by_book[texts[index].book][labels] += 1
        for index, span, labels in mentions:
            in_its_book = by_book[texts[index].book]
            counts = in_its_book if in_its_book.total() > 1 else everywhere
            rival = next((other for other, _ in counts.most_common() if other != labels), None)
            if rival and counts[rival] >= counts[labels]:
                given = next((span._replace(label=label) for label in labels if label not in rival), None)
                proposed = next((span._replace(label=label) for label in rival if label not in labels), None)
                strength = counts[rival] / counts.total()
                errors.append(LikelyError(index, given, proposed, strength, Evidence.NAMES))
    return errors


def _mentions_by_name(texts: Sequence[TokenizedText]) -> dict[str, list[tuple[int, TokenSpan, tuple[str, ...]]]]:
    """Each mention is its text's index, its span, and all the labels on that span."""
    mentions = defaultdict(list)
    for index, text in enumerate(texts):
        for _, group in groupby(sorted(text.entities), key=lambda span: (span.first, span.last)):
            stacked = list(group)
            name = text.mention(stacked[0])
            if is_name(name):
                mentions[name].append((index, stacked[0], tuple(span.label for span in stacked)))
    return mentions


def errors_by_cross_validation(
    texts: Sequence[TokenizedText], tag_fold: FoldTagger, held_out: Collection[str] = ()
) -> list[LikelyError]:
    """Find spans on which a model trained on the other folds disagrees.

    As in CrossWeigh (Wang et al. 2019), a fold's names are kept out of the training, since a model that has seen a name
    would repeat a mistake made about it. The `held_out` books are checked too, but no model learns from them.
    """
    errors = []
    for number, fold in enumerate(_folds(texts)):
        tested = [texts[index] for index in fold]
        mentions = {text.mention(span) for text in tested for span in text.entities}
        names = set(filter(is_name, mentions))
        in_fold = set(fold)
        others = [text for index, text in enumerate(texts) if index not in in_fold and text.book not in held_out]
        training_texts = [part for text in others for part in without_names(text, names)]
        if not any(part.entities for part in training_texts):
            continue
        tagged_texts = tag_fold(training_texts, tested, number)
        if score_tagged(tagged_texts).overall.f1 < _MIN_F1:
            continue
        for index, tagged in zip(fold, tagged_texts, strict=True):
            for given, proposed, chance in disagreements(tagged):
                if chance >= _MIN_CHANCE:
                    errors.append(LikelyError(index, given, proposed, chance, Evidence.FOLDS))
    return errors


def strongest_first(errors: Sequence[LikelyError]) -> list[LikelyError]:
    """Sort the errors by strength, and keep only the strongest for each span."""
    distinct: dict[object, LikelyError] = {}
    for error in sorted(errors, key=lambda error: -error.strength):
        distinct.setdefault((error.text_index, error.given or error.proposed), error)
    return list(distinct.values())


def _folds(texts: Sequence[TokenizedText]) -> list[list[int]]:
    """Split the texts' indexes into folds by book, or by page if there is only one book."""
    books: dict[object, list[int]] = defaultdict(list)
    several = len({text.book for text in texts}) > 1
    for index, text in enumerate(texts):
        books[text.book if several else index].append(index)
    folds: list[list[int]] = [[] for _ in range(FOLDS)]
    for indexes in sorted(books.values(), key=len, reverse=True):
        min(folds, key=len).extend(indexes)
    return [fold for fold in folds if fold]


def without_names(text: TokenizedText, names: Collection[str]) -> Iterator[TokenizedText]:
    """Yield the runs of lines that contain none of the names, whether labelled or not.

    An entity is never cut in two: if one of its lines is dropped, so are the others.
    """
    lines = text.lines()
    line_of = {token: number for number, line in enumerate(lines) for token in line}
    dropped = {line_of[token] for token in _tokens_of_names(text, names)}
    lines_of_entities = [set(range(line_of[span.first], line_of[span.last] + 1)) for span in text.entities]
    while more := {number for numbers in lines_of_entities if numbers & dropped for number in numbers} - dropped:
        dropped |= more
    for is_dropped, run in groupby(range(len(lines)), key=lambda number: number in dropped):
        if not is_dropped:
            kept = list(run)
            yield text.part(lines[kept[0]].start, lines[kept[-1]].stop)


def _tokens_of_names(text: TokenizedText, names: Collection[str]) -> Iterator[int]:
    """A name is found even where a line break falls inside it."""
    tokens = [index for index, word in enumerate(text.words) if word != NEWLINE]
    for size in {name.count(" ") + 1 for name in names}:
        for first in range(len(tokens)):
            run = tokens[first : first + size]
            if " ".join(text.words[index] for index in run) in names:
                yield from run
