"""A span project's labelled pages, as a model learns from them."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from django.db.models import Exists, F, OuterRef, QuerySet

from annotations.models import WORK, Draw, Project, Task, TaskState
from annotations.reports.cases import Case, cases
from annotations.reports.contents import Content
from annotations.reports.snapshot import Snapshot
from corpus.models import Page
from formats.annotated.documents import Document, Span
from ner_model.sheets import Sheet

MOST_PAGES = 4000  # more than a training has steps for


def sheet_of(page: Page, spans: Iterable[Span] = ()) -> Sheet:
    return Sheet.of(Document(page.text, list(spans), tokens=page.own_tokens))


def labelled_draws(project: Project) -> QuerySet[Draw]:
    """Gold first, then the latest."""
    answered = Task.objects.filter(draw=OuterRef("pk"), trial=WORK, state=TaskState.LABELLED)
    return project.draws.filter(Exists(answered)).order_by(F("gold").desc(nulls_last=True), "-pk")


def lessons(snapshot: Snapshot, draws: QuerySet[Draw], most: int = MOST_PAGES) -> dict[int, Sheet]:
    """By page. Spans of archived labels are left out."""
    chosen = {draw: (page, book) for draw, page, book in draws.values_list("pk", "page", "book__identifier")[:most]}
    pages = Page.objects.only("text", "tokens").in_bulk([page for page, _ in chosen.values()])
    live: Collection[str] = {label.name for label in snapshot.labels.values() if not label.archived}
    sheets = {}
    for case in cases(snapshot, chosen):
        page, book = chosen[case.draw_id]
        sheet = sheet_of(pages[page], (span for span in _best_answer(case).spans if span.label in live))
        if sheet.words:
            sheets[page] = replace(sheet, book=book)
    return sheets


def _best_answer(case: Case) -> Content:
    """Where people are tied, one person's whole answer teaches better than what they share, which misses spans."""
    return case.gold_content or case.by_majority() or case.versions[0].content
