"""Grouping names, scored against a file's own links: python -m benchmarks.grouping LINKED [LINKED ...]

It prints B³ over all the mentions of each file, for the names as they are and as a tagger or OCR might leave them.
"""

import random
import re
import sys
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from pathlib import Path

from formats.annotated.documents import Document, Span
from formats.annotated.files import read_documents
from formats.annotated.reading import Reading
from measures.groups import Credit, group_scores, groups_by_link
from ner_model.grouping import group_names

Grouper = Callable[[str, Sequence[Span]], Sequence[Hashable]]

_TITLE = re.compile(r"(?:Mrs?|Miss|Sir|Lady|Lord|Dr|Captain|Colonel)\.? (?=[A-Z])")
_MISREAD_SHARE = 0.1  # of names
_MISREADINGS = {"e": "c", "c": "e", "n": "u", "u": "n", "l": "1", "i": "l", "h": "b", "o": "0", "t": "f", "a": "s"}
_TIMED_MENTIONS = (10_000, 40_000)


def equal_strings(text: str, spans: Sequence[Span]) -> list[Hashable]:
    return [(span.label, text[span.start : span.end]) for span in spans]


def with_titles_outside(document: Document) -> Document:
    titles = [_TITLE.match(document.text, span.start, span.end) for span in document.spans]
    pairs = zip(document.spans, titles, strict=True)
    return replace(document, spans=[replace(span, start=title.end()) if title else span for span, title in pairs])


def with_misreadings(document: Document) -> Document:
    """One letter is changed in a tenth of the names, anywhere but at the start."""
    rng = random.Random(document.text)
    letters = list(document.text)
    for span in document.spans:
        places = [at for at in range(span.start + 1, span.end) if letters[at] in _MISREADINGS]
        if places and rng.random() < _MISREAD_SHARE:
            at = rng.choice(places)
            letters[at] = _MISREADINGS[letters[at]]
    return replace(document, text="".join(letters))


def b_cubed(documents: Sequence[Document], group: Grouper, of_people: bool) -> Credit:
    total = Credit()
    for document in documents:
        bare = [Span(*span.place) for span in document.spans]
        predicted = dict(zip((span.place for span in bare), group(document.text, bare), strict=True))
        gold = groups_by_link(span for span in document.spans if (span.label == "PER") == of_people)
        total += group_scores(gold, {place: predicted[place] for place in gold}).b_cubed
    return total


def seconds_for(documents: Sequence[Document], mentions: int) -> float:
    """The CPU time for one long text, made by repeating the documents."""
    texts = []
    spans: list[Span] = []
    offset = 0
    while len(spans) < mentions:
        for document in documents:
            spans += [Span(span.start + offset, span.end + offset, span.label) for span in document.spans]
            texts.append(document.text)
            offset += len(document.text) + 2
    spans = spans[:mentions]
    text = "\n\n".join(texts)[: spans[-1].end]
    start = time.process_time()
    group_names(text, spans)
    return time.process_time() - start


def main(paths: Sequence[Path]) -> None:
    for path in paths:
        documents = read_documents(path, Reading())
        print(f"{path.name}: {len(documents)} documents")
        rows = {
            "PER": (documents, True),
            "PER, titles outside": (list(map(with_titles_outside, documents)), True),
            "PER, a tenth misread": (list(map(with_misreadings, documents)), True),
            "other labels": (documents, False),
        }
        for name, (changed, of_people) in rows.items():
            baseline = b_cubed(changed, equal_strings, of_people)
            ours = b_cubed(changed, group_names, of_people)
            scores = f"precision {ours.precision:.3f}  recall {ours.recall:.3f}  F1 {ours.f1:.3f}"
            print(f"  {name:<22}{ours.gold:6,.0f} names  equal strings F1 {baseline.f1:.3f}  grouping {scores}")
        few, many = (seconds_for(documents, mentions) for mentions in _TIMED_MENTIONS)
        print(
            f"  {_TIMED_MENTIONS[0]:,} names: {few:.1f} CPU seconds; four times as many: {many / few:.1f} times as long"
        )


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
