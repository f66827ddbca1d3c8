"""Made-up word boxes for plain text, so that it can be shown and marked like a scanned page."""

import re
from dataclasses import replace

import numpy as np

from formats.fonts import width_in_ems
from formats.page import Box, PageText

ROW_LENGTH = 65
_WORD = re.compile(r"\S+")
_WIDTH = 1300
_SHORTEST_HEIGHT = 1900
_MARGIN = 130
_TYPE_SIZE = 32
_LEADING = 42


def without_layout(text: str, offset: int) -> PageText:
    """A page with an estimated size and no word boxes. Placing words is slow, so it waits until they are needed."""
    rows = sum(len(line) // ROW_LENGTH + 1 for line in text.split("\n"))
    none = np.empty(0, np.int32)
    height = max(_SHORTEST_HEIGHT, 2 * _MARGIN + rows * _LEADING)
    return PageText(text, _WIDTH, height, offsets=none, boxes=np.empty((0, 4)), line_starts=none, text_offset=offset)


def lay_out_within(text: str, height: int) -> PageText:
    page = lay_out(text, 0)
    shrink = min(1, height / page.height)
    return replace(page, height=height, boxes=(page.boxes * shrink).round(), text_offset=None)


def lay_out(text: str, offset: int) -> PageText:
    offsets: list[tuple[int, int]] = []
    boxes: list[Box] = []
    line_starts = [0]
    line_offset = 0
    top = _MARGIN
    for line in text.split("\n") if text else []:
        left = float(_MARGIN)
        previous_end = 0
        for word in _WORD.finditer(line):
            gap = len(line[previous_end : word.start()].expandtabs(4))
            left += _TYPE_SIZE * (0.3 if previous_end and gap == 1 else 0.5 * gap)
            width = min(_TYPE_SIZE * width_in_ems(word[0]), _WIDTH - 2 * _MARGIN)
            if left + width > _WIDTH - _MARGIN:
                left = _MARGIN
                top = top + _LEADING
            offsets.append((line_offset + word.start(), line_offset + word.end()))
            boxes.append((left, top, left + width, top + _TYPE_SIZE))
            left = left + width
            previous_end = word.end()
        line_starts.append(len(offsets))
        line_offset = line_offset + len(line) + 1
        top = top + _LEADING
    return PageText(
        text=text,
        width=_WIDTH,
        height=max(_SHORTEST_HEIGHT, top + _MARGIN),
        offsets=np.array(offsets, dtype=np.int32).reshape(-1, 2),
        boxes=np.array(boxes, dtype=np.float64).reshape(-1, 4),
        line_starts=np.array(line_starts, dtype=np.int32),
        text_offset=offset,
    )
