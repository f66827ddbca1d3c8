"""A page of text with the box of each word, held as arrays."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import regex
from numpy.typing import NDArray

from formats.notes import PageNotes

Box = Sequence[float]  # left, top, right, bottom, from the top left corner
Word = tuple[str, Box]

NOWHERE: Box = (0, 0, 0, 0)
SOFT_HYPHENS = ("\xac", "\xad")  # how ABBYY and ALTO write a line-end hyphen
UNKNOWN_CONFIDENCE = -1
TYPED_CONFIDENCE = 101  # of a word that a person typed, which outranks any OCR
_LAYOUT_VERSION = 1
_LAYOUT_VERSION_WITH_CONFIDENCES = 2  # the same, followed by a confidence for each word
_UNPRINTABLE = regex.compile(r"[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff\ufffe\uffff]")
BROKEN_WORD = regex.compile(r"(?<=\p{L})[-\u2010\u2e17]\n[ \t]*(?=\p{Ll})|(?<=\p{Lu})-\n[ \t]*(?=\p{Lu}{2})")


class ScoredBox(list[float]):
    """A word's box, with how sure the OCR was of what it read there."""

    __slots__ = ("confidence",)
    confidence: int


def scored(box: Box, stated: str | float | None, scale: float = 100) -> Box:
    """The box with the confidence that a file states, from 0 to `scale`. Any other value is taken for none."""
    if stated is None:
        return box
    try:
        share = float(stated) / scale
    except ValueError:
        return box
    if not 0 <= share <= 1:
        return box
    scored_box = ScoredBox(box)
    scored_box.confidence = round(100 * share)
    return scored_box


@dataclass(frozen=True)
class BoxUnits:
    """How a file that states no page size measures its boxes."""

    units_per_inch: float | None = None  # None for pixels
    from_bottom: bool = False


@dataclass(frozen=True, eq=False)
class PageText:
    text: str
    width: int
    height: int
    offsets: NDArray[np.int32]  # a row per word: start and end in `text`, in code points
    boxes: NDArray[np.float64]  # a row per word
    line_starts: NDArray[np.int32]  # the first word of each line, then the number of words
    leaf: int | None = None
    image_name: str = ""
    printed_number: str = ""
    text_offset: int | None = None  # for plain text, whose boxes are made up: where the page starts in its file
    unsized: BoxUnits | None = None  # set if the file states no size, so that width and height are guesses
    notes: PageNotes = field(default_factory=PageNotes)
    confidences: NDArray[np.int32] | None = None  # one per word, from 0 to 100. None if the OCR states none

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.offsets.tolist()]

    def scaled_to(self, width: int, height: int) -> "PageText":
        """The same page in the pixels of its scan, whatever unit the OCR used."""
        factors = np.array([width / self.width, height / self.height] * 2)
        return replace(self, width=width, height=height, boxes=self.boxes * factors)

    def boxes_of(self, start: int, end: int) -> tuple[tuple[int, ...], ...]:
        """The box of a span on each line that it touches."""
        words = np.flatnonzero((self.offsets[:, 0] < end) & (self.offsets[:, 1] > start))
        lines = np.searchsorted(self.line_starts, words, side="right")
        return tuple(tuple(map(round, enclosing(self.boxes[words[lines == n]].tolist()))) for n in np.unique(lines))

    def pack_layout(self) -> bytes:
        """The offsets, boxes, lines and confidences as bytes to store. Empty for a text that has not been laid out."""
        if not len(self.line_starts):
            return b""
        version = _LAYOUT_VERSION if self.confidences is None else _LAYOUT_VERSION_WITH_CONFIDENCES
        header = np.array([version, len(self.offsets)])
        parts = [header, self.offsets.T.ravel(), self.boxes.T.round().ravel(), self.line_starts]
        if self.confidences is not None:
            parts.append(self.confidences)
        return zlib.compress(np.concatenate(parts).astype("<i4").tobytes(), 1)

    @classmethod
    def unpack(cls, text: str, width: int, height: int, layout: bytes) -> "PageText":
        values = np.frombuffer(zlib.decompress(layout), dtype="<i4")
        version, count = values[:2].tolist()
        if version > _LAYOUT_VERSION_WITH_CONFIDENCES:
            raise ValueError(f"the page has layout format {version}, which needs a newer Scansion")
        offsets, boxes, line_starts = np.split(values[2:], [2 * count, 6 * count])
        confidences = None
        if version == _LAYOUT_VERSION_WITH_CONFIDENCES:
            line_starts, confidences = np.split(line_starts, [len(line_starts) - count])
        return cls(
            text,
            width,
            height,
            offsets=offsets.reshape(2, -1).T,
            boxes=boxes.reshape(4, -1).T.astype(np.float64),
            line_starts=line_starts,
            confidences=confidences,
        )


def build_page(
    lines: Iterable[Iterable[Word]],
    width: float,
    height: float,
    leaf: int | None = None,
    image_name: str = "",
    notes: PageNotes | None = None,
) -> PageText:
    """Join words into text. Empty lines stay, so that line numbers are those of the file."""
    line_texts: list[str] = []
    offsets: list[tuple[int, int]] = []
    boxes: list[Box] = []
    line_starts = [0]
    position = 0
    for line in lines:
        words: list[str] = []
        for content, box in line:
            for word, word_box in _split_words(content, box):
                words.append(word)
                boxes.append(word_box)
                offsets.append((position, position + len(word)))
                position += len(word) + 1
        if not words:
            position += 1
        elif words[-1].endswith(SOFT_HYPHENS):
            words[-1] = words[-1][:-1] + "-"
        line_texts.append(" ".join(words))
        line_starts.append(len(offsets))

    corners = np.array(boxes, dtype=np.float64).reshape(-1, 2, 2).clip(0, 1e9)
    box_array = np.sort(corners, axis=1).reshape(-1, 4)
    unsized = width < 1 or height < 1
    if unsized:  # leave equal margins around the words
        width, height = box_array[:, 2:].max(0) + box_array[:, :2].min(0) if boxes else (1000, 1500)
    return PageText(
        text="\n".join(line_texts),
        width=max(1, round(width)),
        height=max(1, round(height)),
        offsets=np.array(offsets, dtype=np.int32).reshape(-1, 2),
        boxes=box_array,
        line_starts=np.array(line_starts, dtype=np.int32),
        leaf=leaf,
        image_name=image_name,
        unsized=BoxUnits() if unsized else None,
        notes=PageNotes() if notes is None else notes,
        confidences=_confidences(boxes),
    )


def _confidences(boxes: list[Box]) -> NDArray[np.int32] | None:
    if ScoredBox not in map(type, boxes):
        return None
    return np.array([box.confidence if type(box) is ScoredBox else UNKNOWN_CONFIDENCE for box in boxes], np.int32)


def printable_words(content: str) -> list[str]:
    return (content if content.isprintable() else _UNPRINTABLE.sub("", content)).split()


def _split_words(content: str, box: Box) -> list[Word]:
    """Share one box among the words in it, by their length: some OCR boxes only whole lines."""
    words = printable_words(content)
    if len(words) < 2:
        return [(word, box) for word in words]
    left, top, right, bottom = box
    step = (right - left) / len(" ".join(words))
    placed: list[Word] = []
    for word in words:
        placed.append((word, (left, top, left + step * len(word), bottom)))
        left += step * (len(word) + 1)
    return placed


def rows_in_box(text: str, box: Box) -> list[list[Word]]:
    """Lines for a block of text that has only one box."""
    rows = [row for row in text.splitlines() if row.strip()]
    left, top, right, bottom = box
    step = (bottom - top) / max(1, len(rows))
    return [[(row, (left, top + step * n, right, top + step * (n + 1)))] for n, row in enumerate(rows)]


def enclosing(boxes: Sequence[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def box_of_points(values: Sequence[float]) -> Box | None:
    """The box round a polygon that is given as x, y, x, y and so on."""
    xs = values[::2]
    ys = values[1::2]
    return (min(xs), min(ys), max(xs), max(ys)) if ys else None


def gap_between(before: Box | None, after: Box | None, line: Box) -> Box:
    """A box for words that have none, from those of their neighbours in the line."""
    _, top, _, bottom = before or after or line
    left = before[2] if before else line[0]
    right = after[0] if after else line[2]
    if not any(line) and not (before and after):
        left = right = left if before else right
    return left, top, max(left, right), bottom


def dehyphenate(text: str) -> str:
    """Rejoin the words that a line end broke."""
    return BROKEN_WORD.sub("", text) if "\n" in text else text
