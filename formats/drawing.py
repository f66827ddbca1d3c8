"""A picture of a page that has no scan, made from its word boxes."""

import itertools

import numpy as np
from PIL import Image, ImageDraw

from formats.fonts import ITALIC, font, font_for, width_in_ems
from formats.page import PageText

CAPTION = "No scan: drawn from the text"
_PAPER = (251, 248, 241)
_INK = (38, 34, 30)
_FAINT = (112, 104, 94)
_SMALLEST_TYPE = 3
_LARGEST_TYPE = 300
_SMALLEST_DRAWING = 1000


def draw_page(page: PageText, longest_side: int) -> Image.Image:
    if longest_side < _SMALLEST_DRAWING:  # type only a few pixels high is better shrunk than drawn
        small = draw_page(page, _SMALLEST_DRAWING)
        small.thumbnail((longest_side, longest_side))
        return small
    scale = longest_side / max(page.width, page.height)
    width = max(1, round(page.width * scale))
    height = max(1, round(page.height * scale))
    picture = Image.new("RGB", (width, height), _PAPER)
    pen = ImageDraw.Draw(picture)
    words = page.words
    boxes = page.boxes * scale
    for first, end in itertools.pairwise(page.line_starts.tolist()):
        # A line of plain text may wrap into several rows.
        breaks = first + 1 + np.flatnonzero(boxes[first + 1 : end, 1] >= boxes[first : max(first, end - 1), 3])
        for start, stop in itertools.pairwise([first, *breaks.tolist(), end]):
            if start < stop:
                _draw_row(pen, words[start:stop], boxes[start:stop])
    caption_size = longest_side // 75
    pen.text((width / 2, height - caption_size), CAPTION, _FAINT, font(caption_size, ITALIC), anchor="ms")
    return picture


def _draw_row(pen: ImageDraw.ImageDraw, words: list[str], boxes: np.ndarray) -> None:
    """The whole row has one type size and one baseline, so that it looks like print."""
    ems = np.maximum([width_in_ems(word) for word in words], 0.1)
    widths = boxes[:, 2] - boxes[:, 0]
    heights = boxes[:, 3] - boxes[:, 1]
    row_size = min(widths.sum() / ems.sum(), 1.5 * heights.max())
    baseline = float(np.median(boxes[:, 1] + boxes[:, 3])) / 2 + 0.3 * row_size
    for word, left, word_width, word_ems in zip(words, boxes[:, 0], widths, ems, strict=True):
        fitting = min(row_size, (word_width + 0.2 * row_size) / word_ems)
        size = min(max(round(fitting), _SMALLEST_TYPE), _LARGEST_TYPE)
        pen.text((left, baseline), word[:200], _INK, font_for(word, size), anchor="ls")
