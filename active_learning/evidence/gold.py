"""The settled answers that sources are scored against."""

from collections.abc import Sequence
from dataclasses import dataclass

from active_learning.suggesting.pages import answered_draws
from active_learning.suggesting.sources.base import Seen
from annotations.adjudication.cases import cases
from annotations.core.contents import Content
from annotations.core.snapshot import Snapshot
from annotations.models import SERVED, Project
from poems.reprinted_pages import sharing_a_poem_with

MOST_GOLD_PAGES = 1000


@dataclass(frozen=True)
class GoldPage:
    page_id: int
    book: str  # its identifier, which its copies share
    strategy: str
    text_version: int
    answer: Content


def gold_pages(snapshot: Snapshot) -> list[GoldPage]:
    """Of a project with very many answers, those that come first in its random order."""
    draws = answered_draws(snapshot.project).order_by("rank")
    rows = draws.values_list("pk", "book__identifier", "strategy")[:MOST_GOLD_PAGES]
    drawn = {draw: (book, strategy) for draw, book, strategy in rows}
    return [
        GoldPage(case.page_id, *drawn[case.draw_id], case.text_version, case.settled_answer)
        for case in cases(snapshot, drawn)
        if case.settled_answer
    ]


def unseen_pages(project: Project, seen: Seen, gold: Sequence[GoldPage]) -> list[int]:
    """Those on which a source may be scored. A poem that it met in one book is no test of it in another."""
    learned = set(seen.pages)
    if seen.books:
        learned.update(project.draws.filter(SERVED, book__identifier__in=seen.books).values_list("page", flat=True))
    if learned:
        learned |= sharing_a_poem_with(project, learned)
    return [each.page_id for each in gold if each.page_id not in learned]
