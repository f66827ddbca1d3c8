"""Choosing the labelled texts that a model is shown, and keeping them from giving a page's answer away."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from formats.annotated.documents import Document, Span
from formats.annotated.parts import part_of, text_of_part
from suggesters.chat.pieces import pieces
from suggesters.task import LabellingTask

# Every request repeats the examples, so they are kept short.
_EXCERPT_WORDS = 100
_SHORT_PAGE_WORDS = 250
_LONGEST_PAGE_WORDS = 600

_RUN_LENGTH = 12  # letters
_SAME_TEXT_SHARE = 0.3  # of the shorter text's runs; low enough to know a page by another OCR of it


@dataclass(frozen=True)
class Example:
    text: str
    spans: Sequence[Span] = ()
    page_label: str = ""
    page: str = ""  # where it comes from, which the model is not told
    book: str = ""

    @property
    def labels(self) -> set[str]:
        return {self.page_label} if self.page_label else {span.label for span in self.spans}

    @cached_property
    def runs(self) -> set[str]:
        return _runs(self.text)


def choose_examples(task: LabellingTask, pages: Iterable[tuple[str, Document]], count: int) -> list[Example]:
    """Choose from labelled pages, each with its book, so as to show every label. Of equals, the first is taken.

    They come from as few books as will do, since a book that gave an example cannot be scored.
    """
    cut = _whole_page if task.whole_page else _excerpts
    candidates = [example for book, document in pages for example in cut(task, book, document)]
    chosen: list[Example] = []
    while candidates and len(chosen) < count:
        best = max(candidates, key=lambda example: _merit(example, chosen))
        chosen.append(best)
        candidates = [example for example in candidates if example.text != best.text]
    return chosen


def _merit(example: Example, chosen: list[Example]) -> tuple[int, bool, bool, bool, float]:
    times_shown = [sum(label in each.labels for each in chosen) for label in example.labels]
    new_labels = times_shown.count(0)
    is_from_a_used_book = any(each.book == example.book for each in chosen)
    is_short = len(example.text.split()) <= _SHORT_PAGE_WORDS
    rarity = sum(1 / (1 + times) for times in times_shown)
    return new_labels, bool(example.labels), is_from_a_used_book, is_short, rarity


def _whole_page(task: LabellingTask, book: str, document: Document) -> Iterator[Example]:
    """An excerpt would not do: what earned the page its label may be in the rest."""
    part = part_of(document)
    text = document.text if part is None else text_of_part(document.text, part)
    if document.page_label in task.labels and len(pieces(text, _LONGEST_PAGE_WORDS)) == 1:
        yield Example(text.strip(), page_label=document.page_label, page=document.name, book=book)


def _excerpts(task: LabellingTask, book: str, document: Document) -> Iterator[Example]:
    """One that cuts through a mention is passed over, since it would teach that half of a name is none."""
    spans = [span for span in document.spans if span.label in task.labels]
    part = part_of(document)
    for offset, stretch_end in [(0, len(document.text))] if part is None else part:
        for first, last in pieces(document.text[offset:stretch_end], _EXCERPT_WORDS):
            start = offset + first
            end = offset + last
            touching = [span for span in spans if span.start < end and start < span.end]
            if all(span.label in task.regions or (start <= span.start and span.end <= end) for span in touching):
                inside = [Span(max(s.start, start) - start, min(s.end, end) - start, s.label) for s in touching]
                yield Example(document.text[start:end], sorted(inside), page=document.name, book=book)


def examples_for(text: str, examples: Sequence[Example]) -> list[Example]:
    """Those that may be shown with a page: not one from the page itself, nor from a copy or a reprint of it."""
    runs = _runs(text)
    return [each for each in examples if len(each.runs & runs) < _SAME_TEXT_SHARE * min(len(each.runs), len(runs))]


def _runs(text: str) -> set[str]:
    letters = "".join(filter(str.isalnum, text.casefold()))
    return {letters[start : start + _RUN_LENGTH] for start in range(max(1, len(letters) - _RUN_LENGTH + 1))}
