"""A page's text, from the annotations that transcribe it."""

from dataclasses import dataclass

import numpy as np

from formats.errors import FormatError
from formats.iiif.reading.targets import box_of
from formats.iiif.reading.text_sources import is_transcription, motivation_of, written_body
from formats.iiif.reading.values import Node, without_markup
from formats.notes import Notes
from formats.ocr.plain_layout import lay_out
from formats.page import NOWHERE, Box, PageText, Word, build_page, printable_words, rows_in_box

MOST_ANNOTATIONS = 30_000
_GRANULARITIES = ("word", "line", "paragraph", "block", "page", "glyph")  # the most useful first
_SHARE_OF_SINGLE_WORDS = 0.9  # from which annotations that state no granularity are taken for words
_WIDEST_GAP = 3  # between the words of a line, in heights of a word


@dataclass(frozen=True)
class _Piece:
    text: str
    box: Box | None
    granularity: str


def page_of_annotations(annotations: list[Node], size: tuple[int, int], notes: Notes) -> PageText | None:
    """The page, in the canvas's size. None if the annotations hold no text."""
    if len(annotations) > MOST_ANNOTATIONS:
        raise FormatError(f"a page has more than {MOST_ANNOTATIONS:,} annotations")
    pieces = [piece for annotation in annotations if (piece := _piece(annotation, size, notes))]
    pieces = _without_repeats(_of_one_granularity(pieces), size)
    if not pieces:
        return None
    if not any(piece.box for piece in pieces):
        return lay_out("\n".join(piece.text for piece in pieces), 0).scaled_to(*size)
    notes.note("Text annotations with no place on the page", sum(not piece.box for piece in pieces))
    if _are_words(pieces):
        return build_page(_lines_of_words(pieces), *size)
    return build_page([row for piece in pieces for row in rows_in_box(piece.text, piece.box or NOWHERE)], *size)


def _piece(annotation: Node, size: tuple[int, int], notes: Notes) -> _Piece | None:
    if not is_transcription(annotation):
        notes.leave_out("Annotations that are not the page's text", name=motivation_of(annotation))
        return None
    body = written_body(annotation)
    if not body:
        notes.leave_out("Annotations whose text is in another file")
        return None
    text = without_markup(body["value"]) if body.get("format") == "text/html" else body["value"]
    lines = (" ".join(printable_words(line)) for line in text.splitlines())
    text = "\n".join(filter(None, lines))
    granularity = str(annotation.get("textGranularity") or "").lower()
    return _Piece(text, box_of(annotation, size), granularity) if text else None


def _of_one_granularity(pieces: list[_Piece]) -> list[_Piece]:
    """A library may give the same text word by word, line by line and whole."""
    stated = {piece.granularity for piece in pieces}
    best = next((each for each in _GRANULARITIES if each in stated), "")
    return [piece for piece in pieces if piece.granularity == best or piece.granularity not in _GRANULARITIES]


def _without_repeats(pieces: list[_Piece], size: tuple[int, int]) -> list[_Piece]:
    """Drop each piece whose text the other pieces within its box give too, for libraries that state no granularity."""
    boxes = np.array([piece.box or (0, 0, *size) for piece in pieces], dtype=float).reshape(-1, 4)
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    letters = ["".join(piece.text.split()) for piece in pieces]
    lengths = np.array([len(each) for each in letters])
    kept = np.ones(len(pieces), dtype=bool)
    for number in np.argsort(lengths, kind="stable").tolist():  # lines go before the page that holds them is tested
        box = boxes[number]
        within = kept & (lengths <= lengths[number]) & (centres >= box[:2]).all(1) & (centres <= box[2:]).all(1)
        within[number] = False
        is_same = "".join(letters[other] for other in np.flatnonzero(within)) == letters[number]
        # With no boxes, two equal lines are a refrain.
        if is_same and (pieces[number].box or within.sum() > 1):
            kept[number] = False
    return [piece for piece, is_kept in zip(pieces, kept, strict=True) if is_kept]


def _are_words(pieces: list[_Piece]) -> bool:
    if any(piece.granularity for piece in pieces):
        return any(piece.granularity == "word" for piece in pieces)
    return sum(len(piece.text.split()) == 1 for piece in pieces) >= _SHARE_OF_SINGLE_WORDS * len(pieces)


def _lines_of_words(pieces: list[_Piece]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for piece in pieces:
        box = piece.box or NOWHERE
        if not lines or not _are_neighbours(lines[-1][-1][1], box):
            lines.append([])
        lines[-1].append((piece.text, box))
    return lines


def _are_neighbours(before: Box, after: Box) -> bool:
    """Whether two words stand side by side, in either direction of writing."""
    heights = before[3] - before[1], after[3] - after[1]
    overlap = min(before[3], after[3]) - max(before[1], after[1])
    gap = max(before[0], after[0]) - min(before[2], after[2])
    return overlap >= min(heights) / 2 and gap <= _WIDEST_GAP * max(heights)
