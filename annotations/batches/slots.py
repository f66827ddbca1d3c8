"""Giving pages to the slots of batches from the mix. All of these need the project's lock."""

from datetime import date

from annotations.batches.reserving import all_free_pages_reserved, can_be_filled, slot_openings, unfillable_slots
from annotations.core import fast_queries
from annotations.models import Draw, DrawState, Opening, Participant, Project, Task
from annotations.queue.draws import draw_without_worker, unclaimed_draws


def next_opening(project: Project, participant: Participant) -> Opening | None:
    """The next of a person's openings in a batch, with its page.

    A slot gets its page only now, so that the latest model chooses it. One for which no page is left is skipped
    but kept, so that the batch goes on if the pool grows.
    """
    opening = fast_queries.next_assigned.first(participant.batch_id, participant.user_id)
    if not opening or opening.draw_id:
        return opening
    theirs = participant.batch.openings.filter(can_be_filled(unfillable_slots(project)), assignee=participant.user_id)
    opening = theirs.order_by("pk").first()
    if not opening or opening.draw_id:
        return opening
    draw = unclaimed_draws(project).order_by("pk").first() or draw_without_worker(project)
    if not draw:
        return None
    _fill_slot(opening, draw)
    opening.draw = draw
    return opening


def keep_page_for_batch(late: Task) -> None:
    """A late answer must not use up a reserved page, so the page first fills a slot: its author's, if they have one."""
    project = late.project
    if not all_free_pages_reserved(project):
        return
    draw = unclaimed_draws(project).filter(pk=late.draw_id).first()
    if not draw:
        return
    fillable = slot_openings(project).filter(can_be_filled(unfillable_slots(project)))
    opening = fillable.filter(assignee=late.annotator_id).first() or fillable.first()
    if opening:
        _fill_slot(opening, draw)


def _fill_slot(opening: Opening, draw: Draw) -> None:
    draw.openings.all().delete()  # the batch's plan replaces what the open queue wanted
    wanted = Opening.objects.filter(batch=opening.batch_id, slot=opening.slot).update(draw=draw, slot=None)
    Draw.objects.filter(pk=draw.pk).update(wanted=wanted, in_batch=True, state=DrawState.SERVED)


def participations_in_order(project: Project, user_id: int) -> list[Participant]:
    """The user's part in each open batch. Practice comes first, then the batch that is due soonest."""

    def order(participant: Participant) -> tuple[bool, date, int]:
        batch = participant.batch
        return not batch.is_practice, batch.due or date.max, batch.pk

    return sorted(fast_queries.open_participations(project.pk, user_id), key=order)
