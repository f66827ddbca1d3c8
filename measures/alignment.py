"""Carrying offsets from one copy of a text to another that differs a little."""

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from formats.tokens import Token


def _without_spaces(text: str) -> tuple[str, NDArray[np.intp]]:
    """With each remaining character's offset."""
    offsets = [offset for offset, character in enumerate(text) if not character.isspace()]
    return "".join(text.split()), np.array(offsets, dtype=np.intp)


class Alignment:
    """White space plays no part, so the two may be tokenised differently."""

    def __init__(self, source: str, target: str) -> None:
        (a, a_offsets), (b, b_offsets) = _without_spaces(source), _without_spaces(target)
        self._to = np.full(len(source), -1)
        self._reached = np.zeros(len(target), dtype=bool)
        equal = 0
        for block in Levenshtein.opcodes(a, b, score_hint=64):
            if block.tag in ("equal", "replace"):
                counterparts = b_offsets[block.dest_start : block.dest_end]
                self._to[a_offsets[block.src_start : block.src_end]] = counterparts
                self._reached[counterparts] = True
                equal += len(counterparts) * (block.tag == "equal")
        self.shared = equal / max(len(a), len(b), 1)  # of the longer text

    def carry(self, start: int, end: int) -> Token | None:
        """A range of the source, in the target. None if the target lacks it."""
        found = self._to[start:end][self._to[start:end] >= 0]
        return (int(found[0]), int(found[-1]) + 1) if len(found) else None

    def reaches(self, start: int, end: int) -> bool:
        """Whether a range of the target has any counterpart in the source."""
        return bool(self._reached[start:end].any())
