"""What each recipe costs to train and to tag with, in one run: python -m benchmarks.tagging TRAIN

Each is trained for a few steps only, and the cost of the whole training is worked out from those.
"""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

from benchmarks.entity_corpora import read_texts
from ner_model.hardware import use_threads
from ner_model.network import Network
from ner_model.recipes import RECIPES, Recipe
from ner_model.tagging import for_tagging, tag_texts
from ner_model.texts import TokenizedText
from ner_model.training import TrainingSetup, planned_epochs, train

# The others are compared with this small encoder, which is the default of release 0.1.0.
BASELINE = Recipe("intfloat/e5-small-v2", frozen_layers=2)
_STEPS = 16
_TAGGED_TEXTS = 2
_ROUNDS = 3


def training_minutes(recipe: Recipe, texts: Sequence[TokenizedText]) -> tuple[float, Network]:
    times: list[float] = []
    network = train(
        recipe, TrainingSetup(texts, most_steps=_STEPS, on_step=lambda _: times.append(time.process_time()))
    )
    steps = sum(map(len, planned_epochs(network, TrainingSetup(texts), Random(0))))
    return (times[-1] - times[0]) / (_STEPS - 1) * steps / 60, network


def words_a_second(network: Network, texts: Sequence[TokenizedText]) -> float:
    start = time.process_time()
    words = sum(tagged.text.word_count for tagged in tag_texts(network, texts))
    return words / (time.process_time() - start)


def main(source: Path) -> None:
    use_threads(1)
    texts = read_texts(source)
    unlabelled = [TokenizedText(text.words) for text in texts[:_TAGGED_TEXTS]]
    recipes = {"e5-small-v2": BASELINE} | {name: recipe for name, recipe in RECIPES.items() if recipe.encoder}
    minutes = {}
    networks = {}
    for name, recipe in recipes.items():
        minutes[name], network = training_minutes(recipe, texts)
        networks[name] = for_tagging(network)
    speeds = dict.fromkeys(recipes, 0.0)
    for _ in range(_ROUNDS):
        for name, network in networks.items():
            speeds[name] = max(speeds[name], words_a_second(network, unlabelled))
    for name in recipes:
        training = f"{minutes[name]:5.1f} CPU minutes to train ({minutes[name] / minutes['e5-small-v2']:.2f} times)"
        tagging = f"{speeds[name]:6,.0f} words a CPU second ({speeds[name] / speeds['e5-small-v2']:.2f} times)"
        print(f"{name:<14}{training}  {tagging}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
