"""Training examples: pages whose lines have targets."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from formats.errors import FormatError
from formats.line_labels import LineLabels
from formats.lines import PageLines
from formats.messages import counted
from poetry_model.finder.features import Lines, describe_lines, running_heads
from poetry_model.finder.network import OPENING, TITLE, VERSE

Books = Mapping[str, Mapping[int, PageLines]]  # by identifier, and then by leaf
UNKNOWN = np.nan
# A line's targets say whether it is verse, a title, and a poem's opening.
NOT_POETRY = (0, 0, UNKNOWN)
VERSE_LINE = (1, 0, UNKNOWN)


@dataclass(frozen=True, eq=False)
class Example:
    """A page without its empty lines. Its boxes are in widths of a character."""

    texts: list[str]
    boxes: np.ndarray
    targets: np.ndarray  # a row for each line; its columns are VERSE, TITLE and OPENING
    heads: np.ndarray  # whether each line is a running head
    book: str = ""
    leaf: int = 0

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, rows: slice) -> "Example":
        return replace(
            self, texts=self.texts[rows], boxes=self.boxes[rows], targets=self.targets[rows], heads=self.heads[rows]
        )

    def __add__(self, other: "Example") -> "Example":
        return replace(
            self,
            texts=self.texts + other.texts,
            boxes=np.concatenate([self.boxes, other.boxes]),
            targets=np.concatenate([self.targets, other.targets]),
            heads=np.concatenate([self.heads, other.heads]),
        )

    def moved(self, right: float = 0, down: float = 0, scale: float = 1) -> "Example":
        return replace(self, boxes=self.boxes * scale + (right, down, right, down))

    @property
    def verse(self) -> np.ndarray:
        return np.asarray(self.targets[:, VERSE] == 1)

    @property
    def is_labelled(self) -> bool:
        return not np.isnan(self.targets[:, VERSE]).all()


def describe_examples(examples: Sequence[Example]) -> Lines:
    pages = [PageLines(each.texts, each.boxes) for each in examples]
    return describe_lines(pages, np.concatenate([each.heads for each in examples]))


def unlabelled_examples(books: Books) -> dict[tuple[str, int], Example]:
    """An example of every page, by book and leaf, with all its targets unknown."""
    examples = {}
    for book, pages in books.items():
        texts = [list(filter(None, page.texts)) for page in pages.values()]
        sizes = list(map(len, texts))
        heads = running_heads([text for page in texts for text in page], np.repeat(np.arange(len(sizes)), sizes))
        for (leaf, page), its_texts, its_heads in zip(
            pages.items(), texts, np.split(heads, np.cumsum(sizes)), strict=False
        ):
            boxes = page.boxes[[bool(text) for text in page.texts]]
            character_width = (boxes[:, 2] - boxes[:, 0]).sum() / max(1, sum(map(len, its_texts)))
            targets = np.full((len(its_texts), 3), UNKNOWN)
            examples[book, leaf] = Example(
                its_texts, boxes / (character_width or 1), targets, heads=its_heads, book=book, leaf=leaf
            )
    return examples


def missing_page_error(book: str, leaf: int, books: Container[str]) -> FormatError:
    lack = "which has no such leaf" if book in books else "which is not among the books"
    return FormatError(f"it names leaf {leaf} of {book}, {lack}")


def labelled(examples: Mapping[tuple[str, int], Example], books: Books, labels: LineLabels) -> list[Example]:
    """The pages that the labels name, with their targets. On these pages, a line with no role is not verse."""
    used = Counter((book, role) for (book, _), roles in labels.items() for role in roles.values())
    found = []
    for (book, leaf), roles in labels.items():
        if (book, leaf) not in examples:
            raise missing_page_error(book, leaf, books)
        texts = books[book][leaf].texts
        if max(roles) >= max(1, len(texts)):
            lines = counted(len(texts), "line")
            raise FormatError(f"it names line {max(roles)} of {book}, leaf {leaf}, which has {lines}")
        targets = np.array([_targets(roles.get(line, "other")) for line, text in enumerate(texts) if text])
        targets = targets.reshape(-1, 3)
        # Some books were labelled with no regard to where poems begin, or to their titles.
        if not used[book, "verse-first"]:
            targets[:, OPENING] = UNKNOWN
        if 4 * used[book, "title"] <= used[book, "verse-first"] and targets[:, VERSE].any():
            targets[targets[:, VERSE] == 0, TITLE] = UNKNOWN
        found.append(replace(examples[book, leaf], targets=targets))
    return found


def _targets(role: str) -> tuple[float, float, float]:
    if role.startswith("verse"):
        return True, False, role == "verse-first"
    return False, role == "title", UNKNOWN
