"""Tagging as `tag_ner` does it, against the same model in plain fp32: python -m benchmarks.tagging MODEL TEXTS"""

import sys
import time
from collections.abc import Sequence
from pathlib import Path

from formats.annotated.files import annotation_files, read_documents
from formats.annotated.reading import Reading
from ner_model.hardware import use_threads
from ner_model.network import Network
from ner_model.scoring import score_tagged
from ner_model.tagging import BATCH, for_tagging, tag_texts
from ner_model.texts import TokenizedText

SETTINGS = {"fp32, a window at a time": (True, 1), "fp32, batched by length": (True, BATCH), "tag_ner": (False, BATCH)}
_ROUNDS = 2


def measure(network: Network, texts: Sequence[TokenizedText], batch: int) -> tuple[float, float]:
    """The CPU seconds of the quickest round, and F1."""
    seconds = []
    for _ in range(_ROUNDS):
        start = time.process_time()
        f1 = score_tagged(tag_texts(network, texts, batch)).overall.f1
        seconds.append(time.process_time() - start)
    return min(seconds), f1


def main(model: Path, source: Path) -> None:
    use_threads(1)
    texts = [TokenizedText.of(each) for path in annotation_files(source) for each in read_documents(path, Reading())]
    words = sum(text.word_count for text in texts)
    results = {
        name: measure(for_tagging(Network.load(model), exact), texts, batch)
        for name, (exact, batch) in SETTINGS.items()
    }
    for name, (seconds, f1) in results.items():
        ratio = seconds / results["tag_ner"][0]
        print(f"{name:<28}{ratio:5.2f} times as long  {words / seconds:7,.0f} words a CPU second  F1 {f1:.4f}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
