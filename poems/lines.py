"""The lines of stored pages, with their boxes."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from corpus.models import Page
from formats.lines import PageLines, lines_of
from poetry_model.finder.features import PAGES_BETWEEN_HEADS

_UNREAD = PageLines([], np.zeros((0, 4)))


def book_lines(book_id: int, only_near: Collection[int] | None = None) -> dict[int, PageLines]:
    """The lines of each page, by the page's id, in the book's order.

    With `only_near`, only those pages are read, with the neighbours that their features depend on. The rest are empty.
    """
    pages = Page.objects.filter(book=book_id).order_by("index")
    ids = list(pages.values_list("pk", flat=True))
    if only_near is not None:
        wanted = np.flatnonzero(np.isin(ids, list(only_near)))
        offsets = np.arange(-PAGES_BETWEEN_HEADS, PAGES_BETWEEN_HEADS + 1)
        pages = pages.filter(index__in=np.unique(wanted[:, None] + offsets).tolist())
    return dict.fromkeys(ids, _UNREAD) | {page.pk: page_lines(page) for page in pages}


def page_lines(page: Page) -> PageLines:
    return replace(lines_of(page.with_layout()), is_plain_text=page.text_offset is not None)


def boxes_on(page: Page, *line_lists: list[int]) -> list[list[list[int]]]:
    """For each list of line numbers, the left, top, right and bottom of each line."""
    boxes = lines_of(page.with_layout()).boxes.round().astype(int)
    return [boxes[lines].tolist() for lines in line_lists]
