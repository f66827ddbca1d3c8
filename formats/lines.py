"""A page as lines alone, which is quicker to read than every word's box."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from formats.notes import PageNotes
from formats.page import PageText


@dataclass(frozen=True, eq=False)
class PageLines:
    texts: list[str]  # empty lines stay, so that line numbers are those of the file
    boxes: NDArray[np.float64]  # a row per line, round its first and last words
    leaf: int | None = None
    image_name: str = ""
    notes: PageNotes = field(default_factory=PageNotes)
    is_plain_text: bool = False  # its boxes are made up, and it ends where a paragraph does


def line_boxes(ends: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each line's box, from the boxes of its first and last words."""
    corners = np.ascontiguousarray(ends.reshape(-1, 4, 2).clip(0, 1e9).swapaxes(0, 1))
    return np.hstack([corners.min(axis=0), corners.max(axis=0)])


def unplaced_lines(text: str) -> PageLines:
    texts = text.split("\n")
    return PageLines(texts, np.zeros((len(texts), 4)), is_plain_text=True)


def lines_of(page: PageText) -> PageLines:
    first = page.line_starts[:-1]
    after = page.line_starts[1:]
    filled = after > first
    ends = np.zeros((len(first), 8))
    ends[filled] = np.hstack([page.boxes[first[filled]], page.boxes[after[filled] - 1]])
    texts = [" ".join(line.split()) for line in page.text.split("\n")] if len(first) else []
    return PageLines(texts, line_boxes(ends), page.leaf, page.image_name, page.notes, page.text_offset is not None)
