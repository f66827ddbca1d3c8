"""How well likely errors are found, measured on labels into which mistakes have been planted."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from ner_model.experiments.thesis import Row, Study
from ner_model.likely_errors import LikelyError, errors_by_cross_validation, inconsistent_names, strongest_first
from ner_model.texts import NEWLINE, Scheme, TokenizedText, TokenSpan
from ner_model.training import fold_tagger

SHARE = 0.05  # of the spans
_TOP = 50
_RECALL = 0.7


def plant(text: TokenizedText, labels: Sequence[str], random: Random) -> tuple[TokenizedText, list[set[TokenSpan]]]:
    """Drop, relabel, lengthen or invent some spans. Each mistake is returned as the spans that it removed or added."""
    spans = set(text.entities)
    mistakes = []
    words = [index for index, word in enumerate(text.words) if word != NEWLINE]
    for span in sorted(text.entities):
        if random.random() < SHARE:
            any_word = random.choice(words)
            next_word = next((index for index in words if index > span.last), None)
            other_labels = [label for label in labels if label != span.label]
            possible = [{span}, {TokenSpan(any_word, any_word, span.label)}]
            if other_labels:
                possible.append({span, span._replace(label=random.choice(other_labels))})
            if next_word:
                possible.append({span, span._replace(last=next_word)})
            mistake = random.choice(possible)
            mistakes.append(mistake)
            spans ^= mistake
    return replace(text, entities=frozenset(spans)), mistakes


def planted_errors(study: Study) -> Iterator[Row]:
    """A likely error counts as right only if it is a planted mistake, though the corpus has mistakes of its own."""
    labels = Scheme.of(study.texts).entities
    for seed in range(study.seeds):
        random = Random(seed)
        texts, mistakes = zip(*(plant(text, labels, random) for text in study.texts), strict=True)
        by_folds = errors_by_cross_validation(texts, fold_tagger(replace(study.recipe, seed=seed)))
        by_names = inconsistent_names(texts)
        for name, errors in {"folds": by_folds, "one name two ways": by_names, "both": by_folds + by_names}.items():
            yield {"setting": name, "seed": seed} | _figures(strongest_first(errors), mistakes)


def _figures(errors: Sequence[LikelyError], mistakes: Sequence[list[set[TokenSpan]]]) -> Row:
    found = [
        {
            (each.text_index, at)
            for at, spans in enumerate(mistakes[each.text_index])
            if spans & {each.given, each.proposed}
        }
        for each in errors
    ]
    planted = sum(map(len, mistakes))
    return {
        "planted": planted,
        "doubts": len(errors),
        "precision": sum(map(bool, found)) / (len(found) or 1),
        f"precision of the first {_TOP}": sum(map(bool, found[:_TOP])) / (len(found[:_TOP]) or 1),
        "recall": len(set().union(*found)) / (planted or 1),
    } | _precision_at_recall(found, planted)


def _precision_at_recall(found: Sequence[set[tuple[int, int]]], planted: int) -> Row:
    """The precision of the list down to where it reaches that recall, if it does."""
    so_far: set[tuple[int, int]] = set()
    for listed, mistakes in enumerate(found, start=1):
        so_far |= mistakes
        if len(so_far) >= _RECALL * planted:
            return {f"precision at recall {_RECALL}": sum(map(bool, found[:listed])) / listed}
    return {}
