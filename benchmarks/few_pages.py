"""The default entity model after only 20 pages: python -m benchmarks.few_pages LITBANK [SEEDS]

A page is the first 250 words of every fourth training novel. Four of the pages choose the epoch.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

from benchmarks.entity_corpora import read_texts
from ner_model.hardware import use_threads
from ner_model.recipes import RECIPES
from ner_model.scoring import score_tagged
from ner_model.tagging import for_tagging, tag_texts
from ner_model.texts import NEWLINE, TokenizedText
from ner_model.training import TrainingSetup, train

_PAGE_WORDS = 250
_DEV_PAGES = 4


def first_page(novel: TokenizedText) -> TokenizedText:
    words = [place for place, word in enumerate(novel.words) if word != NEWLINE]
    return novel.part(0, words[_PAGE_WORDS])


def main(litbank: Path, seeds: int) -> None:
    use_threads(1)
    pages = [first_page(novel) for novel in read_texts(litbank / "train")[::4]]
    setup = TrainingSetup(pages[:-_DEV_PAGES], dev=pages[-_DEV_PAGES:])
    tests = read_texts(litbank / "dev")
    for seed in range(seeds):
        start = time.process_time()
        network = train(replace(RECIPES["default"], seed=seed), setup)
        minutes = (time.process_time() - start) / 60
        scores = score_tagged(tag_texts(for_tagging(network), tests)).overall
        figures = f"F1 {scores.f1:.3f}, precision {scores.precision:.3f}, recall {scores.recall:.3f}"
        print(f"Seed {seed}: {figures}, after {minutes:.1f} CPU minutes", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 3)
