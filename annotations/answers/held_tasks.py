"""Assigning items to annotators. No model runs here.

A draw's `wanted` always equals its openings plus its tasks that are not released. Surplus tasks, and those on known
answers, do not count.
"""

import time
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from annotations.batches.reserving import all_free_pages_reserved
from annotations.batches.slots import keep_page_for_batch, next_opening, participations_in_order
from annotations.core import fast_queries
from annotations.core.access import membership, refuse_if_set_aside
from annotations.core.locking import locked
from annotations.core.signals import notify, queue_running_low
from annotations.models import (
    WORK,
    BatchState,
    CohortMember,
    Draw,
    DrawState,
    Membership,
    Opening,
    Participant,
    Project,
    Task,
    TaskState,
    is_new_to,
)
from annotations.practice.known_answers import known_answer
from annotations.practice.reviewing import review_attempts
from annotations.queue.draws import QUEUE_LENGTH, draw_without_worker
from annotations.queue.openings import release_tasks
from api_base.refusals import Conflict

PRELOAD = 3


@dataclass
class HeldTasks:
    member: Membership
    tasks: list[Task]  # the page to show, then those to preload
    participations: list[Participant]  # in the order that their batches are served
    newly_assigned: list[Task]  # those of the tasks that they did not hold before


def assign_tasks(project: Project, user: User, preload: int = PRELOAD) -> HeldTasks:
    """The tasks that the user holds, topped up. Asking again gives the same tasks, and renews their leases."""
    with locked(project) as project:
        return top_up_held_tasks(project, membership(project, user), preload)


def top_up_held_tasks(project: Project, member: Membership, preload: int) -> HeldTasks:
    """Assign tasks until the member holds one, plus `preload`. Saves the member. Needs the project's lock."""
    refuse_if_set_aside(member)
    if member.welcome_due:
        raise Conflict("Read the project's instructions and guidelines first.")
    now = timezone.now()
    user = member.user_id
    most = _most_to_hold(member, preload)
    participations = participations_in_order(project, user)
    barred = any(attempt.bars_entry for attempt in review_attempts(participations).values())

    leases = fast_queries.leases(project.pk)
    if lapsed := [task for task, holder, batch, until in leases if holder != user and not batch and until < now]:
        release_tasks(Task.objects.filter(pk__in=lapsed))
    held_before = {task for task, holder, *_ in leases if holder == user}

    count = len(held_before)
    for participant in participations:
        if barred and not participant.batch.is_practice:
            continue
        while count < most and _claim_from_batch(project, participant):
            count += 1
    if most and not (barred or project.batches_only):
        while count < most and _claim_from_queue(project, member):
            count += 1
        if not count and _release_a_preloaded_task(project, member):
            _claim_from_queue(project, member)
    fast_queries.save(member, "queue_position", "labelled", "skipped")
    if not most:
        CohortMember.objects.filter(member=member, completed_at=None).update(completed_at=now)
    if project.undrawn_count and len(fast_queries.queued_draws(project.pk)) <= QUEUE_LENGTH // 2:
        notify(queue_running_low, project)

    tasks = _renew_and_open(project, user, now)
    sent_back = _sent_back(project, user, most=preload + 1)
    newly_assigned = [task for task in tasks if task.pk not in held_before]
    return HeldTasks(member, [*sent_back, *tasks], participations, newly_assigned)


def _most_to_hold(member: Membership, preload: int) -> int:
    """A paid worker is given no more than their quota still needs. So this is 0 once they have earned their code."""
    if member.quota is None:
        return preload + 1
    return min(preload + 1, max(0, member.quota - member.labelled))


def _renew_and_open(project: Project, user_id: int, now: datetime) -> list[Task]:
    """The tasks that they hold, in order. All get a new lease, and the first is marked as on screen."""
    tasks = fast_queries.held_tasks(project.pk, user_id)
    tasks.sort(key=lambda task: (task.state != TaskState.OPEN, task.position))
    lease_until = now + timedelta(minutes=project.lease_minutes)
    fast_queries.update(Task, [task.pk for task in tasks], lease_until=lease_until)
    if tasks and tasks[0].state != TaskState.OPEN:
        tasks[0].state = TaskState.OPEN
        fast_queries.save(tasks[0], "state")
    return tasks


def _sent_back(project: Project, user_id: int, most: int) -> list[Task]:
    """The tasks that an adjudicator has asked them to answer again, the earliest request first."""
    earliest = sorted(fast_queries.sent_back(project.pk, user_id))[:most]
    return [task for _, task_id in earliest for task in fast_queries.task_with_page(task_id)]


def take_opening(task: Task) -> bool:
    """Use up an opening for a task that is not held, such as a late answer's. False if the item has none for it.

    Needs the project's lock. The caller saves the task.
    """
    if task.state == TaskState.RELEASED and task.trial == WORK:
        keep_page_for_batch(task)
    openings = fast_queries.openings_of(task.draw_id, task.trial)
    opening = next((each for each in openings if each.assignee_id == task.annotator_id), None)
    if not opening and task.trial == WORK:
        opening = next((each for each in openings if each.batch_id == task.batch_id), None)
    if opening:
        task.batch_id = opening.batch_id
        fast_queries.delete(opening)
    return opening is not None


def _claim_from_queue(project: Project, member: Membership) -> bool:
    if all_free_pages_reserved(project):
        # Their queue position stays, so that they can still get the reserved pages if a batch is closed.
        opening = fast_queries.next_begun_in_queue.first(project.pk, member.user_id, member.queue_position)
        if opening:
            _assign(opening, member.user_id)
        return opening is not None
    # Starting from their queue position skips all the pages that they have done and that await a second annotator.
    opening = fast_queries.next_in_queue.first(project.pk, member.user_id, member.queue_position)
    if not opening and draw_without_worker(project):
        opening = fast_queries.next_in_queue.first(project.pk, member.user_id, member.queue_position)
    if opening:
        member.queue_position = opening.pk
        _assign(opening, member.user_id)
    return opening is not None


def _claim_from_batch(project: Project, participant: Participant) -> bool:
    if participant.batch.state != BatchState.RUNNING:
        return False
    opening = next_opening(project, participant)
    while opening and _is_unusable_check(project, participant, opening):
        fast_queries.delete(opening)
        opening = next_opening(project, participant)
    if opening:
        _assign(opening, participant.user_id)
    return opening is not None


def _is_unusable_check(project: Project, participant: Participant, opening: Opening) -> bool:
    """Whether the opening is a check whose item has stopped being a known answer since the batch was planned."""
    assert opening.draw_id
    is_check = opening.trial != WORK and not participant.batch.is_practice
    return is_check and not known_answer(project, opening.draw_id)


def _assign(opening: Opening, user_id: int) -> None:
    assert opening.draw_id
    # Someone whose lease ran out may be given the same page again, and then gets the same task.
    claimed = {
        "state": TaskState.PRELOADED,
        "position": time.time_ns(),
        "lease_until": timezone.now(),
        "surplus": False,
        "batch_id": opening.batch_id,
    }
    if task := fast_queries.earlier_task.first(opening.draw_id, user_id, opening.trial):
        fast_queries.update(Task, [task.pk], **claimed)
    else:
        task = Task(
            project_id=opening.project_id, draw_id=opening.draw_id, annotator_id=user_id, trial=opening.trial, **claimed
        )
        fast_queries.insert(task)
    fast_queries.update(Draw, [opening.draw_id], state=DrawState.SERVED)
    fast_queries.delete(opening)


def _release_a_preloaded_task(project: Project, member: Membership) -> bool:
    """For a member with nothing left to do: free the task that a colleague has preloaded last."""
    preloaded = project.tasks.filter(is_new_to(member.user_id), state=TaskState.PRELOADED, batch=None)
    if task := preloaded.order_by("position").last():
        release_tasks(Task.objects.filter(pk=task.pk))
    return task is not None
