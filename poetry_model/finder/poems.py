"""Verse lines put together as poems, with their titles, across the ends of pages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from formats.lines import PageLines
from poetry_model.finder.network import OPENING, TITLE, VERSE, BookPrediction, sigmoid

_LONGEST_BREAK = 2  # lines that are not verse, inside a poem: a stanza's number, a speaker, a speck, a running head
_LONGEST_FOOT = 12  # and at the foot of a page that is mostly verse: notes
_PAGES_PASSED_OVER = 2  # a plate, and its blank back
_TITLE_WITHIN = 3
_LONGEST_TITLE = 70
_STANZA_GAP = 1.45  # times the usual step from line to line
_CONTINUED = re.compile(r"(^|[\[(\u2014]\s*)(continued|concluded)\W*$", re.IGNORECASE)  # at the head of a page


@dataclass
class Part:
    """What one page holds of a poem."""

    page: int
    lines: list[int]
    title_lines: list[int] = field(default_factory=list)


@dataclass
class FoundPoem:
    title: str
    text: str  # an empty line parts stanzas
    score: float  # the mean chance that its lines are verse
    embedded: bool  # under half the lines of each of its pages are verse
    parts: list[Part]


def group_poems(pages: Sequence[PageLines], marks: BookPrediction) -> list[FoundPoem]:
    book = _Book(pages, marks)
    poems: list[list[int]] = []
    for row in np.flatnonzero(marks.verse).tolist():
        if poems and book.goes_on(poems[-1], row):
            poems[-1].append(row)
        else:
            poems.append([row])
    lone_is_kept = np.bincount(marks.lines.pages[marks.verse], minlength=len(pages)) == 1
    return [book.poem(rows) for rows in poems if len(rows) > 1 or lone_is_kept[marks.lines.pages[rows[0]]]]


class _Book:
    """A row is a line that is not empty, counted through the book."""

    def __init__(self, pages: Sequence[PageLines], marks: BookPrediction) -> None:
        self._marks = marks
        self._starts = marks.lines.starts
        self._pages = marks.lines.pages.tolist()
        self._numbers = marks.lines.numbers.tolist()
        places = list(zip(self._pages, self._numbers, strict=True))
        self._texts = [pages[page].texts[line] for page, line in places]
        self._middles = np.array([pages[page].boxes[line, 1::2].mean() for page, line in places])

    def goes_on(self, poem: list[int], row: int) -> bool:
        last = poem[-1]
        page = self._pages[row]
        opening = self._marks.logits[row, OPENING]
        if self._pages[last] == page and row == last + 1:
            return len(poem) < 2 or bool(opening < 2)
        foot_ends = min(row, self._starts[self._pages[last] + 1]) if page > self._pages[last] else last + 1
        if page == self._pages[last] + 1 and any(
            map(_CONTINUED.search, self._texts[foot_ends:row][: _TITLE_WITHIN + 1])
        ):
            return bool(row - foot_ends <= _TITLE_WITHIN + 1 and foot_ends - last - 1 <= _LONGEST_FOOT)
        mostly_verse = self._marks.verse[self._starts[self._pages[last]] : foot_ends].mean() > 0.5
        return bool(
            foot_ends - last - 1 <= (_LONGEST_FOOT if mostly_verse else 1)
            and row - foot_ends <= _LONGEST_BREAK + (page > self._pages[last] + 1)
            and page - self._pages[last] <= 1 + _PAGES_PASSED_OVER
            and not any(map(self._is_prose, range(foot_ends, row)))
            and opening + 2 * any(self._marks.logits[foot_ends:row, TITLE] > 0) < 0
        )

    def _is_prose(self, row: int) -> bool:
        text = self._texts[row]
        return text.endswith((":", ": \u2014", ":\u2014")) or sum(word.islower() for word in text.split()) > 3

    def _title_rows(self, first: int) -> list[int]:
        """The likeliest of the lines just above, with any beside it that the network takes for a title too."""
        above: list[int] = []
        for row in range(first - 1, max(first - _TITLE_WITHIN, self._starts[self._pages[first]]) - 1, -1):
            if self._marks.verse[row] or len(self._texts[row]) > _LONGEST_TITLE:
                break
            if sum(map(str.isalpha, self._texts[row].strip("IVXL. "))) > 1:
                above.insert(0, row)
        logits = self._marks.logits[:, TITLE]
        best = max(above, key=logits.__getitem__, default=None)
        if best is None or logits[best] < -2.5 or (logits[best] < 0 and self._is_prose(best)):
            return []
        return [row for row in above if row == best or (abs(row - best) == 1 and logits[row] > 0)]

    def poem(self, rows: list[int]) -> FoundPoem:
        steps = np.diff(self._middles[rows], prepend=self._middles[rows[0]])
        steps[1:][np.diff([self._pages[row] for row in rows]) > 0] = 0
        usual = np.percentile(steps[steps > 0], 30) if (steps > 0).any() else 0
        lines = (
            "\n" * int(step > _STANZA_GAP * usual) + self._texts[row] for row, step in zip(rows, steps, strict=True)
        )
        parts = [
            Part(page, [self._numbers[row] for row in own]) for page, own in groupby(rows, self._pages.__getitem__)
        ]
        titles = self._title_rows(rows[0])
        parts[0].title_lines = [self._numbers[row] for row in titles]
        score = float(sigmoid(self._marks.logits[rows, VERSE]).mean())
        embedded = all(self._marks.verse[self._starts[x.page] : self._starts[x.page + 1]].mean() < 0.5 for x in parts)
        return FoundPoem(" ".join(self._texts[row] for row in titles), "\n".join(lines), score, embedded, parts)
