"""How well tagged_texts match what their texts say."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from sklearn.metrics import roc_auc_score

from measures.matches import Matches
from ner_model.tagged_texts import TaggedText
from ner_model.texts import TokenizedText, TokenSpan

ANY_ENTITY = "ENT"


@dataclass(frozen=True)
class TaggerScores:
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


def _lines_in(text: TokenizedText, regions: Iterable[TokenSpan]) -> set[TokenSpan]:
    lines = [(line[0], line[-1]) for line in text.lines()] if regions else []
    return {line for span in regions for ends in lines if span.overlaps(line := TokenSpan(*ends, span.label))}


def _by_label(pairs: Iterable[tuple[set[TokenSpan], set[TokenSpan]]]) -> dict[str, Matches]:
    gold, predicted, correct = counts = Counter[str](), Counter[str](), Counter[str]()
    for right, given in pairs:
        for count, spans in zip(counts, (right, given, right & given), strict=True):
            count.update(span.label for span in spans)
    return {label: Matches(gold[label], predicted[label], correct[label]) for label in sorted(gold | predicted)}


def score_tagged(tagged_texts: Iterable[TaggedText]) -> TaggerScores:
    entities = []
    regions = []
    for each in tagged_texts:
        entities.append((set(each.text.entities), set(each.entities())))
        regions.append((_lines_in(each.text, each.text.regions), _lines_in(each.text, each.regions())))
    return TaggerScores(_by_label(entities), _by_label(regions))


def token_aucs(tagged_texts: Sequence[TaggedText], has_ent: bool = True) -> dict[str, float]:
    """Foley's measure (§4.4.2), for each label that some words have. With no ENT class, the likeliest label serves."""
    scheme = tagged_texts[0].scheme
    aucs = {}
    for label in (*scheme.entities, *scheme.regions, *[ANY_ENTITY][: len(scheme.entities)]):
        right = []
        given = []
        for each in tagged_texts:
            inside = np.zeros(len(each.text.words), bool)
            words = [at for line in each.text.lines() for at in line]
            for span in each.text.entities | each.text.regions:
                inside[span.first : span.last + 1] |= span.label == label or (
                    label == ANY_ENTITY and span in each.text.entities
                )
            probabilities = each.inside.get(label, each.any_entity if has_ent else None)
            probabilities = (
                np.max([each.inside[name] for name in scheme.entities], 0) if probabilities is None else probabilities
            )
            right += inside[words].tolist()
            given += probabilities[words].tolist()
        if any(right) and not all(right):
            aucs[label] = float(roc_auc_score(right, given))
    return aucs
