"""Carrying ranges and lines from one version of a text to a later one."""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from rapidfuzz.distance import Indel

from corpus.text_versions.edits import Edit, Range, line_starts
from formats.tokens import trimmed

LabelledRange = tuple[int, int, Any]  # start, end, and a label's id or name

_WORD = re.compile(r"\S+")
_LEAST_LIKENESS = 0.5


class Carried(NamedTuple):
    start: int
    end: int
    changed: bool  # its own characters changed, or may have


@dataclass(frozen=True)
class Version:
    text: str
    edits: Sequence[Edit] = ()  # from the version before
    keeps_lines: bool = True  # each line is the line with the same number in the version before


def carry_start(edits: Sequence[Edit], offset: int) -> int:
    """Where a range that started here starts now. What was inserted right before it stays outside."""
    shift = 0
    for edit in edits:
        if offset < edit.start:
            break
        if offset < edit.end:
            return min(edit.new_start + offset - edit.start, edit.new_end)
        shift = edit.new_end - edit.end
    return offset + shift


def carry_end(edits: Sequence[Edit], offset: int) -> int:
    """Where a range that ended here ends now. What was inserted right after it stays outside."""
    shift = 0
    for edit in edits:
        if offset <= edit.start:
            break
        if offset < edit.end:
            return min(edit.new_start + offset - edit.start, edit.new_end)
        shift = edit.new_end - edit.end
    return offset + shift


def edits_touching(edits: Sequence[Edit], start: int, end: int) -> list[Edit]:
    return [edit for edit in edits if edit.start < end and edit.end > start]


class Carrier:
    """Carries offsets through consecutive versions, from the first to the last."""

    def __init__(self, versions: Sequence[Version]) -> None:
        self._versions = _without_undone(versions)
        self.old_text = versions[0].text
        self.text = versions[-1].text
        self.keeps_lines = all(version.keeps_lines for version in self._versions[1:])

    @cached_property
    def _old_starts(self) -> list[int]:
        return line_starts(self.old_text)

    @cached_property
    def _new_starts(self) -> list[int]:
        return line_starts(self.text)

    def carry(self, start: int, end: int, *, whole_lines: bool = False) -> Carried:
        """A range that lost all its characters moves to the nearest word. It is empty only if the page is."""
        if len(self._versions) == 1:
            return Carried(start, end, changed=False)
        first, last = _lines_of(self._old_starts, start, end)
        if self.keeps_lines and self._are_unchanged(first, last):
            shift = self._new_starts[first] - self._old_starts[first]
            return Carried(start + shift, end + shift, changed=False)
        inner = trimmed(self.old_text, start, end)
        if whole_lines and inner == _whole_lines(self.old_text, self._old_starts, *inner):
            return self._carry_lines(*inner)
        start, end, changed = self._through_edits(start, end)
        return Carried(*_on_words(self.text, start, end), changed=True) if changed else Carried(start, end, changed)

    def carry_if_alike(self, start: int, end: int) -> Range | None:
        """None if the range has ended up on other words, rather than on a correction of its own."""
        new_start, new_end, _ = self.carry(start, end)
        likeness = Indel.normalized_similarity(self.old_text[start:end].lower(), self.text[new_start:new_end].lower())
        return (new_start, new_end) if likeness >= _LEAST_LIKENESS else None

    def carry_all(self, spans: Sequence[LabelledRange], regions: Container[object]) -> list[Carried]:
        """The spans of one answer. `regions` are the labels of whole lines.

        Spans that were different stay different, or one would be lost: a changed one gives way by a character.
        """
        moved = {span: self.carry(span[0], span[1], whole_lines=span[2] in regions) for span in sorted(spans)}
        taken = {(new.start, new.end, span[2]) for span, new in moved.items() if not new.changed}
        for span, new in moved.items():
            if new.changed:
                label = span[2]
                nearby = _ranges_near(new.start, new.end, len(self.text), may_shrink=label not in regions)
                start, end = next((each for each in nearby if (*each, label) not in taken), (new.start, new.end))
                taken.add((start, end, label))
                moved[span] = Carried(start, end, changed=True)
        return [moved[span] for span in spans]

    def _carry_lines(self, start: int, end: int) -> Carried:
        if self.keeps_lines:
            first, last = _lines_of(self._old_starts, start, end)
            new = (self._new_starts[first], self._new_starts[last + 1] - 1)
        else:
            new = self._through_edits(start, end)[:2]
        was_emptied = not self.text[new[0] : new[1]].strip()
        on_words = _on_words(self.text, *new)
        new_start, new_end = _whole_lines(self.text, self._new_starts, *on_words) if self.text.strip() else on_words
        return Carried(new_start, new_end, was_emptied or self.text[new_start:new_end] != self.old_text[start:end])

    def lines(self) -> dict[int, int]:
        """The new number of each old line that can be found. Several old lines may have become one."""
        if self.keeps_lines:
            return {line: line for line in range(len(self._old_starts) - 1)}
        found = {}
        for line, (start, after) in enumerate(pairwise(self._old_starts)):
            carried = self._through_edits(*trimmed(self.old_text, start, after - 1))
            new_start, new_end = trimmed(self.text, carried.start, carried.end)
            if new_start < new_end:
                found[line] = bisect_right(self._new_starts, (new_start + new_end - 1) // 2) - 1
        return found

    def _are_unchanged(self, first: int, last: int) -> bool:
        before = self.old_text[self._old_starts[first] : self._old_starts[last + 1] - 1]
        return before == self.text[self._new_starts[first] : self._new_starts[last + 1] - 1]

    def _through_edits(self, start: int, end: int) -> Carried:
        changed = False
        for before, after in pairwise(self._versions):
            words = before.text[start:end]
            touching = edits_touching(after.edits, start, end)
            start = carry_start(after.edits, start)
            end = max(start, carry_end(after.edits, end))
            if touching:
                changed = True
                within = (min(start, touching[0].new_start), max(end, touching[-1].new_end))
                start, end = _nearest_copy(after.text, words, within, start) or (start, end)
        return Carried(start, end, changed)


def _without_undone(versions: Sequence[Version]) -> list[Version]:
    """Leave out the versions between two that have the same text, so that an undo leaves no trace on spans."""
    kept: list[Version] = []
    for version in versions:
        texts = [each.text for each in kept]
        if version.text in texts:
            del kept[texts.index(version.text) + 1 :]
        else:
            kept.append(version)
    return kept


def _lines_of(starts: list[int], start: int, end: int) -> Range:
    """The first and last lines of a range. One that ends with a line break is counted into the next line."""
    last_line = len(starts) - 2
    return min(bisect_right(starts, start) - 1, last_line), min(bisect_right(starts, end) - 1, last_line)


def _whole_lines(text: str, starts: list[int], start: int, end: int) -> Range:
    first, last = _lines_of(starts, start, end)
    return trimmed(text, starts[first], starts[last + 1] - 1)


def _ranges_near(start: int, end: int, length: int, may_shrink: bool) -> Iterator[Range]:
    """The range itself, and then others that differ from it more and more."""
    yield start, end
    if may_shrink:
        yield from ((start, shorter) for shorter in range(end - 1, start, -1))
    yield from ((start, longer) for longer in range(end + 1, length + 1))
    yield from ((earlier, end) for earlier in range(start - 1, -1, -1))


def _nearest_copy(text: str, words: str, within: Range, near: int) -> Range | None:
    """An edit may cover more than what changed, so a range's own words may still be inside it."""
    starts = [start for start in range(within[0], within[1] - len(words) + 1) if text.startswith(words, start)]
    if not words or not starts:
        return None
    start = min(starts, key=lambda start: abs(start - near))
    return start, start + len(words)


def _on_words(text: str, start: int, end: int) -> Range:
    """The range without white space at its ends. If nothing is left, the nearest word, in its own line if it can."""
    first, after = trimmed(text, start, end)
    if first < after:
        return first, after

    def distance(word: Range) -> tuple[bool, int]:
        between = text[min(word[1], start) : max(word[0], start)]
        return "\n" in between, len(between)

    return min((word.span() for word in _WORD.finditer(text)), key=distance, default=(0, min(1, len(text))))
