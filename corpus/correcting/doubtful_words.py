"""The words of a page that are worth a look, by the OCR's confidence and by the book's vocabulary."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import lru_cache
from statistics import median

import regex
from django.db.models import Sum

from corpus.correcting.vocabulary import WORD, Vocabulary
from corpus.models import Book, Page
from formats.page import BROKEN_WORD, TYPED_CONFIDENCE, UNKNOWN_CONFIDENCE

# OCR programs use their scales differently, so a confidence is taken as a share of the median on its page.
_VERY_UNSURE = 0.3  # below this, even a common word is doubted
_UNSURE = 0.7
_FEWEST_FOR_A_MEDIAN = 10
_SURE = 93  # from this confidence on, a rare word is taken to be printed so
_MOST_USES_OF_A_RARE_WORD = 2
_SHORTEST_TO_LOOK_UP = 3
_PAGES_AT_ONCE = 20
_NOT_A_WORD = regex.compile(r"\P{L}+|[IVXLC]+|[ivx]+")
_CHUNK = regex.compile(r"\S+")
# A digit between letters or before a word, a capital after a small letter, or a symbol that words do not have.
_ODD = regex.compile(r"\p{L}\d+\p{L}|^\d\p{L}{3}|\p{Ll}{2}\d$|(?<!^Ma?c|^D[eu]|^L[ae])(?<=\p{Ll})\p{Lu}|[\^*|~\\]")


class Reason(StrEnum):
    CONFIDENCE = "confidence"  # the OCR was unsure of it
    VOCABULARY = "vocabulary"  # the book nearly always spells it otherwise
    CHARACTERS = "characters"  # it mixes characters as words do not


@dataclass
class DoubtfulWord:
    line: int
    start: int  # within its line, in code points
    word: str
    reason: Reason
    confidence: int | None  # the OCR's, from 0 to 100
    suggestion: str | None  # a spelling that is much commoner in this book


def vocabulary_of(book: Book) -> Vocabulary:
    changes = book.pages.aggregate(total=Sum("text_version"))["total"]
    return _vocabulary(book.pk, book.created_at, changes)


@lru_cache(maxsize=4)
def _vocabulary(book_id: int, created_at: datetime, changes: int) -> Vocabulary:
    """The last two arguments only key the cache: ids can be reused, and texts change."""
    return Vocabulary(Page.objects.filter(book=book_id).values_list("text", flat=True))


def doubtful_words(page: Page, vocabulary: Vocabulary) -> Iterator[DoubtfulWord]:
    """In reading order. A word that a person typed is never doubted."""
    confidence_at = _Confidences(page)
    broken_edges = {edge for found in BROKEN_WORD.finditer(page.text) for edge in found.span()}
    line_start = 0
    for line, text in enumerate(page.text.split("\n")):
        for chunk in _CHUNK.finditer(text):
            confidence = confidence_at(line_start + chunk.start())
            if confidence == TYPED_CONFIDENCE:
                continue
            for word in list(WORD.finditer(text, *chunk.span())) or [chunk]:
                is_half = line_start + word.start() in broken_edges or line_start + word.end() in broken_edges
                if reason := _reason(word[0], confidence, confidence_at.median, vocabulary, is_half):
                    suggestion = None if is_half else _suggestion(word[0], vocabulary)
                    yield DoubtfulWord(line, word.start(), word[0], reason, confidence, suggestion)
        line_start += len(text) + 1


def next_doubtful_page(book: Book, index: int, backwards: bool) -> int | None:
    """The index of the nearest page after this one, or before it, that has a doubtful word."""
    vocabulary = vocabulary_of(book)
    pages = book.pages.filter(index__gt=index).order_by("index")
    if backwards:
        pages = book.pages.filter(index__lt=index).order_by("-index")
    for first in range(0, book.page_count, _PAGES_AT_ONCE):
        for page in pages[first : first + _PAGES_AT_ONCE]:
            if next(doubtful_words(page, vocabulary), None):
                return page.index
    return None


class _Confidences:
    """Looks up the confidence in the word at an offset of the page's text."""

    def __init__(self, page: Page) -> None:
        self._starts: list[int] = []
        self._confidences: list[int] = []
        layout = page.with_layout() if page.layout else None
        if layout and layout.confidences is not None:
            self._starts = layout.offsets[:, 0].tolist()
            self._confidences = layout.confidences.tolist()
        stated = [each for each in self._confidences if each not in (UNKNOWN_CONFIDENCE, TYPED_CONFIDENCE)]
        self.median = median(stated) if len(stated) >= _FEWEST_FOR_A_MEDIAN else 100

    def __call__(self, offset: int) -> int | None:
        word = bisect_right(self._starts, offset) - 1
        if word < 0 or self._confidences[word] == UNKNOWN_CONFIDENCE:
            return None
        return self._confidences[word]


def _reason(word: str, confidence: int | None, usual: float, vocabulary: Vocabulary, is_half: bool) -> Reason | None:
    is_rare = vocabulary.count(word) <= _MOST_USES_OF_A_RARE_WORD
    if confidence is not None and confidence < usual * (_UNSURE if is_rare else _VERY_UNSURE):
        return Reason.CONFIDENCE
    if _ODD.search(word) and WORD.fullmatch(word):
        return Reason.CHARACTERS
    if is_half or not _can_be_looked_up(word) or (confidence is not None and confidence >= _SURE):
        return None
    return Reason.VOCABULARY if vocabulary.seems_misread(word) else None


def _can_be_looked_up(word: str) -> bool:
    """A number or a very short word is close to too many others."""
    return len(word) >= _SHORTEST_TO_LOOK_UP and not _NOT_A_WORD.fullmatch(word)


def _suggestion(word: str, vocabulary: Vocabulary) -> str | None:
    if not _can_be_looked_up(word):
        return None
    return vocabulary.misread_for(word) or vocabulary.nearest(word)
