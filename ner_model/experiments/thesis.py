"""The studies of Foley §4.5: what each part of his model is worth, and how it gains with data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from ner_model.network import Network
from ner_model.recipes import THESIS_PARTS, Recipe
from ner_model.scoring import score_tagged, token_aucs
from ner_model.tagging import tag_texts
from ner_model.texts import TokenizedText
from ner_model.training import Corpora, TrainingSetup, train

Row = dict[str, Any]
_CURVE = (1 / 8, 1 / 4, 1 / 2, 1)


@dataclass(frozen=True)
class Study:
    recipe: Recipe
    texts: Sequence[TokenizedText]
    tests: Sequence[TokenizedText]  # the last epoch is scored on these, so they play no part in training
    others: Corpora
    seeds: int

    def scores(self, network: Network) -> Row:
        tagged_texts = list(tag_texts(network, self.tests))
        aucs = token_aucs(tagged_texts, "ent" not in network.recipe.without)
        return {"span F1": score_tagged(tagged_texts).overall.f1} | {f"AUC {label}": auc for label, auc in aucs.items()}


def ablations(study: Study) -> Iterator[Row]:
    """Leave out one part at a time. With an encoder, only the parts of the loss can be left out."""
    parts = ("class-weights", "ent") if study.recipe.encoder else THESIS_PARTS
    settings: dict[str, tuple[tuple[str, ...], Corpora]] = {"whole model": ((), ())}
    settings |= {f"without {part}": ((part,), ()) for part in parts}
    if study.others:
        settings["with cross-training"] = ((), study.others)
    for seed in range(study.seeds):
        for name, (without, others) in settings.items():
            network = train(
                replace(study.recipe, without=without, seed=seed), TrainingSetup(study.texts, others=others)
            )
            yield {"setting": name, "seed": seed} | study.scores(network)


def learning_curve(study: Study) -> Iterator[Row]:
    settings: dict[str, Corpora] = {"alone": ()}
    if study.others:
        settings["with cross-training"] = study.others
    for seed in range(study.seeds):
        shuffled = Random(seed).sample(study.texts, len(study.texts))
        for count in sorted({max(1, round(share * len(shuffled))) for share in _CURVE}):
            for name, others in settings.items():
                if any(text.entities or text.regions for text in shuffled[:count]):
                    network = train(replace(study.recipe, seed=seed), TrainingSetup(shuffled[:count], others=others))
                    row = {"setting": name, "texts": count, "seed": seed, "words": network.card["words"]}
                    yield row | study.scores(network)
