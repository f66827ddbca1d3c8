"""Word boxes and a file's own tokens, after a correction."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from corpus.text_versions.carrying import carry_end, carry_start, edits_touching
from corpus.text_versions.edits import Edit, line_starts
from formats.page import NOWHERE, TYPED_CONFIDENCE, UNKNOWN_CONFIDENCE, Box, PageText, enclosing, gap_between
from formats.tokens import Token, tokenize

_WORD = re.compile(r"\S+")


def corrected_layout(old: PageText, text: str, edits: Sequence[Edit]) -> PageText:
    """A new word takes the boxes of the characters that it replaces, or else the gap between its neighbours."""
    of_characters = _carried_boxes(_character_boxes(old), edits)
    offsets: list[Token] = []
    boxes: list[Box] = []
    first_words = [0]
    for line, (start, after) in enumerate(pairwise(line_starts(text))):
        words = [word.span() for word in _WORD.finditer(text, start, after - 1)]
        known = [_box_round(of_characters[word_start:word_end]) for word_start, word_end in words]
        offsets += words
        boxes += known if all(known) else _with_gaps_filled(known, _line_box(old, line))  # type: ignore[arg-type]
        first_words.append(len(offsets))
    return replace(
        old,
        text=text,
        offsets=np.array(offsets, dtype=np.int32).reshape(-1, 2),
        boxes=np.array(boxes, dtype=np.float64).reshape(-1, 4),
        line_starts=np.array(first_words, dtype=np.int32),
        confidences=_confidences(old, text, edits, offsets),
    )


def _confidences(old: PageText, text: str, edits: Sequence[Edit], words: list[Token]) -> NDArray[np.int32]:
    """A word that stayed keeps the OCR's confidence. Any other was typed by a person."""
    before = [UNKNOWN_CONFIDENCE] * len(old.offsets) if old.confidences is None else old.confidences.tolist()
    stayed = {
        (carry_start(edits, start), old.text[start:end]): confidence
        for (start, end), confidence in zip(old.offsets.tolist(), before, strict=True)
    }
    return np.array([stayed.get((start, text[start:end]), TYPED_CONFIDENCE) for start, end in words], dtype=np.int32)


def _shared(box: Box, count: int) -> list[Box]:
    left, top, right, bottom = box
    step = (right - left) / max(count, 1)
    return [(left + step * place, top, left + step * (place + 1), bottom) for place in range(count)]


def _box_round(boxes: Sequence[Box | None]) -> Box | None:
    known = [box for box in boxes if box]
    return enclosing(known) if known else None


def _character_boxes(page: PageText) -> list[Box | None]:
    boxes: list[Box | None] = [None] * len(page.text)
    for (start, end), box in zip(page.offsets.tolist(), page.boxes.tolist(), strict=True):
        boxes[start:end] = _shared(box, end - start)
    return boxes


def _carried_boxes(old: list[Box | None], edits: Sequence[Edit]) -> list[Box | None]:
    new = list(old)
    for edit in reversed(edits):
        count = edit.new_end - edit.new_start
        replaced = _box_round(old[edit.start : edit.end])
        new[edit.start : edit.end] = _shared(replaced, count) if replaced else [None] * count
    return new


def _with_gaps_filled(boxes: list[Box | None], line: Box) -> list[Box]:
    filled: list[Box] = []
    while len(filled) < len(boxes):
        rest = boxes[len(filled) :]
        if rest[0]:
            filled.append(rest[0])
            continue
        after = next(filter(None, rest), None)
        missing = rest.index(after) if after else len(rest)
        left, top, right, bottom = gap_between(filled[-1] if filled else None, after, line)
        # A word that the OCR missed may have no room between its neighbours, and must still be seen and clicked.
        widening = max(0, (bottom - top) / 2 - (right - left)) / 2
        filled += _shared((max(0, left - widening), top, right + widening, bottom), missing)
    return filled


def _line_box(page: PageText, line: int) -> Box:
    """A line that had no words is given the room below the last word before it."""
    starts = page.line_starts.tolist()
    first = starts[min(line, len(starts) - 1)]
    after = starts[min(line + 1, len(starts) - 1)]
    if first < after:
        return enclosing(page.boxes[first:after].tolist())
    left, top, right, _ = enclosing(page.boxes.tolist()) if len(page.boxes) else NOWHERE
    height = page.height / 50
    top = page.boxes[first - 1][3] if first else max(0, top - height)
    return left, top, right or page.width, top + height


def corrected_tokens(tokens: Sequence[Token], text: str, edits: Sequence[Edit]) -> list[Token]:
    """The file's tokens stay where they can. Inserted text is cut by the usual rules, or joins the word it touches."""
    carried: list[Token] = []
    for start, end in tokens:
        moved = (carry_start(edits, start), carry_end(edits, end))
        if edits_touching(edits, start, end):
            carried += [word.span() for word in _WORD.finditer(text, *moved)]
        else:
            carried.append(moved)

    uncovered = [" "] * len(text)
    for edit in edits:
        uncovered[edit.new_start : edit.new_end] = text[edit.new_start : edit.new_end]
    for start, end in carried:
        uncovered[start:end] = " " * (end - start)
    edges = {edge for edit in edits for edge in (edit.new_start, edit.new_end)}

    joined: list[Token] = []
    for start, end in sorted(carried + tokenize("".join(uncovered).replace("\n", " "))):
        if joined and joined[-1][1] == start and start in edges and text[start - 1 : start + 1].isalnum():
            joined[-1] = (joined[-1][0], end)
        else:
            joined.append((start, end))
    return joined
