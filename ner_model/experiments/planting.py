"""How many of the doubted labels are wrong, where mistakes have been made on purpose."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from ner_model.doubts import Doubt, doubted_by_folds, named_two_ways, strongest_first
from ner_model.experiments.thesis import Row, Study
from ner_model.sheets import NEWLINE, Mark, Scheme, Sheet
from ner_model.training import examiner

SHARE = 0.05  # of the spans
_TOP = 50


def plant(sheet: Sheet, labels: Sequence[str], random: Random) -> tuple[Sheet, list[set[Mark]]]:
    """A span is dropped, relabelled or lengthened, or one is invented. Each mistake is the marks that it changed."""
    marks, mistakes = set(sheet.entities), []
    words = [at for at, word in enumerate(sheet.words) if word != NEWLINE]
    for mark in sorted(sheet.entities):
        if random.random() < SHARE:
            somewhere, after = random.choice(words), next((at for at in words if at > mark.last), None)
            others = [label for label in labels if label != mark.label]
            ways = [{mark}, {Mark(somewhere, somewhere, mark.label)}]
            ways += [{mark, mark._replace(label=random.choice(others))}] if others else []
            ways += [{mark, mark._replace(last=after)}] if after else []
            mistakes.append(random.choice(ways))
            marks ^= mistakes[-1]
    return replace(sheet, entities=frozenset(marks)), mistakes


def planted_errors(study: Study) -> Iterator[Row]:
    """A doubt counts as right only if it names a planted mistake, though the corpus has some of its own."""
    labels = Scheme.of(study.sheets).entities
    for seed in range(study.seeds):
        random = Random(seed)
        sheets, mistakes = zip(*(plant(sheet, labels, random) for sheet in study.sheets), strict=True)
        by_folds, by_names = (
            doubted_by_folds(sheets, examiner(replace(study.recipe, seed=seed))),
            named_two_ways(sheets),
        )
        for name, doubts in {"folds": by_folds, "one name two ways": by_names, "both": by_folds + by_names}.items():
            yield {"setting": name, "seed": seed} | _figures(strongest_first(doubts), mistakes)


def _figures(doubts: Sequence[Doubt], mistakes: Sequence[list[set[Mark]]]) -> Row:
    found = [
        {(each.sheet, at) for at, marks in enumerate(mistakes[each.sheet]) if marks & {each.given, each.proposed}}
        for each in doubts
    ]
    planted = sum(map(len, mistakes))
    return {
        "planted": planted,
        "doubts": len(doubts),
        "precision": sum(map(bool, found)) / (len(found) or 1),
        f"precision of the first {_TOP}": sum(map(bool, found[:_TOP])) / (len(found[:_TOP]) or 1),
        "recall": len(set().union(*found)) / (planted or 1),
    }
