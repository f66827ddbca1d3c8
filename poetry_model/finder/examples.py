"""Pages to learn from."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from formats.errors import FormatError
from formats.line_labels import LineLabels
from formats.lines import PageLines
from formats.messages import counted
from poetry_model.finder.features import Lines, describe_lines, running_heads
from poetry_model.finder.network import OPENING, TITLE, VERSE

Books = Mapping[str, Mapping[int, PageLines]]  # by identifier, and then by leaf
UNKNOWN = np.nan
PLAIN = (0, 0, UNKNOWN)  # the answers for a line that is no part of a poem


@dataclass(frozen=True, eq=False)
class Example:
    """A page without its empty lines. Its boxes are in widths of a character."""

    texts: list[str]
    boxes: np.ndarray
    answers: np.ndarray  # a row for each line, and a column for each of the network's questions
    heads: np.ndarray
    book: str = ""
    leaf: int = 0

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, rows: slice) -> "Example":
        parts = {name: getattr(self, name)[rows] for name in ("texts", "boxes", "answers", "heads")}
        return replace(self, **parts)

    def __add__(self, other: "Example") -> "Example":
        parts: dict[str, Any] = {name: np.concatenate([getattr(self, name), getattr(other, name)]) for name in _ARRAYS}
        return replace(self, texts=self.texts + other.texts, **parts)

    def moved(self, right: float = 0, down: float = 0, scale: float = 1) -> "Example":
        return replace(self, boxes=self.boxes * scale + (right, down, right, down))

    @property
    def verse(self) -> np.ndarray:
        return np.asarray(self.answers[:, VERSE] == 1)

    @property
    def is_labelled(self) -> bool:
        return not np.isnan(self.answers[:, VERSE]).all()


_ARRAYS = ("boxes", "answers", "heads")


def described(examples: Sequence[Example]) -> Lines:
    pages = [PageLines(each.texts, each.boxes) for each in examples]
    return describe_lines(pages, np.concatenate([each.heads for each in examples]))


def examples_of(books: Books) -> dict[tuple[str, int], Example]:
    """Every page, with no answers yet."""
    examples = {}
    for book, pages in books.items():
        texts = [list(filter(None, page.texts)) for page in pages.values()]
        sizes = list(map(len, texts))
        heads = running_heads([text for page in texts for text in page], np.repeat(np.arange(len(sizes)), sizes))
        for (leaf, page), own, flags in zip(pages.items(), texts, np.split(heads, np.cumsum(sizes)), strict=False):
            boxes = page.boxes[[bool(text) for text in page.texts]]
            unit = (boxes[:, 2] - boxes[:, 0]).sum() / max(1, sum(map(len, own)))
            examples[book, leaf] = Example(own, boxes / (unit or 1), np.full((len(own), 3), UNKNOWN), flags, book, leaf)
    return examples


def absent(book: str, leaf: int, books: Container[str]) -> FormatError:
    lack = "which has no such leaf" if book in books else "which is not among the books"
    return FormatError(f"it names leaf {leaf} of {book}, {lack}")


def labelled(examples: Mapping[tuple[str, int], Example], books: Books, labels: LineLabels) -> list[Example]:
    """The pages that the labels name. Their lines with no role are not verse."""
    used = Counter((book, role) for (book, _), roles in labels.items() for role in roles.values())
    found = []
    for (book, leaf), roles in labels.items():
        if (book, leaf) not in examples:
            raise absent(book, leaf, books)
        texts = books[book][leaf].texts
        if max(roles) >= max(1, len(texts)):
            lines = counted(len(texts), "line")
            raise FormatError(f"it names line {max(roles)} of {book}, leaf {leaf}, which has {lines}")
        answers = np.array([_answers(roles.get(line, "other")) for line, text in enumerate(texts) if text])
        answers = answers.reshape(-1, 3)
        # Some books were labelled with no regard to where poems begin, or to their titles.
        if not used[book, "verse-first"]:
            answers[:, OPENING] = UNKNOWN
        if 4 * used[book, "title"] <= used[book, "verse-first"] and answers[:, VERSE].any():
            answers[answers[:, VERSE] == 0, TITLE] = UNKNOWN
        found.append(replace(examples[book, leaf], answers=answers))
    return found


def _answers(role: str) -> tuple[float, float, float]:
    is_verse = role.startswith("verse")
    return is_verse, role == "title", role == "verse-first" if is_verse else UNKNOWN
