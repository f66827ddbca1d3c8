"""The known answers that may teach and grade people today."""

from django.db.models import Exists, OuterRef, QuerySet

from annotations.adjudication.cases import CaseStatus, cases
from annotations.core.contents import Content
from annotations.core.snapshot import Snapshot
from annotations.models import Draw, Project


def known_answers(project: Project, among: QuerySet[Draw]) -> dict[int, Content]:
    """By draw, in the project's random order: gold that is marked as known, not stale, and has no archived label."""
    in_pool = Exists(project.pool.filter(item=OuterRef("item")))  # its collection may have been taken back
    marked = list(among.filter(in_pool, gold__known=True).order_by("rank").values_list("pk", flat=True))
    if not marked:
        return {}
    snapshot = Snapshot.of(project)
    archived = {label.name for label in snapshot.labels.values() if label.archived}
    return {
        case.draw_id: case.gold_content
        for case in cases(snapshot, marked)
        if case.status == CaseStatus.DECIDED
        and case.gold_content
        and archived.isdisjoint(case.gold_content.label_names)
    }


def known_answer(project: Project, draw_id: int) -> Content | None:
    return known_answers(project, project.draws.filter(pk=draw_id)).get(draw_id)


def known_pages(project: Project) -> list[int]:
    """The items that have usable known answers, in the project's random order."""
    marked = project.draws.filter(gold__known=True)
    draws = known_answers(project, marked)
    pages = dict(marked.values_list("pk", "item"))
    return [pages[draw] for draw in draws if draw in pages]
