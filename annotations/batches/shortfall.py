"""The pages and answers that a batch planned, but cannot get."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotations.batches.reserving import can_be_filled, slot_openings, unfillable_slots
from annotations.models import WORK, Batch, BatchState, Opening, Project, Task, TaskState
from annotations.practice.known_answers import known_answers


@dataclass
class Shortfall:
    pages: int  # of a practice, those that are not usable known answers
    answers: int
    waiting_pages: int  # how many of those it will still choose if the pool grows
    waiting_answers: int


def _planned_tasks() -> QuerySet[Task]:
    return Task.objects.filter(trial=WORK, surplus=False).exclude(state=TaskState.RELEASED)


def _planned_openings() -> QuerySet[Opening]:
    return Opening.objects.filter(trial=WORK)


def _count_in_batch(rows: QuerySet[Task] | QuerySet[Opening]) -> Coalesce:
    counted = rows.filter(batch=OuterRef("pk")).values("batch").annotate(rows=Count("pk")).values("rows")
    return Coalesce(Subquery(counted), 0)


def batches_with_shortfalls(project: Project) -> list[tuple[Batch, Shortfall | None]]:
    """Newest first. A shortfall is the plan less what the batch has, so it is right whatever caused it."""
    batches = project.batches.order_by("-pk").annotate(
        places=_count_in_batch(_planned_tasks()) + _count_in_batch(_planned_openings()),
        has_slots=Exists(Opening.objects.filter(batch=OuterRef("pk"), slot__isnull=False)),
    )
    unfillable = unfillable_slots(project) if any(batch.has_slots for batch in batches) else []
    waiting_pages = Counter(slot.batch for slot in unfillable)
    waiting_answers = Counter[int]()
    if unfillable:
        waiting_answers.update(
            slot_openings(project).exclude(can_be_filled(unfillable)).values_list("batch", flat=True)
        )

    found: list[tuple[Batch, Shortfall | None]] = []
    for batch in batches:
        answers = max(0, batch.answers - batch.places) + waiting_answers[batch.pk]
        if batch.is_practice:
            shortfall = _of_practice(batch)
        elif answers:
            pages = max(0, batch.pages - _page_count(batch)) + waiting_pages[batch.pk]
            shortfall = Shortfall(pages, answers, waiting_pages[batch.pk], waiting_answers[batch.pk])
        else:
            shortfall = None
        found.append((batch, shortfall))
    return found


def _page_count(batch: Batch) -> int:
    """The batch's pages, including those that it has yet to choose."""
    pages = set(_planned_openings().filter(batch=batch).values_list("draw", "slot"))
    pages.update((draw, None) for draw in _planned_tasks().filter(batch=batch).values_list("draw", flat=True))
    return len(pages)


def _of_practice(batch: Batch) -> Shortfall | None:
    if batch.state == BatchState.CLOSED:
        return None
    unusable = batch.pages - len(known_answers(batch.project, batch.practice_pages.all()))
    return Shortfall(pages=unusable, answers=0, waiting_pages=0, waiting_answers=0) if unusable else None
