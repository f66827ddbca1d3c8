"""Where each line of a page's text stands on its picture."""

from itertools import pairwise

from corpus.models import Page
from formats.page import enclosing

LineBox = list[int]  # left, top, right, bottom


def line_boxes(page: Page) -> list[LineBox | None]:
    """A box for each line of the text, or None for a line that has no words."""
    boxes: list[LineBox | None] = [None] * (page.text.count("\n") + 1)
    if page.has_scan and page.text_offset is not None:  # plain text says nothing of where it is on its scan
        return boxes
    layout = page.with_layout()
    word_boxes = layout.boxes.tolist()
    for line, (first, after) in enumerate(pairwise(layout.line_starts.tolist())):
        if first < after:
            left, top, right, bottom = map(round, enclosing(word_boxes[first:after]))
            if left < right and top < bottom:
                boxes[line] = [left, top, right, bottom]
    return boxes
