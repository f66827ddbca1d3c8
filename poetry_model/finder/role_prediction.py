"""The role of each line of a book."""

import re
from collections.abc import Sequence

import numpy as np

from formats.lines import PageLines
from poetry_model.finder.features import describe_lines
from poetry_model.finder.network import OPENING, TITLE, VERSE, BookPrediction, Finder, sigmoid
from poetry_model.finder.roles import BookRoles, GivenRoles, Role

_LONGEST_BREAK = 2  # lines that are not verse, inside a poem: a stanza's number, a speaker, a speck, a running head
_LONGEST_FOOT = 12  # lines of notes at the foot of a page that is mostly verse
_PAGES_PASSED_OVER = 2  # a plate, and its blank back
_TITLE_WITHIN = 3  # lines above the poem
_LONGEST_TITLE = 70  # characters
_STANZA_GAP = 1.45  # times the usual step from line to line
_CONTINUED = re.compile(r"(^|[\[(\u2014]\s*)(continued|concluded)\W*$", re.IGNORECASE)  # at the head of a page


def predict_roles(pages: Sequence[PageLines], finder: Finder, given: GivenRoles | None = None) -> BookRoles:
    """The pages are a whole book, in order. People's roles, in `given`, outrank the finder's."""
    if not pages:
        return BookRoles([], [], [])
    prediction = finder.predict(describe_lines(pages))
    book = _Book(pages, prediction)
    poems: list[list[int]] = []
    for row in np.flatnonzero(prediction.verse).tolist():
        if poems and book.continues(poems[-1], row):
            poems[-1].append(row)
        else:
            poems.append([row])
    has_one_verse_line = np.bincount(prediction.lines.pages[prediction.verse], minlength=len(pages)) == 1
    by_row = dict.fromkeys(np.flatnonzero(prediction.lines.features[:, -1]).tolist(), Role.RUNNING_HEAD)
    for rows in poems:
        if len(rows) > 1 or has_one_verse_line[prediction.lines.pages[rows[0]]]:
            by_row |= book.roles(rows)
    found = BookRoles(
        roles=[[Role.OTHER] * len(page.texts) for page in pages],
        doubt=[0.0] * len(pages),
        verse_scores=[[0.0] * len(page.texts) for page in pages],
    )
    for row, (page, line) in enumerate(zip(prediction.lines.pages, prediction.lines.numbers, strict=True)):
        chances = sigmoid(prediction.logits[row]).tolist()
        found.roles[page][line] = by_row.get(row, Role.OTHER)
        found.verse_scores[page][line] = chances[VERSE]
        if prediction.verse[row]:
            found.doubt[page] = max(found.doubt[page], 1 - abs(2 * chances[OPENING] - 1))
    return found.overruled_by(given or {})


class _Book:
    """A row is a line that is not empty, counted through the book."""

    def __init__(self, pages: Sequence[PageLines], prediction: BookPrediction) -> None:
        self._prediction = prediction
        self._starts = prediction.lines.starts
        self._pages = prediction.lines.pages.tolist()
        self._numbers = prediction.lines.numbers.tolist()
        places = list(zip(self._pages, self._numbers, strict=True))
        self._texts = [pages[page].texts[line] for page, line in places]
        self._middles = np.array([pages[page].boxes[line, 1::2].mean() for page, line in places])

    def continues(self, poem: list[int], row: int) -> bool:
        """Whether this line of verse belongs to the poem before it."""
        last = poem[-1]
        pages_on = self._pages[row] - self._pages[last]
        opening = self._prediction.logits[row, OPENING]
        if pages_on == 0 and row == last + 1:
            return len(poem) < 2 or bool(opening < 2)

        # The lines in between are the foot of the poem's page, if the page has turned, and then a gap.
        gap_start = min(row, self._starts[self._pages[last] + 1]) if pages_on else last + 1
        foot_length = gap_start - last - 1
        gap = range(gap_start, row)
        if pages_on == 1 and any(_CONTINUED.search(self._texts[line]) for line in gap[: _TITLE_WITHIN + 1]):
            return bool(len(gap) <= _TITLE_WITHIN + 1 and foot_length <= _LONGEST_FOOT)

        mostly_verse = self._prediction.verse[self._starts[self._pages[last]] : gap_start].mean() > 0.5
        longest_foot = _LONGEST_FOOT if mostly_verse else 1
        longest_gap = _LONGEST_BREAK + 1 if pages_on > 1 else _LONGEST_BREAK
        if any(self._prediction.logits[gap_start:row, TITLE] > 0):
            opening += 2  # a title in the gap makes a new poem likelier
        return bool(
            foot_length <= longest_foot
            and len(gap) <= longest_gap
            and pages_on <= 1 + _PAGES_PASSED_OVER
            and not any(map(self._is_prose, gap))
            and opening < 0
        )

    def _is_prose(self, row: int) -> bool:
        text = self._texts[row]
        return text.endswith((":", ": \u2014", ":\u2014")) or sum(word.islower() for word in text.split()) > 3

    def _title_rows(self, first: int) -> list[int]:
        """The likeliest title among the lines just above, and any neighbour that also looks like a title."""
        above: list[int] = []
        for row in range(first - 1, max(first - _TITLE_WITHIN, self._starts[self._pages[first]]) - 1, -1):
            if self._prediction.verse[row] or len(self._texts[row]) > _LONGEST_TITLE:
                break
            if sum(map(str.isalpha, self._texts[row].strip("IVXL. "))) > 1:
                above.insert(0, row)
        logits = self._prediction.logits[:, TITLE]
        best = max(above, key=logits.__getitem__, default=None)
        if best is None or logits[best] < -2.5 or (logits[best] < 0 and self._is_prose(best)):
            return []
        return [row for row in above if row == best or (abs(row - best) == 1 and logits[row] > 0)]

    def roles(self, rows: list[int]) -> dict[int, Role]:
        steps = np.diff(self._middles[rows], prepend=self._middles[rows[0]])
        page_turns = np.diff([self._pages[row] for row in rows]) > 0
        steps[1:][page_turns] = 0
        usual = np.percentile(steps[steps > 0], 30) if (steps > 0).any() else 0
        roles = dict.fromkeys(self._title_rows(rows[0]), Role.TITLE)
        for row, step in zip(rows, steps, strict=True):
            roles[row] = Role.STANZA_START if step > _STANZA_GAP * usual else Role.VERSE
        roles[rows[0]] = Role.POEM_START
        return roles
