"""Whether each labelled page is positive: a quick view of `Case.settled_answer`."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Count, Max, Min, Q, QuerySet

from annotations.adjudication.cases import cases, ever_sent_back, reviewed_draws
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import kind_of
from annotations.models import LABELLED_WORK, Draw, Project, Task


@dataclass(frozen=True)
class PageOutcome:
    page_id: int
    book_id: int
    strategy: str
    positive: bool | None  # None if the page has no settled answer


def page_outcomes(
    project: Project, only_page: int | None = None, positives: Collection[int] | None = None
) -> list[PageOutcome]:
    """One for each page with an answer or gold, in the order drawn. `positives` replaces the positive labels' ids.

    Loading a case is slow, so it is skipped where labels alone tell the outcome: for a page that was never reviewed
    and has nothing else to compare, and for gold that was decided on the very revisions that its page still has.
    """
    if positives is None:
        positives = set(project.labels.filter(positive=True).values_list("pk", flat=True))
    votes = project.tasks.filter(LABELLED_WORK, Q(draw__page=only_page) if only_page else Q())
    reviewed = reviewed_draws(project).filter(Q(page=only_page) if only_page else Q())
    rows = reviewed.values_list("pk", "page", "book", "strategy")
    set_aside = {draw: (page, book, strategy) for draw, page, book, strategy in rows}
    outcomes: dict[int, bool | None] = {}
    if set_aside:
        untouched = _untouched_gold(reviewed, votes)
        outcomes = {draw: untouched[draw] in positives for draw in untouched.keys() & set_aside.keys()}

    verdicts = {}
    by_draw = votes.values_list("draw", "draw__page", "draw__book", "draw__strategy")
    tallies = by_draw.annotate(answers=Count("pk"), lowest=Min("latest__label"), highest=Max("latest__label"))
    rules = kind_of(project).answers
    is_only_a_label = not (rules.takes_spans or rules.takes_value)
    for draw, page, book, strategy, answers, lowest, highest in tallies:
        if draw in set_aside or (answers > 1 and not is_only_a_label):
            set_aside[draw] = (page, book, strategy)
        else:
            verdicts[draw] = PageOutcome(page, book, strategy, lowest in positives if lowest == highest else None)

    if unknown := sorted(set_aside.keys() - outcomes.keys()):
        outcomes |= _outcomes_of_cases(Snapshot.of(project), unknown, positives)
    for draw, positive in outcomes.items():
        page, book, strategy = set_aside[draw]
        verdicts[draw] = PageOutcome(page, book, strategy, positive)
    return [verdicts[draw] for draw in sorted(verdicts)]


def _untouched_gold(reviewed: QuerySet[Draw], votes: QuerySet[Task]) -> dict[int, int | None]:
    """By draw: the label of each gold whose page has had no new revision since, and was never sent back."""
    revisions = defaultdict(set)
    for draw, annotation in votes.filter(draw__gold__isnull=False).values_list("draw", "latest"):
        revisions[draw].add(annotation)
    golds = reviewed.filter(~ever_sent_back(), gold__isnull=False).values_list("pk", "gold__basis", "gold__label")
    return {draw: label for draw, basis, label in golds if set(basis) == revisions[draw]}


def _outcomes_of_cases(snapshot: Snapshot, draw_ids: list[int], positives: Collection[int]) -> dict[int, bool | None]:
    positive = {label.name for label in snapshot.labels.values() if label.pk in positives and not label.merged_into_id}
    return {
        case.draw_id: case.settled_answer.label in positive if case.settled_answer else None
        for case in cases(snapshot, draw_ids)
    }
