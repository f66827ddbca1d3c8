"""How much of one text is also in another, in spite of OCR errors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from poems.reprints import letters_of

_GRAM = 7  # letters
_LONGEST_GAP = 70  # letters between two exact matches of one passage: about two lines
_MOST_DRIFT = 12  # letters that OCR may add or drop in such a gap
_SHORTEST_PASSAGE = 24  # letters; fewer are shared by chance


class Letters:
    """A text's letters, ready to be compared with many others."""

    def __init__(self, text: str) -> None:
        self.letters = letters_of(text)

    def __len__(self) -> int:
        return len(self.letters)

    @cached_property
    def grams(self) -> NDArray[np.uint64]:
        """The letters from each place on, read as one number."""
        count = max(0, len(self) - _GRAM + 1)
        words = np.ndarray((count,), "<u8", self.letters + bytes(8), strides=(1,))
        return np.asarray(words & np.uint64(256**_GRAM - 1))

    @cached_property
    def index(self) -> tuple[NDArray[np.uint64], NDArray[np.intp]]:
        """Its distinct grams in order, and the first place of each."""
        return np.unique(self.grams, return_index=True)


@dataclass
class _Passage:
    start: int
    end: int
    shift: int  # from its place in one text to its place in the other


def shared_letters(one: Letters, other: Letters) -> int:
    """The number of letters of the shorter text that lie in passages which the longer one has too."""
    shorter, longer = sorted((one, other), key=len)
    if shorter.letters == longer.letters:
        return len(shorter)
    shortest = min(_SHORTEST_PASSAGE, len(shorter) / 2)
    shared = 0
    reached = 0
    for passage in _passages(_exact_matches(shorter, longer)):
        if passage.end - passage.start >= shortest and passage.end > reached:
            shared += passage.end - max(passage.start, reached)
            reached = passage.end
    return shared


def share_of_shorter(one: Letters, other: Letters) -> float:
    return shared_letters(one, other) / max(1, min(len(one), len(other)))


def _exact_matches(shorter: Letters, longer: Letters) -> list[_Passage]:
    if not len(shorter.grams):
        return []
    grams, first_places = longer.index
    nearest = np.searchsorted(grams, shorter.grams).clip(max=len(grams) - 1)
    places = np.flatnonzero(grams[nearest] == shorter.grams)
    if not len(places):
        return []
    shifts = first_places[nearest[places]] - places
    breaks = np.flatnonzero((np.diff(places) > 1) | (np.diff(shifts) != 0))
    firsts = np.append(0, breaks + 1)
    lasts = np.append(breaks, len(places) - 1)
    return list(map(_Passage, places[firsts].tolist(), (places[lasts] + _GRAM).tolist(), shifts[firsts].tolist()))


def _passages(matches: list[_Passage]) -> list[_Passage]:
    """Join the matches that follow each other closely in both texts. They stay in the order of their starts."""
    passages: list[_Passage] = []
    within_reach: list[_Passage] = []
    for match in matches:
        within_reach = [passage for passage in within_reach if match.start - passage.end <= _LONGEST_GAP]
        for passage in within_reach:
            if abs(passage.shift - match.shift) <= _MOST_DRIFT:
                passage.end = match.end
                passage.shift = match.shift
                break
        else:
            passages.append(match)
            within_reach.append(match)
    return passages
