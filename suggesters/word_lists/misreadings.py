"""Which words of a list OCR may have misread as a given word."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

_SHORTEST_WITH_LOOKALIKES = 4  # letters
_LETTERS_FOR_AN_EDIT = 7  # with 6, Barton would be Burton
_MOST_EDITS = 2
_LOOKALIKE_PAIRS = (("rn", "m"), ("vv", "w"), ("VV", "W"))
_LOOKALIKES = str.maketrans("1Iicuf05", "lllensoS", "".join(map(chr, range(0x300, 0x370))))


class Misreadings:
    def __init__(self, words: Iterable[str]) -> None:
        self._by_shape: dict[str, list[str]] = defaultdict(list)
        for word in words:
            if len(word) >= _SHORTEST_WITH_LOOKALIKES and word.isalpha():
                self._by_shape[_shape(word)].append(word)
        self._by_ends: dict[str, list[str]] = defaultdict(list)
        for shape in self._by_shape:
            if len(shape) >= _LETTERS_FOR_AN_EDIT:
                self._by_ends[_ends(shape)].append(shape)

    def printed_as(self, read: str) -> list[tuple[str, int]]:
        """The listed words that may have been printed, each with a cost: 1 for lookalikes, and 1 more for each edit."""
        if 2 * sum(map(str.isalpha, read)) <= len(read):  # 1815 is never a word
            return []
        shape = _shape(read)
        if shape in self._by_shape:
            return [(word, 1) for word in self._by_shape[shape]]
        if len(shape) < _LETTERS_FOR_AN_EDIT - 1:
            return []
        alike = self._by_ends.get(_ends(shape), ())
        near = process.extract(shape, alike, scorer=Levenshtein.distance, score_cutoff=_MOST_EDITS)
        return [
            (word, 1 + int(edits))
            for other, edits, _ in near
            if edits <= len(other) // _LETTERS_FOR_AN_EDIT
            for word in self._by_shape[other]
        ]


def _shape(word: str) -> str:
    """Words that differ only by accents and by letters that look alike have one shape."""
    for letters, lookalike in _LOOKALIKE_PAIRS:
        word = word.replace(letters, lookalike)
    return unicodedata.normalize("NFD", word).translate(_LOOKALIKES).replace("O", "o")


def _ends(shape: str) -> str:
    """Edits must leave these alone: another ending is more often another word, as with Alexander and Alexandria."""
    return shape[:1] + shape[-2:]
