"""Foley's 37 formatting features (§3.2.1, Table 3.1), named and defined as in his released data."""

import string
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from formats.page import PageText

FEATURES_VERSION = 1  # raise it whenever a feature changes, which retires the models trained on the old features
_SUMMARISED = ("left_margin", "right_margin", "words_per_line", "cap_lines", "cap_words")
_STATISTICS = ("min", "max", "mean", "stddev", "total", "count")
FEATURE_NAMES = (
    *(f"{series}_{statistic}" for series in _SUMMARISED for statistic in _STATISTICS),
    "cap_letters",
    "digits_letters",
    "alphanum_letters",  # despite the name, the share of letters
    "scaled_punct",  # despite the name, a plain count of the words that hold punctuation
    "num_words",
    "scaled_len",
    "page_fraction",
)
_PUNCTUATION = frozenset(string.punctuation)
_EMPTY_LINE_MARGIN = 0.5


def book_features(pages: Sequence[PageText]) -> NDArray[np.float32]:
    """A row of features for each page. It takes a whole book, since two features compare a page with the rest."""
    lengths = np.array([len(page.offsets) for page in pages])
    scaled_lengths = lengths / (lengths.mean() or 1)
    places = np.arange(len(pages)) / len(pages)
    of_pages = [_page_features(page) for page in pages]
    return np.column_stack([of_pages, lengths, scaled_lengths, places]).astype(np.float32)


def _page_features(page: PageText) -> list[float]:
    words = page.words
    capitalised = np.array([word[0].isupper() for word in words], dtype=float)
    words_per_line = np.diff(page.line_starts)
    filled = words_per_line > 0
    first = page.line_starts[:-1][filled]
    last = page.line_starts[1:][filled] - 1

    left, right = np.full((2, len(filled)), _EMPTY_LINE_MARGIN)
    left[filled] = page.boxes[first, 0] / page.width
    right[filled] = page.boxes[last, 2] / page.width
    capitalised_lines = np.zeros(len(filled))
    capitalised_lines[filled] = capitalised[first]

    characters = "".join(words)
    summarised = (left, right, words_per_line, capitalised_lines, capitalised)
    return [
        *(value for series in summarised for value in _summary(series)),
        *(sum(map(test, characters)) / max(1, len(characters)) for test in (str.isupper, str.isdigit, str.isalpha)),
        sum(not _PUNCTUATION.isdisjoint(word) for word in words),
    ]


def _summary(values: np.ndarray) -> tuple[float, ...]:
    if not len(values):
        return (0.0,) * len(_STATISTICS)
    return values.min(), values.max(), values.mean(), values.std(), values.sum(), len(values)
