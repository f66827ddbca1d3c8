"""How the time to align two texts grows. One is real OCR; the other is a copy with other tokens, noise and gaps."""

import re
import sys
import time
from pathlib import Path
from random import Random

from lxml import etree

from formats.tokens import tokenize
from measures.alignment import Alignment

SIZES = (125_000, 500_000, 2_000_000)  # characters; Moby Dick has 1,200,000
NOISE = 0.01  # the share of the letters that are changed
LOST = 0.02  # the share of the passages that are dropped


def edition(text: str, random: Random) -> tuple[str, dict[tuple[int, int], tuple[int, int]]]:
    """Return the noisy copy, and a map from each word's offsets in it to the word's offsets in the text."""
    pieces = []
    places = {}
    at = 0
    lost = False
    for number, (start, end) in enumerate(tokenize(text)):
        if number % 200 == 0:
            lost = random.random() < LOST
        if not lost:
            word = re.sub(r"\w", lambda found: "x" if random.random() < NOISE else found[0], text[start:end])
            word = {'"': "``", "(": "-LRB-", ")": "-RRB-"}.get(word, word)
            pieces.append(word)
            if word.isalpha():
                places[at, at + len(word)] = start, end
            at += len(word) + 1
    return " ".join(pieces), places


def main(folder: Path) -> None:
    text = ""
    for path in sorted(folder.iterdir()):
        if len(text) < SIZES[-1]:
            text += "\n".join(" ".join(word.text or "" for word in line) for line in etree.parse(path).iter("LINE"))
    print("| characters | seconds | against tokenising it | words carried exactly |\n| --- | --- | --- | --- |")
    for size in SIZES:
        copy, places = edition(text[:size], Random(0))
        started = time.process_time()
        tokenize(text[:size])
        tokenised = time.process_time()
        alignment = Alignment(copy, text[:size])
        seconds = time.process_time() - tokenised
        right = sum(alignment.carry(*own) == theirs for own, theirs in places.items()) / len(places)
        print(f"| {size:,} | {seconds:.1f} | {seconds / (tokenised - started):.1f} times | {right:.2%} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
