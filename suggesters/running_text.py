"""A page's text as running prose, which is what other people's models were trained on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from formats.page import BROKEN_WORD
from formats.tokens import Token, trimmed

LONGEST_PARAGRAPH = 50_000  # characters
_EMPTY_LINE = re.compile(r"\n\s*\n")
_WORD = re.compile(r"\S{1,1000}")


@dataclass(frozen=True)
class Paragraph:
    text: str  # on one line, with its broken words rejoined
    offsets: list[int]  # for each of its characters, in the page's text

    def place(self, start: int, end: int) -> Token | None:
        """Where a range of the paragraph is in the page's text. None if it holds only white space."""
        start, end = trimmed(self.text, start, end)
        return (self.offsets[start], self.offsets[end - 1] + 1) if start < end else None


def paragraphs(text: str) -> Iterator[Paragraph]:
    """Empty lines part them. A very long one is cut between two words."""
    rejoined_at = {broken.end() for broken in BROKEN_WORD.finditer(text)}
    letters: list[str] = []
    offsets: list[int] = []
    for word in _WORD.finditer(text):
        start = word.start()
        if start in rejoined_at:
            del letters[-1], offsets[-1]  # the hyphen
        elif len(letters) > LONGEST_PARAGRAPH or (letters and _EMPTY_LINE.search(text, offsets[-1], start)):
            yield Paragraph("".join(letters), offsets)
            letters, offsets = [], []
        elif letters and offsets[-1] + 1 < start:
            letters.append(" ")
            offsets.append(start - 1)
        letters += word[0]
        offsets += range(start, word.end())
    if letters:
        yield Paragraph("".join(letters), offsets)
