"""Which pages have poetry, by a table of labelled lines or of labelled pages."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from formats.annotated.documents import LABELLED
from formats.annotated.files import read_documents
from formats.annotated.reading import Reading
from formats.errors import FormatError
from formats.line_labels import has_line_labels, read_line_labels

POETRY_LABELS = {"POETRY", "LYRICS", "POETIC-PLAY"}


@dataclass(frozen=True)
class PageTruth:
    positive: bool
    random_sample: bool = False
    held_out: bool = False


def read_page_truth(path: Path) -> dict[tuple[str, int], PageTruth]:
    """The labels, by book and leaf. Several answers to a page are decided by majority, and a tie is left out."""
    if has_line_labels(path):
        pages = read_line_labels(path)
        return {page: PageTruth(any(role.startswith("verse") for role in pages[page].values())) for page in pages}
    answers = defaultdict(list)
    for each in read_documents(path, Reading(), "page-labels"):
        if "leaf" not in each.meta:
            raise FormatError("it must name pages by leaf")
        if each.status == LABELLED:
            positive = each.flag("positive") if "positive" in each.meta else each.page_label.upper() in POETRY_LABELS
            truth = PageTruth(positive, each.flag("random_sample"), each.flag("held_out"))
            answers[each.meta["book"], each.meta["leaf"]].append(truth)
    return {page: truth for page, given in answers.items() for truth in given if 2 * given.count(truth) > len(given)}
