"""Reserving pages for batches from the mix, which choose their pages as they go.

Such a batch has a *slot* for each page that it has yet to choose, and each slot reserves one free page, though not
any particular one. The open queue and later batches get only the free pages beyond those.
"""

from typing import NamedTuple

from django.db.models import Q, QuerySet

from annotations.core import fast_queries
from annotations.models import Opening, PoolPage, Project
from annotations.queue.draws import unclaimed_draws


class Slot(NamedTuple):
    batch: int
    number: int


def free_pages(project: Project) -> QuerySet[PoolPage]:
    """The pages that nobody holds, has answered or has been assigned."""
    return project.pool.filter(Q(drawn=False) | Q(item__in=unclaimed_draws(project).values("item")))


def _free_count(project: Project) -> int:
    return project.undrawn_count + unclaimed_draws(project).count()


def _reserved_count(project: Project) -> int:
    return sum(slots for _, slots in fast_queries.slots_by_batch(project.pk))


def spare_count(project: Project) -> int:
    """How many free pages are not reserved."""
    return max(0, _free_count(project) - _reserved_count(project))


def all_free_pages_reserved(project: Project) -> bool:
    """It runs for each page of the open queue, so the slower count is made only when the pool is nearly used up."""
    reserved = _reserved_count(project)
    return reserved > 0 and reserved >= project.undrawn_count and reserved >= _free_count(project)


def unfillable_slots(project: Project) -> list[Slot]:
    """The slots for which no page is left, as after an import or a deletion: the last of the newest batches."""
    if _reserved_count(project) <= project.undrawn_count:
        return []
    slots = slot_openings(project).values_list("batch", "slot").distinct()
    return list(map(Slot._make, slots[_free_count(project) :]))


def slot_openings(project: Project) -> QuerySet[Opening]:
    """The openings that have no page yet. Earlier ones get a page first."""
    return Opening.objects.filter(batch__in=project.batches.all(), slot__isnull=False).order_by("batch", "slot")


def can_be_filled(unfillable: list[Slot]) -> Q:
    """A filter for the openings that have a page, or can still get one."""
    if not unfillable:
        return Q()
    first = unfillable[0]
    return Q(slot=None) | Q(batch__lt=first.batch) | Q(batch=first.batch, slot__lt=first.number)


def reserving_batches(project: Project) -> list[str]:
    """The names of the batches that have pages reserved."""
    batches = project.batches.filter(pk__in=slot_openings(project).values("batch"))
    return list(batches.order_by("pk").values_list("name", flat=True))
