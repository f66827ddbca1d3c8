"""The pages that batches from the mix are owed.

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
    """Those that nobody holds, has answered or is to get."""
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
    """Those for which no page is left, as after an import or a deletion. The newest batch's last slots go without."""
    if _reserved_count(project) <= project.undrawn_count:
        return []
    slots = slot_openings(project).values_list("batch", "slot").distinct()
    return list(map(Slot._make, slots[_free_count(project) :]))


def slot_openings(project: Project) -> QuerySet[Opening]:
    """In the order of their claim to a page."""
    return Opening.objects.filter(batch__in=project.batches.all(), slot__isnull=False).order_by("batch", "slot")


def outside(unfillable: list[Slot]) -> Q:
    """The openings that have a page, or can get one."""
    if not unfillable:
        return Q()
    first = unfillable[0]
    return Q(slot=None) | Q(batch__lt=first.batch) | Q(batch=first.batch, slot__lt=first.number)


def reserving_batches(project: Project) -> list[str]:
    """Their names."""
    batches = project.batches.filter(pk__in=slot_openings(project).values("batch"))
    return list(batches.order_by("pk").values_list("name", flat=True))
