"""Moving a batch's unfinished work from some people to others."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Count, F

from annotations.batches.planning import labellers, who_has_had
from annotations.batches.spreading import Need, spread
from annotations.core.locking import locked
from annotations.models import HELD, WORK, Batch, BatchState, Opening, TaskState
from annotations.practice.actions import add_participant
from annotations.queue.openings import release_tasks
from api_base.refusals import Refusal


@dataclass
class Reassigned:
    moved: int
    kept: int  # not moved, because everyone who could take them has had them
    checks_dropped: int = 0  # known answers, which were chosen for the first assignee


def reassign(batch: Batch, away_from: list[int], to: list[int]) -> Reassigned:
    """Move the unfinished work of some members to others, so that those have as even amounts left as possible."""
    with locked(batch.project) as project:
        batch.refresh_from_db()
        takers = labellers(project, to)
        if batch.is_practice or batch.state == BatchState.CLOSED or not takers:
            raise Refusal(
                "Work can be reassigned to one or more people, in a batch that is neither practice nor closed."
            )
        givers = list(project.memberships.filter(pk__in=away_from).values_list("user", flat=True))
        # Someone who is also a taker keeps the page on their screen.
        held = batch.tasks.filter(annotator__in=givers, state__in=HELD)
        release_tasks(held.exclude(annotator__in=takers, state=TaskState.OPEN))
        work = batch.openings.filter(trial=WORK)
        moving: dict[tuple[int, int | None], list[Opening]] = defaultdict(list)
        for opening in work.filter(assignee__in=givers).annotate(page=F("draw__item")).order_by("pk"):
            moving[opening.page, opening.slot].append(opening)
        work.filter(assignee__in=givers).update(assignee=None)

        had = who_has_had(project, [page for page, _ in moving if page])
        in_slot = defaultdict(set)
        for slot, person in work.filter(draw=None, assignee__isnull=False).values_list("slot", "assignee"):
            in_slot[slot].add(person)
        needs = []
        for (page, slot), openings in moving.items():
            barred = had[page] if page else in_slot[slot]
            needs.append(Need(len(openings), barred))
        loads = dict(work.filter(assignee__isnull=False).values_list("assignee").annotate(Count("pk")))
        teams = spread(needs, list(takers), loads)
        result = _move_openings(list(moving.values()), teams)
        for person in takers:
            add_participant(batch, person)
        checks = batch.openings.filter(assignee__in=set(givers) - takers.keys()).exclude(trial=WORK)
        result.checks_dropped, _ = checks.delete()
        return result


def _move_openings(openings_by_page: list[list[Opening]], teams: list[list[int]]) -> Reassigned:
    """An opening stays with its assignee if they are in the page's new team, or if nobody is left to take it."""
    result = Reassigned(moved=0, kept=0)
    by_person = defaultdict(list)
    for openings, team in zip(openings_by_page, teams, strict=True):
        assignees = {opening.assignee_id for opening in openings}
        newcomers = [person for person in team if person not in assignees]
        for opening in openings:
            assignee = opening.assignee_id
            if assignee not in team:
                if newcomers:
                    assignee = newcomers.pop()
                    result.moved += 1
                else:
                    result.kept += 1
            by_person[assignee].append(opening.pk)
    for person, ids in by_person.items():
        Opening.objects.filter(pk__in=ids).update(assignee=person)
    return result
