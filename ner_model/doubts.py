"""Labels that are likely to be wrong."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from formats.mentions import is_name
from ner_model.markings import Marking
from ner_model.sheets import NEWLINE, Mark, Sheet
from ner_model.testing import result_of

FOLDS = 3
_STRONG = 0.8
_CREDIBLE = 0.5  # the F1 below which a fold's objections are mostly its own mistakes
# Given sheets to learn from and sheets to mark, and the fold's number.
Examiner = Callable[[Sequence[Sheet], Sequence[Sheet], int], Sequence[Marking]]


class Witness(StrEnum):
    FOLDS = "folds"
    NAMES = "names"


@dataclass(frozen=True)
class Doubt:
    sheet: int  # its place in the list
    given: Mark | None  # None where a span seems to have been missed
    proposed: Mark | None  # None where there should be no span
    strength: float
    witness: Witness


def named_two_ways(sheets: Sequence[Sheet]) -> list[Doubt]:
    """Mentions of a name that is labelled otherwise at least as often. Its own book counts first."""
    mentions: dict[str, list[tuple[int, Mark, tuple[str, ...]]]] = defaultdict(list)
    for number, sheet in enumerate(sheets):
        for _, run in groupby(sorted(sheet.entities), key=lambda mark: mark[:2]):
            stacked = list(run)
            if is_name(name := sheet.wording(stacked[0])):
                mentions[name].append((number, stacked[0], tuple(mark.label for mark in stacked)))
    doubts = []
    for same in mentions.values():
        everywhere, by_book = Counter(labels for *_, labels in same), defaultdict[str, Counter](Counter)
        for number, _, labels in same:
            by_book[sheets[number].book][labels] += 1
        for number, mark, labels in same:
            votes = own if (own := by_book[sheets[number].book]).total() > 1 else everywhere
            rival = next((other for other, _ in votes.most_common() if other != labels), None)
            if rival and votes[rival] >= votes[labels]:
                given = [mark._replace(label=label) for label in labels if label not in rival]
                proposed = [mark._replace(label=label) for label in rival if label not in labels]
                pair = next(iter(given), None), next(iter(proposed), None)
                doubts.append(Doubt(number, *pair, votes[rival] / votes.total(), Witness.NAMES))
    return doubts


def doubted_by_folds(sheets: Sequence[Sheet], examine: Examiner, held_out: Collection[str] = ()) -> list[Doubt]:
    """As in CrossWeigh (Wang et al. 2019): a model that has met a name would repeat a mistake made about it.

    The `held_out` books are examined, but no model learns from them.
    """
    doubts = []
    for number, fold in enumerate(_folds(sheets)):
        tested, inside = [sheets[index] for index in fold], set(fold)
        names = {name for sheet in tested for mark in sheet.entities if is_name(name := sheet.wording(mark))}
        others = [sheet for at, sheet in enumerate(sheets) if at not in inside and sheet.book not in held_out]
        taught = [part for sheet in others for part in without_names(sheet, names)]
        if any(part.entities for part in taught):
            markings = examine(taught, tested, number)
            for index, marking in zip(
                fold, markings if result_of(markings).overall.f1 >= _CREDIBLE else (), strict=False
            ):
                doubts += [doubt for doubt in _objections(index, marking) if doubt.strength >= _STRONG]
    return doubts


def strongest_first(doubts: Sequence[Doubt]) -> list[Doubt]:
    """One for each span."""
    distinct: dict[object, Doubt] = {}
    for doubt in sorted(doubts, key=lambda doubt: -doubt.strength):
        distinct.setdefault((doubt.sheet, doubt.given or doubt.proposed), doubt)
    return list(distinct.values())


def _folds(sheets: Sequence[Sheet]) -> list[list[int]]:
    """By book, or by page where there is only one."""
    books: dict[object, list[int]] = defaultdict(list)
    several = len({sheet.book for sheet in sheets}) > 1
    for index, sheet in enumerate(sheets):
        books[sheet.book if several else index].append(index)
    folds: list[list[int]] = [[] for _ in range(FOLDS)]
    for indexes in sorted(books.values(), key=len, reverse=True):
        min(folds, key=len).extend(indexes)
    return [fold for fold in folds if fold]


def without_names(sheet: Sheet, names: Collection[str]) -> Iterator[Sheet]:
    """The runs of lines that hold none of them, marked or not. An entity on a dropped line takes its others along."""
    lines = [Mark(line[0], line[-1], "") for line in sheet.lines()]
    line_of = {at: number for number, line in enumerate(lines) for at in range(line.first, line.last + 1)}
    reach = {mark: set(range(line_of[mark.first], line_of[mark.last] + 1)) for mark in sheet.entities}
    places = [at for at, word in enumerate(sheet.words) if word != NEWLINE]
    runs = (
        places[first : first + size] for size in {name.count(" ") + 1 for name in names} for first in range(len(places))
    )
    dropped = {line_of[at] for run in runs if " ".join(sheet.words[at] for at in run) in names for at in run}
    while more := {number for numbers in reach.values() if numbers & dropped for number in numbers} - dropped:
        dropped |= more
    for gone, run in groupby(range(len(lines)), key=dropped.__contains__):
        if not gone:
            kept = list(run)
            yield sheet.part(lines[kept[0]].first, lines[kept[-1]].last + 1)


def _objections(index: int, marking: Marking) -> Iterator[Doubt]:
    found, given = set(marking.entities()), marking.sheet.entities
    unconfirmed = sorted(given - found)
    for proposed in sorted(found - given):
        rivals = [mark for mark in unconfirmed if mark[:2] == proposed[:2]]
        rivals += [mark for mark in unconfirmed if mark.meets(proposed) and mark.label == proposed.label]
        rival = next(iter(rivals), None)
        strength = marking.chances[proposed] - (marking.chances.get(rival, 0) if rival else 0)
        yield Doubt(index, rival, proposed, strength, Witness.FOLDS)
    for mark in unconfirmed:
        if mark.label in marking.inside and not any(mark.meets(other) for other in found - given):
            # A model overlooks a rare entity far more often than it invents one, so this counts for less.
            strength = _STRONG + 0.05 - 5 * float(marking.inside[mark.label][mark.first : mark.last + 1].max())
            yield Doubt(index, mark, None, strength, Witness.FOLDS)
