"""A book as a sequence of lines. Distances across are in characters, and spaces between lines are in lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from formats.lines import PageLines
from poetry_model.finder.network import OPENING, TITLE, VERSE, BookPrediction
from poetry_model.finder.phrases import Vocabulary, letters_of
from poetry_model.finder.roles import VERSE_ROLES, Place, Role

_USUAL_PITCH = 2.5  # characters from one line to the next
_TALL = 1.7  # times the usual height: a line with a drop capital, or a wrapped line of plain text
_CARRIED_BACK = 10  # lines at most
SET_APART = 0.4  # lines of extra space, which part stanzas and paragraphs


@dataclass(eq=False)
class Line:
    """A line that is not empty."""

    place: Place  # in the pages as they were given
    page: int  # which differs from that only in plain text
    number: int
    text: str
    left: float
    top: float
    right: float
    bottom: float
    verse_logit: float = 0
    title_logit: float = 0
    opening_logit: float = 0
    start_shift: float = 0  # what people's roles have taught the finder to add to the odds that a poem starts here
    space_above: float = 0  # beyond the usual. It is -1 for a line beside the one before, and less at a new column
    role: Role = Role.OTHER

    @property
    def is_verse(self) -> bool:
        return self.role in VERSE_ROLES

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def type_size(self) -> float:
        return self.width / len(self.text)

    @property
    def is_set_apart(self) -> bool:
        return self.space_above > SET_APART

    @property
    def opens_column(self) -> bool:
        return self.space_above < -4

    @cached_property
    def letters(self) -> str:
        return letters_of(self.text)


class Book:
    def __init__(self, pages: Sequence[PageLines], prediction: BookPrediction) -> None:
        self.is_plain_text = any(page.is_plain_text for page in pages)
        self.pages = _measured_pages(pages)
        self.lines = [line for page in self.pages for line in page]
        self.vocabulary = Vocabulary(line.text for line in self.lines)
        for line, logits, is_verse in zip(self.lines, prediction.logits.tolist(), prediction.verse, strict=True):
            line.verse_logit = logits[VERSE]
            line.title_logit = logits[TITLE]
            line.opening_logit = logits[OPENING]
            line.role = Role.VERSE if is_verse else Role.OTHER
        for line, shift in zip(self.lines, prediction.start_shifts.tolist(), strict=True):
            line.start_shift = shift
        widths = sorted(line.width for line in self.lines)
        self.text_width = widths[int(0.97 * len(widths))] if widths else 0  # that of a full line, or the longest
        self.pitch = _pitch([step for page in self.pages for step in _steps(page)], _USUAL_PITCH)
        for page in self.pages:
            self._measure_spaces(page)
        if self.is_plain_text:
            for page, following in pairwise(self.pages):
                self._carry_back_headings(page, following)

    def _carry_back_headings(self, page: list[Line], following: list[Line]) -> None:
        """Plain text is cut into pages at any empty line. Move the cut, so that a title is on its poem's page."""
        if not (page and following):
            return
        following[0].space_above = 1
        pairs = enumerate(pairwise(following[:_CARRIED_BACK]), start=1)
        cut = next(
            (row for row, (above, line) in pairs if above.is_verse and line.is_verse and not line.is_set_apart), 0
        )
        down = page[-1].bottom + self.pitch - following[0].top
        across = page[-1].number + 2
        for line in following[:cut]:
            line.page = page[-1].page
            line.number += across
            line.top += down
            line.bottom += down
        page += following[:cut]
        del following[:cut]

    def _measure_spaces(self, page: list[Line]) -> None:
        steps = _steps(page)
        in_verse = [step for step, line in zip(steps, page[1:], strict=True) if line.is_verse]
        pitch = min(_pitch(in_verse, _pitch(steps, self.pitch)), 1.5 * self.pitch)
        for line, step in zip(page[1:], steps, strict=True):
            line.space_above = step / pitch - 1
        for speck, line in pairwise(page):  # a speck that is out of order says nothing of the space below it
            if speck.space_above < -1 and len(speck.letters) < 2 and line.space_above > 0:
                line.space_above += speck.space_above + 1

    def body(self, page: int) -> list[Line]:
        """The page without its running heads."""
        return [line for line in self.pages[page] if line.role != Role.RUNNING_HEAD]

    def verse_share(self, page: int) -> float:
        text = [line for line in self.body(page) if line.role != Role.NOTE]
        return sum(line.is_verse for line in text) / (len(text) or 1)


def _measured_pages(pages: Sequence[PageLines]) -> list[list[Line]]:
    widths = [_character_widths(page) for page in pages]
    every_width = [width for page in widths for width in page]
    book_unit = float(np.median(every_width)) if every_width else 0
    measured = []
    for place, (page, its_widths) in enumerate(zip(pages, widths, strict=True)):
        unit = float(np.median(its_widths)) if len(its_widths) > 7 else book_unit
        if 0.7 * book_unit < unit < 1.4 * book_unit:  # the same scale, though perhaps another size of type
            unit = book_unit
        boxes = (page.boxes / (unit or 1)).tolist()
        measured.append(
            [
                Line(Place(place, number), place, number, text, *boxes[number])
                for number, text in enumerate(page.texts)
                if text
            ]
        )
    return measured


def _character_widths(page: PageLines) -> list[float]:
    widths = (page.boxes[:, 2] - page.boxes[:, 0]).tolist()
    return [width / len(text) for width, text in zip(widths, page.texts, strict=True) if 10 < len(text) < 80]


def _steps(page: Sequence[Line]) -> list[float]:
    """The distance down from each line to the next."""
    if len(page) < 2:
        return []
    height = sorted(line.height for line in page)[len(page) // 3]
    steps = []
    for above, below in pairwise(page):
        if max(above.height, below.height) > _TALL * height and below.top > above.top + height / 2:
            steps.append(max(below.top - above.bottom, 0) + height)
        else:
            steps.append((below.top + below.bottom - above.top - above.bottom) / 2)
    return steps


def _pitch(steps: Sequence[float], default: float) -> float:
    downward = sorted(step for step in steps if step > 1)
    return downward[len(downward) // 3] if len(downward) > 3 else default


def weigh(*evidence: tuple[object, float]) -> float:
    """Add up the weights whose conditions hold."""
    return sum(weight for condition, weight in evidence if condition)


def clipped(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))
