"""Whether each labelled page is positive: a quick view of `Case.right_answer`."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Count, Max, Min, Q

from annotations.models import VOTES, Kind, Project
from annotations.reports.cases import cases, reviewed_draws
from annotations.reports.snapshot import Snapshot


@dataclass(frozen=True)
class Verdict:
    page_id: int
    book_id: int
    strategy: str
    positive: bool | None  # None if the page has no settled answer


def page_verdicts(
    project: Project, only_page: int | None = None, positives: Collection[int] | None = None
) -> list[Verdict]:
    """One for each page with an answer or gold, in the order drawn. `positives` are ids of labels to count as
    positive, in place of those that are so now.

    Loading a case is slow, so it is done only for pages whose labels do not tell the outcome: those that were decided
    or sent back, and those on which several people marked spans.
    """
    if positives is None:
        positives = set(project.labels.filter(positive=True).values_list("pk", flat=True))
    votes = project.tasks.filter(VOTES, Q(draw__page=only_page) if only_page else Q())
    reviewed = reviewed_draws(project).filter(Q(page=only_page) if only_page else Q())
    to_load = {draw: place for draw, *place in reviewed.values_list("pk", "page", "book", "strategy")}

    verdicts = {}
    by_draw = votes.values_list("draw", "draw__page", "draw__book", "draw__strategy")
    tallies = by_draw.annotate(answers=Count("pk"), lowest=Min("latest__label"), highest=Max("latest__label"))
    of_spans = project.kind == Kind.SPAN
    for draw, page, book, strategy, answers, lowest, highest in tallies:
        if draw in to_load or (of_spans and answers > 1):
            to_load[draw] = [page, book, strategy]
        else:
            verdicts[draw] = Verdict(page, book, strategy, lowest in positives if lowest == highest else None)
    if to_load:
        for draw, positive in _outcomes_of_cases(Snapshot.of(project), sorted(to_load), positives).items():
            page, book, strategy = to_load[draw]
            verdicts[draw] = Verdict(page, book, strategy, positive)
    return [verdicts[draw] for draw in sorted(verdicts)]


def _outcomes_of_cases(snapshot: Snapshot, draw_ids: list[int], positives: Collection[int]) -> dict[int, bool | None]:
    positive = {label.name for label in snapshot.labels.values() if label.pk in positives and not label.merged_into_id}
    return {
        case.draw_id: case.right_answer.label in positive if case.right_answer else None
        for case in cases(snapshot, draw_ids)
    }
