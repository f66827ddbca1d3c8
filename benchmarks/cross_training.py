"""When does cross-training on wikigold help the thesis's model? python -m benchmarks.cross_training DATA

DATA holds litbank, litbank-names and wikigold. The same novels are learned with all their spans, and with names only.
"""

import sys
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean, stdev

from benchmarks.entity_corpora import read_texts
from ner_model.experiments.thesis import Study
from ner_model.hardware import use_threads
from ner_model.recipes import RECIPES
from ner_model.training import TrainingSetup, train

_NOVELS = 4
_SEEDS = 3


def main(data: Path) -> None:
    use_threads(1)
    wikigold = read_texts(data / "wikigold/wikigold.conll.txt")
    sources = {
        "all spans": ("litbank/train", "litbank/dev"),
        "names only": ("litbank-names/train.jsonl", "litbank-names/dev.jsonl"),
    }
    recipe = replace(RECIPES["thesis"], least_steps=0)
    for name, (training, dev) in sources.items():
        study = Study(recipe, read_texts(data / training), read_texts(data / dev), [wikigold], _SEEDS)
        for setting, others in {"alone": (), "with wikigold": study.others}.items():
            runs = []
            for seed in range(_SEEDS):
                novels = Random(seed).sample(study.texts, _NOVELS)
                runs.append(study.scores(train(replace(recipe, seed=seed), TrainingSetup(novels, others=others))))
            for measure in ("span F1", "AUC ENT"):
                values = [run[measure] for run in runs]
                print(f"{name}, {setting}: {measure} {fmean(values):.3f} ± {stdev(values):.3f}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
