"""How well a tagger's spans match the texts' own."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from measures.matches import Matches
from measures.token_aucs import auc
from ner_model.tagged_texts import TaggedText
from ner_model.texts import TokenizedText, TokenSpan

ANY_ENTITY = "ENT"


@dataclass(frozen=True)
class TaggerScores:
    entities: dict[str, Matches]  # exact spans, nested ones included
    regions: dict[str, Matches]  # lines

    @property
    def overall(self) -> Matches:
        """The matches of all entities, or of all regions if there are no entities."""
        return sum((self.entities or self.regions).values(), Matches())

    @property
    def f1(self) -> float:
        """The figure that models are compared by. With both entities and regions, it is the mean of their F1s."""
        kinds = [sum(kind.values(), Matches()) for kind in (self.entities, self.regions)]
        return fmean([kind.f1 for kind in kinds if kind.gold] or [0])


def _lines_in(text: TokenizedText, regions: Iterable[TokenSpan]) -> set[TokenSpan]:
    """Every line that a region touches, with the region's label."""
    lines = text.lines() if regions else []
    found: set[TokenSpan] = set()
    for region in regions:
        labelled_lines = (TokenSpan(line[0], line[-1], region.label) for line in lines)
        found.update(line for line in labelled_lines if line.overlaps(region))
    return found


def _by_label(pairs: Iterable[tuple[set[TokenSpan], set[TokenSpan]]]) -> dict[str, Matches]:
    gold = Counter[str]()
    predicted = Counter[str]()
    correct = Counter[str]()
    for gold_spans, predicted_spans in pairs:
        gold.update(span.label for span in gold_spans)
        predicted.update(span.label for span in predicted_spans)
        correct.update(span.label for span in gold_spans & predicted_spans)
    return {label: Matches(gold[label], predicted[label], correct[label]) for label in sorted(gold | predicted)}


def score_tagged(tagged_texts: Iterable[TaggedText]) -> TaggerScores:
    entities = []
    regions = []
    for each in tagged_texts:
        entities.append((set(each.text.entities), set(each.entities())))
        regions.append((_lines_in(each.text, each.text.regions), _lines_in(each.text, each.regions())))
    return TaggerScores(_by_label(entities), _by_label(regions))


def token_aucs(tagged_texts: Sequence[TaggedText], has_ent: bool = True) -> dict[str, float]:
    """Foley's measure (§4.4.2): the AUC over words, for each label that some words have and some lack."""
    scheme = tagged_texts[0].scheme
    labels = [*scheme.entities, *scheme.regions]
    if scheme.entities:
        labels.append(ANY_ENTITY)
    aucs = {}
    for label in labels:
        truth = []
        probabilities = []
        for tagged in tagged_texts:
            words = [index for line in tagged.text.lines() for index in line]
            truth += _has_label(tagged.text, label)[words].tolist()
            probabilities += _token_probabilities(tagged, label, has_ent)[words].tolist()
        if (area := auc(truth, probabilities)) is not None:
            aucs[label] = area
    return aucs


def _has_label(text: TokenizedText, label: str) -> np.ndarray:
    inside = np.zeros(len(text.words), bool)
    for span in text.entities | text.regions:
        if span.label == label or (label == ANY_ENTITY and span in text.entities):
            inside[span.first : span.last + 1] = True
    return inside


def _token_probabilities(tagged: TaggedText, label: str, has_ent: bool) -> np.ndarray:
    """For a model with no ENT class, the probability of the likeliest label stands in for it."""
    if label in tagged.inside:
        return tagged.inside[label]
    if has_ent and tagged.any_entity is not None:
        return tagged.any_entity
    return np.asarray(np.max([tagged.inside[name] for name in tagged.scheme.entities], 0))
