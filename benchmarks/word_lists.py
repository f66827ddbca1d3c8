"""What a word list's tolerance of OCR errors gains and costs: python -m benchmarks.word_lists HIPE_AJMC [--tuning]

For each language, the list has the names in LANGUAGE-train.tsv, each with its commonest label, and is scored on
LANGUAGE-dev.tsv by exact spans. With --tuning, every third document of train stands in for dev, and is left out of the
list. Dates and scopes are numbers, not names, so they are not counted.
"""

import argparse
import random
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from string import ascii_lowercase

from benchmarks.grouping import with_misreadings
from formats.annotated.documents import Document, Span
from formats.annotated.files import read_documents
from formats.annotated.reading import Reading
from suggesters.word_lists import Entry, WordList

_LANGUAGES = ("de", "en", "fr")
_NUMBERS = ("date", "scope")
_TIMED_ENTRIES = 100_000

_Found = set[tuple[int, int, int, str]]  # the document's number, then the span


def names_in(document: Document) -> list[Span]:
    return [span for span in document.spans if span.label not in _NUMBERS]


def entries_from(documents: Sequence[Document]) -> list[Entry]:
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        for span in names_in(document):
            labels[" ".join(document.text[span.start : span.end].split())][span.label] += 1
    return [Entry(name, counts.most_common(1)[0][0]) for name, counts in labels.items()]


def found_by(words: WordList, documents: Sequence[Document]) -> _Found:
    pages = enumerate(words.predict(documents))
    return {(number, span.start, span.end, span.label) for number, page in pages for span in page.spans}


def split(folder: Path, language: str, tuning: bool) -> tuple[list[Document], list[Document]]:
    train = read_documents(folder / f"{language}-train.tsv", Reading(columns=[1]))
    if tuning:
        return [each for number, each in enumerate(train) if number % 3], train[::3]
    return train, read_documents(folder / f"{language}-dev.tsv", Reading(columns=[1]))


def print_scores(heading: str, entries: list[Entry], documents: Sequence[Document]) -> None:
    gold = {(number, *span.place) for number, each in enumerate(documents) for span in names_in(each)}
    exact, tolerant = (found_by(WordList(entries, tolerance), documents) for tolerance in (False, True))
    scores = [f"{len(each & gold) / len(each):.1%} | {len(each & gold) / len(gold):.1%}" for each in (exact, tolerant)]
    added = tolerant - exact
    print(f"| {heading} | {len(gold)} | {' | '.join(scores)} | {len(added & gold)} of {len(added)} |")


def print_speed(documents: Sequence[Document]) -> None:
    rng = random.Random(0)
    made_up = ["".join(rng.choices(ascii_lowercase, k=rng.randint(5, 12))).title() for _ in range(_TIMED_ENTRIES)]
    entries = [Entry(f"{rng.choice(made_up)} {name}" if rng.random() < 0.5 else name, "PER") for name in made_up]
    words = sum(len(document.text.split()) for document in documents)
    for tolerance in (False, True):
        started = time.process_time()
        word_list = WordList(entries, tolerance)
        built = time.process_time()
        word_list.predict(documents)
        speed = words / (time.process_time() - built)
        print(f"Tolerance {tolerance}: {built - started:.1f} s for {len(entries):,} entries, {speed:,.0f} words/s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tuning", action="store_true")
    options = parser.parse_args()
    splits = {language: split(options.folder, language, options.tuning) for language in _LANGUAGES}
    print("| text | names | exact: precision | recall | tolerant: precision | recall | added matches that are right |")
    for language, (train, scored) in splits.items():
        print_scores(language, entries_from(train), scored)
    for language, (train, scored) in splits.items():
        print_scores(f"{language}, with planted errors", entries_from(train), list(map(with_misreadings, scored)))
    print_speed([document for train, _ in splits.values() for document in train])


if __name__ == "__main__":
    main()
