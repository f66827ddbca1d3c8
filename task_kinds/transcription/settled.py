"""The pages whose transcription is settled, and a transcription placed in its page's word boxes."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q
from more_itertools import chunked

from annotations.adjudication.cases import cases
from annotations.core.snapshot import Snapshot
from corpus.models import Page
from corpus.text_versions.edits import line_edits
from corpus.text_versions.following import corrected_layout
from formats.page import PageText

_PAGES_AT_ONCE = 200


class Settled(NamedTuple):
    draw_id: int
    page: Page
    lines: list[str]


def settled_pages(snapshot: Snapshot, page_ids: list[int] | None = None) -> Iterator[Settled]:
    """In reading order. A page that still waits for an annotator is not settled."""
    answered = Exists(snapshot.answers().filter(task__draw=OuterRef("pk")))
    draws = snapshot.project.draws.filter(answered | Q(gold__isnull=False))
    if page_ids is not None:
        draws = draws.filter(page__in=page_ids)
    for some in chunked(draws.order_by("book", "page__index").values_list("pk", "page"), _PAGES_AT_ONCE):
        page_of = dict(some)
        pages = Page.objects.select_related("book__collection").in_bulk(page_of.values())
        snapshot.text_versions.rewind(pages.values())
        for case in cases(snapshot, page_of):
            page = pages[page_of[case.draw_id]]
            answer = case.settled_answer
            if answer and case.finished and fits(page, answer.value):
                yield Settled(case.draw_id, page, answer.value)


def fits(page: Page, lines: list[str]) -> bool:
    """False only if new OCR arrived between reading the page and reading the answer."""
    return len(lines) == page.text.count("\n") + 1


def laid_out(page: Page, lines: list[str]) -> PageText:
    """The transcription, with each word in the box of the OCR's word that it stands for."""
    text = "\n".join(lines)
    return corrected_layout(page.with_layout(), text, line_edits(page.text, text))
