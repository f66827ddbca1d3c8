"""Offering pages that have only been skipped to one more person."""

from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, QuerySet

from annotations.batches.offering import offer_in_a_batch, possible_takers
from annotations.batches.planning import MAX_PAGES
from annotations.core.locking import locked
from annotations.models import HELD, WORK, Draw, Opening, Project, Task, TaskState


@dataclass
class Offered:
    pages: int
    seen_by_all: int  # skipped pages that everyone has seen; the open queue keeps them for a newcomer
    batch: str | None  # the name of the batch made for them, where people get no pages from the open queue
    people: list[str]  # of that batch


def offer_skipped_pages(project: Project) -> Offered:
    with locked(project) as project:
        draws = dict(_only_skipped(project).order_by("rank").values_list("item", "pk")[:MAX_PAGES])
        seen_by_all = len(draws) - len(possible_takers(project, draws))
        if not project.batches_only:
            Draw.objects.filter(pk__in=draws.values()).update(wanted=F("wanted") + 1)
            Opening.objects.bulk_create(Opening(project=project, draw_id=draw) for draw in draws.values())
            return Offered(len(draws), seen_by_all, batch=None, people=[])
        batch = offer_in_a_batch(project, draws)
        if not batch:
            return Offered(0, seen_by_all, batch=None, people=[])
        people = batch.participants.order_by("user__username").values_list("user__username", flat=True)
        return Offered(batch.pages, seen_by_all, batch.name, list(people))


def _only_skipped(project: Project) -> QuerySet[Draw]:
    """The draws that have been skipped and never labelled, and that nobody holds or is waiting to get."""
    tasks = Task.objects.filter(draw=OuterRef("pk"), trial=WORK)
    openings = Opening.objects.filter(draw=OuterRef("pk"), trial=WORK)
    if project.batches_only:
        openings = openings.exclude(batch=None)
    return project.draws.filter(
        Exists(project.pool.filter(item=OuterRef("item"))),
        Exists(tasks.filter(state=TaskState.SKIPPED)),
        ~Exists(tasks.filter(state__in=[TaskState.LABELLED, *HELD])),
        ~Exists(openings),
    )
