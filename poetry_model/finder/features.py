"""A book's lines, each described by features of its text and its layout.

Saved finders depend on exactly these features. A change needs a new file format, with these kept for the old one.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from formats.lines import PageLines
from poetry_model.finder.layout_features import layout_features
from poetry_model.finder.text_features import text_features

_NO_LETTERS = re.compile(r"[\W\d_]+")
PAGES_BETWEEN_HEADS = 4


@dataclass(frozen=True, eq=False)
class Lines:
    """A row for each line that is not empty, page after page."""

    features: NDArray[np.float32]
    pages: NDArray[np.intp]  # counted from 0
    numbers: NDArray[np.intp]  # on the page, with empty lines counted
    page_count: int

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        """Each page's first row, and then the number of rows."""
        return np.searchsorted(self.pages, np.arange(self.page_count + 1))


def describe_lines(pages: Sequence[PageLines], heads: NDArray[np.bool_] | None = None) -> Lines:
    """Describe the pages of one book.

    Running heads are found by comparing a book's pages. So pages from several books must come with `heads`: a flag for
    each line that is not empty.
    """
    texts = [text for page in pages for text in page.texts]
    lengths = np.array([len(text) for text in texts], dtype=np.intp)
    counts = np.array([len(page.texts) for page in pages], dtype=np.intp)
    kept = np.flatnonzero(lengths)
    page_of = np.repeat(np.arange(len(pages)), counts)[kept]
    numbers = kept - (np.cumsum(counts) - counts)[page_of]
    if not len(kept):  # a dummy line gives the empty table its number of columns
        return Lines(describe_lines([PageLines(["."], np.zeros((1, 4)))]).features[:0], page_of, numbers, len(pages))
    texts = list(filter(None, texts))
    boxes = np.concatenate([page.boxes for page in pages])[kept]
    columns = text_features(texts) | layout_features(boxes, lengths[kept], page_of)
    columns["running_head"] = running_heads(texts, page_of) if heads is None else heads
    return Lines(np.array(list(columns.values()), dtype=np.float32).T, page_of, numbers, len(pages))


def running_heads(texts: Sequence[str], pages: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Flag each line at the top or bottom of a page whose letters are repeated at the edge of a nearby page."""
    at_edge = (pages != np.roll(pages, 2)) | (pages != np.roll(pages, -2))
    seen = defaultdict(list)
    for line in np.flatnonzero(at_edge).tolist():
        seen[_NO_LETTERS.sub("", texts[line]).lower()].append(line)
    heads = np.zeros(len(texts), dtype=bool)
    for lines in (np.array(lines) for letters, lines in seen.items() if letters and len(lines) > 1):
        apart = np.diff(pages[lines])
        near = (apart > 0) & (apart <= PAGES_BETWEEN_HEADS)
        heads[lines[:-1][near]] = heads[lines[1:][near]] = True
    return heads
