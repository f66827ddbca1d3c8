"""Handing pages to annotators. No model runs here.

A draw's openings and its unreleased tasks, surplus and trials aside, always add up to the annotators that it wants.
"""

import time
from dataclasses import dataclass
from datetime import date, timedelta

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotations.actions.draws import QUEUE_LENGTH, draw_without_worker, unclaimed_draws
from annotations.actions.locking import locked
from annotations.models import (
    HELD,
    WORK,
    BatchState,
    Draw,
    DrawState,
    Membership,
    Opening,
    Project,
    Role,
    Seat,
    Task,
    TaskState,
)
from annotations.signals import queue_running_low, tell

PRELOAD = 3


@dataclass
class Hand:
    member: Membership
    tasks: list[Task]  # the page to show, then those to preload
    seats: list[Seat]  # in the order that their batches are served


def deal_tasks(project: Project, user: User, preload: int = PRELOAD) -> Hand:
    """The pages that the user holds, topped up. Asking again gives the same pages, and renews their lease."""
    with locked(project) as project:
        return fill_hand(project, membership(project, user), preload)


def membership(project: Project, user: User) -> Membership:
    """A site admin may label in a project that they never joined."""
    return Membership.objects.get_or_create(project=project, user=user, defaults={"role": Role.ADMIN})[0]


def seats_in_order(project: Project, user_id: int) -> list[Seat]:
    """Practice comes first, then the batch that is due soonest."""
    seats = Seat.objects.filter(batch__project=project, user=user_id).exclude(batch__state=BatchState.CLOSED)
    return sorted(
        seats.select_related("batch"),
        key=lambda seat: (not seat.batch.is_practice, seat.batch.due or date.max, seat.batch_id),
    )


def fill_hand(project: Project, member: Membership, preload: int) -> Hand:
    """Saves the member. Needs the project's lock."""
    now = timezone.now()
    release_tasks(lapsed_tasks(project).exclude(annotator=member.user_id))
    mine, seats = (
        project.tasks.filter(state__in=HELD, annotator=member.user_id),
        seats_in_order(project, member.user_id),
    )
    barred = any(seat.bars_entry for seat in seats)
    count = mine.count()
    for seat in seats:
        while count <= preload and (seat.batch.is_practice or not barred) and _claim_assigned(project, seat):
            count += 1
    if not (barred or project.batches_only):
        while count <= preload and _claim_from_queue(project, member):
            count += 1
        if not count and _take_back_a_preloaded_page(project, member):
            _claim_from_queue(project, member)
    member.save()

    mine.update(lease_until=now + timedelta(minutes=project.lease_minutes))
    tasks = sorted(_with_pages(mine), key=lambda task: (task.state != TaskState.OPEN, task.position))
    if tasks and tasks[0].state != TaskState.OPEN:
        tasks[0].state = TaskState.OPEN
        tasks[0].save(update_fields=["state"])
    if project.undrawn_count and project.draws.filter(state=DrawState.QUEUED).count() <= QUEUE_LENGTH // 2:
        tell(queue_running_low, project)
    sent_back = _with_pages(project.tasks.filter(annotator=member.user_id, sent_back__isnull=False))
    return Hand(member, [*sent_back.order_by("sent_back")[: preload + 1], *tasks], seats)


def lapsed_tasks(project: Project) -> QuerySet[Task]:
    return project.tasks.filter(state__in=HELD, lease_until__lt=timezone.now(), batch=None)


def _with_pages(tasks: QuerySet[Task]) -> QuerySet[Task]:
    with_pages = tasks.select_related("draw__page__book", "latest", "batch", "sent_back")
    return with_pages.defer("draw__page__layout", "draw__page__tokens")


def release_tasks(tasks: QuerySet[Task]) -> None:
    """Put their pages back in the queue, or in their batches. Needs the project's lock."""
    if released := list(tasks.order_by("position")):
        Task.objects.filter(pk__in=[task.pk for task in released]).update(state=TaskState.RELEASED)
        Opening.objects.bulk_create(
            Opening(
                project_id=task.project_id,
                draw_id=task.draw_id,
                batch_id=task.batch_id,
                assignee_id=task.annotator_id if task.batch_id else None,
                trial=task.trial,
            )
            for task in released
            if not task.surplus
        )


def take_opening(task: Task) -> bool:
    """For a task that was not claimed. False if there is none for it. Needs the lock; the caller saves the task."""
    openings = Opening.objects.filter(draw=task.draw_id, trial=task.trial)
    opening = openings.filter(assignee=task.annotator_id).last()
    if not opening and task.trial == WORK:
        opening = openings.filter(batch=task.batch_id).last()
    if opening:
        task.batch_id = opening.batch_id
        opening.delete()
    return opening is not None


def _is_new_to(member: Membership) -> Q:
    tasks = Task.objects.filter(draw=OuterRef("draw"), annotator=member.user_id).exclude(state=TaskState.RELEASED)
    return Q(~Exists(tasks), ~Exists(Opening.objects.filter(draw=OuterRef("draw"), assignee=member.user_id)))


def _claim_from_queue(project: Project, member: Membership) -> bool:
    # The position spares a lone annotator a search through every page that waits for a second one.
    openings = project.openings.filter(_is_new_to(member), batch=None, pk__gt=member.queue_position).order_by("pk")
    opening = openings.first()
    if not opening and draw_without_worker(project):
        opening = openings.first()
    if opening:
        member.queue_position = opening.pk
        _hand_over(opening, member.user_id)
    return opening is not None


def _claim_assigned(project: Project, seat: Seat) -> bool:
    if seat.batch.state != BatchState.RUNNING:
        return False
    opening = seat.batch.openings.filter(assignee=seat.user_id).order_by("pk").first()
    if opening and not opening.draw_id:
        _fill_slot(project, opening)
        return _claim_assigned(project, seat)
    if opening:
        _hand_over(opening, seat.user_id)
    return opening is not None


def _fill_slot(project: Project, opening: Opening) -> None:
    """A batch from the mix gets each page only when it is reached, so that the latest model chooses it."""
    draw = unclaimed_draws(project).order_by("pk").first() or draw_without_worker(project)
    if not draw:  # the open queue has used up the pool
        project.openings.filter(batch=opening.batch_id, draw=None).delete()
        return
    draw.openings.all().delete()
    wanted = project.openings.filter(batch=opening.batch_id, slot=opening.slot).update(draw=draw, slot=None)
    Draw.objects.filter(pk=draw.pk).update(wanted=wanted, in_batch=True)


def _hand_over(opening: Opening, user_id: int) -> None:
    # Someone whose lease ran out may be given the same page again, and then gets the same task.
    claimed = {"state": TaskState.PRELOADED, "position": time.time_ns(), "lease_until": timezone.now()}
    claimed |= {"surplus": False, "batch_id": opening.batch_id}
    place = {"project_id": opening.project_id, "draw_id": opening.draw_id, "trial": opening.trial}
    Task.objects.bulk_create(
        [Task(annotator_id=user_id, **place, **claimed)],
        update_conflicts=True,
        unique_fields=["draw", "annotator", "trial"],
        update_fields=list(claimed),
    )
    Draw.objects.filter(pk__in=[opening.draw_id]).update(state=DrawState.SERVED)
    opening.delete()


def _take_back_a_preloaded_page(project: Project, member: Membership) -> bool:
    """The one that its holder would have come to last."""
    preloaded = project.tasks.filter(_is_new_to(member), state=TaskState.PRELOADED, batch=None)
    if task := preloaded.order_by("position").last():
        release_tasks(Task.objects.filter(pk=task.pk))
    return task is not None
