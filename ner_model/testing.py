"""How well markings match what their sheets say."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from sklearn.metrics import roc_auc_score

from measures.matches import Matches
from ner_model.markings import Marking
from ner_model.sheets import Mark, Sheet

ANY_ENTITY = "ENT"


@dataclass(frozen=True)
class Result:
    entities: dict[str, Matches]  # exact spans, nested ones included
    regions: dict[str, Matches]  # lines

    @property
    def overall(self) -> Matches:
        """Of entities, unless there are only regions."""
        return sum((self.entities or self.regions).values(), Matches())

    @property
    def f1(self) -> float:
        """What models are compared by: with both entities and regions, the mean of their two."""
        kinds = [sum(kind.values(), Matches()) for kind in (self.entities, self.regions)]
        return fmean([kind.f1 for kind in kinds if kind.gold] or [0])


def _lines_in(sheet: Sheet, regions: Iterable[Mark]) -> set[Mark]:
    lines = [(line[0], line[-1]) for line in sheet.lines()] if regions else []
    return {line for mark in regions for ends in lines if mark.meets(line := Mark(*ends, mark.label))}


def _by_label(pairs: Iterable[tuple[set[Mark], set[Mark]]]) -> dict[str, Matches]:
    gold, predicted, correct = counts = Counter[str](), Counter[str](), Counter[str]()
    for right, given in pairs:
        for count, marks in zip(counts, (right, given, right & given), strict=True):
            count.update(mark.label for mark in marks)
    return {label: Matches(gold[label], predicted[label], correct[label]) for label in sorted(gold | predicted)}


def result_of(markings: Iterable[Marking]) -> Result:
    entities, regions = [], []
    for each in markings:
        entities.append((set(each.sheet.entities), set(each.entities())))
        regions.append((_lines_in(each.sheet, each.sheet.regions), _lines_in(each.sheet, each.regions())))
    return Result(_by_label(entities), _by_label(regions))


def token_aucs(markings: Sequence[Marking], has_ent: bool = True) -> dict[str, float]:
    """Foley's measure (§4.4.2), for each label that some words have. With no ENT class, the likeliest label serves."""
    scheme, aucs = markings[0].scheme, {}
    for label in (*scheme.entities, *scheme.regions, *[ANY_ENTITY][: len(scheme.entities)]):
        right, given = [], []
        for each in markings:
            inside, words = np.zeros(len(each.sheet.words), bool), [at for line in each.sheet.lines() for at in line]
            for mark in each.sheet.entities | each.sheet.regions:
                inside[mark.first : mark.last + 1] |= mark.label == label or (
                    label == ANY_ENTITY and mark in each.sheet.entities
                )
            chances = each.inside.get(label, each.any_entity if has_ent else None)
            chances = np.max([each.inside[name] for name in scheme.entities], 0) if chances is None else chances
            right += inside[words].tolist()
            given += chances[words].tolist()
        if any(right) and not all(right):
            aucs[label] = float(roc_auc_score(right, given))
    return aucs
