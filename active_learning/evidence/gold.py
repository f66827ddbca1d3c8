"""The settled answers that sources are scored against."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q

from annotations.adjudication.cases import cases
from annotations.core.contents import Content
from annotations.core.snapshot import Snapshot
from annotations.models import LABELLED_WORK, Project, Task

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
    answered = Exists(Task.objects.filter(LABELLED_WORK, draw=OuterRef("pk")))
    draws = snapshot.project.draws.filter(answered | Q(gold__isnull=False)).order_by("rank")
    rows = draws.values_list("pk", "book__identifier", "strategy")[:MOST_GOLD_PAGES]
    drawn = {draw: (book, strategy) for draw, book, strategy in rows}
    return [
        GoldPage(case.page_id, *drawn[case.draw_id], case.text_version, case.settled_answer)
        for case in cases(snapshot, drawn)
        if case.settled_answer
    ]


def gold_page_ids(project: Project) -> list[int]:
    return [page.page_id for page in gold_pages(Snapshot.of(project))]
