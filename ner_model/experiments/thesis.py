"""The studies of Foley §4.5: what each part of his model is worth, and how it gains with data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from ner_model.network import Network
from ner_model.recipes import THESIS_PARTS, Recipe
from ner_model.sheets import Sheet
from ner_model.tagging import mark_sheets
from ner_model.testing import result_of, token_aucs
from ner_model.training import Course, train

Row = dict[str, Any]
_CURVE = (1 / 8, 1 / 4, 1 / 2, 1)


@dataclass(frozen=True)
class Study:
    recipe: Recipe
    sheets: Sequence[Sheet]
    tests: Sequence[Sheet]  # they choose nothing: the last epoch is scored
    other: Sequence[Sheet]
    seeds: int

    def scores(self, network: Network) -> Row:
        markings = list(mark_sheets(network, self.tests))
        aucs = token_aucs(markings, "ent" not in network.recipe.without)
        return {"span F1": result_of(markings).overall.f1} | {f"AUC {label}": auc for label, auc in aucs.items()}


def ablations(study: Study) -> Iterator[Row]:
    """An encoder has only the parts that belong to the loss."""
    parts = ("class-weights", "ent") if study.recipe.encoder else THESIS_PARTS
    settings: dict[str, tuple[tuple[str, ...], Sequence[Sheet]]] = {"whole model": ((), ())}
    settings |= {f"without {part}": ((part,), ()) for part in parts}
    if study.other:
        settings["with cross-training"] = ((), study.other)
    for seed in range(study.seeds):
        for name, (without, other) in settings.items():
            network = train(replace(study.recipe, without=without, seed=seed), Course(study.sheets, other=other))
            yield {"setting": name, "seed": seed} | study.scores(network)


def learning_curve(study: Study) -> Iterator[Row]:
    settings = {"alone": ()} | ({"with cross-training": study.other} if study.other else {})
    for seed in range(study.seeds):
        shuffled = Random(seed).sample(study.sheets, len(study.sheets))
        for count in sorted({max(1, round(share * len(shuffled))) for share in _CURVE}):
            for name, other in settings.items():
                if any(sheet.entities or sheet.regions for sheet in shuffled[:count]):
                    network = train(replace(study.recipe, seed=seed), Course(shuffled[:count], other=other))
                    row = {"setting": name, "texts": count, "seed": seed, "words": network.card["words"]}
                    yield row | study.scores(network)
