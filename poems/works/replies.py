"""How works, their printings and people's decisions are shown."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from django.contrib.auth.models import User

from corpus.replies import BookInfo, book_info
from poems.access import visible_poems
from poems.models import Poem, PoemPart
from poems.poem_pages import PoemPages, pages_of_poems
from poems.works.deciding import SeenDecision, may_correct, visible_decisions
from poems.works.listing import WorkInPrint, ranked_works, works_in
from poems.works.models import DecidedPrinting, DecisionKind, WorkDecision

_RELATED_LISTED = 10


@dataclass
class WorkSummary:
    id: int
    title: str
    first_line: str
    author: str
    books: int
    whole_books: int  # the books that have more than an excerpt
    years: list[int]  # of each book that has one
    checked: bool  # a person has checked its best printing


@dataclass
class PrintingInfo:
    poem: int
    book: BookInfo
    collection_name: str
    number: int
    title: str
    first_line: str
    lines: int
    leaves: list[int]
    extent: Literal["whole", "excerpt", "run_together"]
    checked: bool
    printed_numbers: list[str]  # one for each of its leaves; empty where none is known


@dataclass
class DecisionSide:
    name: str  # the title or first line of its best printing
    book: BookInfo  # of that printing
    work: int | None  # that it is in now


@dataclass
class WorkDecisionInfo:
    id: int
    action: DecisionKind
    moved: DecisionSide
    stayed: DecisionSide
    made_by: str
    made_at: datetime
    undone_by: str | None
    undone_at: datetime | None


@dataclass
class WorkInfo:
    summary: WorkSummary
    best: int  # the id of the poem that stands for it
    text: str  # of that poem
    printings: list[PrintingInfo]
    related: list[WorkSummary]  # other works in its printings' clusters of reprints
    decisions: list[WorkDecisionInfo]
    may_correct: bool


def _first_line(poem: Poem) -> str:
    return poem.text.strip().partition("\n")[0]


def work_summary(work: WorkInPrint) -> WorkSummary:
    return WorkSummary(
        id=work.id,
        title=work.title,
        first_line=_first_line(work.best),
        author=work.attributed.author,
        books=work.books,
        whole_books=work.whole_books,
        years=work.years,
        checked=bool(work.best.checked_at),
    )


def work_info(work: WorkInPrint, viewer: User) -> WorkInfo:
    visible = visible_poems(viewer)
    pages = pages_of_poems(PoemPart.objects.filter(poem__work=work.id))
    clusters = {poem.reprint for poem in work.printings if poem.reprint}
    related = ranked_works(visible.filter(reprint__in=clusters).exclude(work=work.id))[:_RELATED_LISTED]
    decisions = visible_decisions(viewer, WorkDecision.objects.filter(printings__poem__work=work.id))
    return WorkInfo(
        summary=work_summary(work),
        best=work.best.pk,
        text=work.best.text,
        printings=[_printing_info(poem, pages[poem.pk]) for poem in work.by_date],
        related=[work_summary(each) for each in works_in(visible, related)],
        decisions=[_decision_info(each) for each in decisions],
        may_correct=may_correct(viewer, work.printings),
    )


def _extent(poem: Poem) -> Literal["whole", "excerpt", "run_together"]:
    if poem.run_together and not poem.checked_at:
        return "run_together"
    return "excerpt" if poem.excerpt else "whole"


def _printing_info(poem: Poem, pages: PoemPages) -> PrintingInfo:
    return PrintingInfo(
        poem=poem.pk,
        book=book_info(poem.book),
        collection_name=poem.book.collection.name,
        number=poem.number,
        title=poem.title,
        first_line=_first_line(poem),
        lines=sum(1 for line in poem.text.split("\n") if line.strip()),
        leaves=pages.leaves,
        printed_numbers=pages.printed_numbers,
        extent=_extent(poem),
        checked=bool(poem.checked_at),
    )


def _decision_info(seen: SeenDecision) -> WorkDecisionInfo:
    decision = seen.decision
    return WorkDecisionInfo(
        id=decision.pk,
        action=DecisionKind(decision.kind),
        moved=_side(seen.moved),
        stayed=_side(seen.stayed),
        made_by=decision.made_by.username,
        made_at=decision.made_at,
        undone_by=decision.undone_by.username if decision.undone_by else None,
        undone_at=decision.undone_at,
    )


def _side(printings: list[DecidedPrinting]) -> DecisionSide:
    best = printings[0]
    work = best.poem.work_id if best.poem else None
    return DecisionSide(name=str(best), book=book_info(best.book), work=work)
