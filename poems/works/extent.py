"""Telling a whole printing from an excerpt."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

_WHOLE = 0.8  # of the work's length; a garbled line or a dropped refrain does not make an excerpt
_SAME_LENGTH = 0.9


@dataclass
class Extent:
    letters: int
    book: int
    titled: bool  # it stands under a title, apart from prose
    run_together: bool = False
    checked: bool = False


def find_excerpts(printings: Sequence[Extent]) -> list[bool]:
    """For each printing of one work, whether it is much shorter than the work."""
    length = _length_of_work([each for each in printings if not each.run_together] or printings)
    return [each.letters < _WHOLE * length for each in printings]


def _length_of_work(printings: Sequence[Extent]) -> int:
    """The longest printing may have run on into something else, so a length that two books agree on is preferred."""
    titled = sorted((each for each in printings if each.titled), key=lambda each: each.letters)
    lengths = [each.letters for each in titled]
    longest_checked = max((each.letters for each in printings if each.checked), default=0)
    for place in reversed(range(len(titled))):
        as_long = titled[bisect_left(lengths, _SAME_LENGTH * lengths[place]) : place]
        if any(each.book != titled[place].book for each in as_long):
            return max(lengths[place], longest_checked)
    return max(each.letters for each in printings)
