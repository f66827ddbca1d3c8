"""Whether each labelled page is positive. It gives what `Case.settled_answer` would, but faster."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Count, Max, Min, QuerySet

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
    """Return an outcome for each page with an answer or gold, in the order drawn.

    `positives` are the ids of the labels to count as positive, if not the project's own.

    Loading a case is slow, so it is avoided where the labels alone tell the outcome: for a page that was never reviewed
    and has only labels to compare, and for gold that was decided on the revisions that its page still has.
    """
    if positives is None:
        positives = set(project.labels.filter(positive=True).values_list("pk", flat=True))
    labelled = project.tasks.filter(LABELLED_WORK)
    reviewed = reviewed_draws(project)
    if only_page:
        labelled = labelled.filter(draw__page=only_page)
        reviewed = reviewed.filter(page=only_page)
    rows = reviewed.values_list("pk", "page", "book", "strategy")
    need_cases = {draw: (page, book, strategy) for draw, page, book, strategy in rows}
    is_positive: dict[int, bool | None] = {}  # for the draws that need cases
    if need_cases:
        untouched = _untouched_gold(reviewed, labelled)
        is_positive = {draw: untouched[draw] in positives for draw in untouched.keys() & need_cases.keys()}

    outcomes = {}
    by_draw = labelled.values_list("draw", "draw__page", "draw__book", "draw__strategy")
    tallies = by_draw.annotate(answers=Count("pk"), lowest=Min("latest__label"), highest=Max("latest__label"))
    rules = kind_of(project).answers
    is_only_a_label = not (rules.takes_spans or rules.takes_value)
    for draw, page, book, strategy, answers, lowest, highest in tallies:
        if draw in need_cases or (answers > 1 and not is_only_a_label):
            need_cases[draw] = (page, book, strategy)
        else:
            all_agree = lowest == highest
            outcomes[draw] = PageOutcome(page, book, strategy, lowest in positives if all_agree else None)

    if unknown := sorted(need_cases.keys() - is_positive.keys()):
        is_positive |= _outcomes_of_cases(Snapshot.of(project), unknown, positives)
    for draw, positive in is_positive.items():
        page, book, strategy = need_cases[draw]
        outcomes[draw] = PageOutcome(page, book, strategy, positive)
    return [outcomes[draw] for draw in sorted(outcomes)]


def _untouched_gold(reviewed: QuerySet[Draw], labelled: QuerySet[Task]) -> dict[int, int | None]:
    """Return the gold's label for each draw that has had no new revision since, and was never sent back."""
    revisions = defaultdict(set)
    for draw, annotation in labelled.filter(draw__gold__isnull=False).values_list("draw", "latest"):
        revisions[draw].add(annotation)
    decided = reviewed.filter(~ever_sent_back(), gold__set_aside=False)
    golds = decided.values_list("pk", "gold__basis", "gold__label")
    return {draw: label for draw, basis, label in golds if set(basis) == revisions[draw]}


def _outcomes_of_cases(snapshot: Snapshot, draw_ids: list[int], positives: Collection[int]) -> dict[int, bool | None]:
    positive = {label.name for label in snapshot.labels.values() if label.pk in positives and not label.merged_into_id}
    return {
        case.draw_id: case.settled_answer.label in positive if case.settled_answer else None
        for case in cases(snapshot, draw_ids)
    }
