"""Handing pages to annotators. No model runs here.

A draw's openings and its unreleased tasks, surplus and trials aside, always add up to the annotators that it wants.
"""

import time
from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from annotations.batches.reserving import all_free_pages_reserved
from annotations.batches.slots import keep_page_for_batch, next_opening, participations_in_order
from annotations.core import fast_queries
from annotations.core.access import membership
from annotations.core.locking import locked
from annotations.core.signals import notify, queue_running_low
from annotations.models import (
    WORK,
    BatchState,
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

PRELOAD = 3


@dataclass
class HeldTasks:
    member: Membership
    tasks: list[Task]  # the page to show, then those to preload
    participants: list[Participant]  # in the order that their batches are served
    dealt: list[Task]  # those of the tasks that they did not hold before


def assign_tasks(project: Project, user: User, preload: int = PRELOAD) -> HeldTasks:
    """The pages that the user holds, topped up. Asking again gives the same pages, and renews their lease."""
    with locked(project) as project:
        return top_up_held_tasks(project, membership(project, user), preload)


def top_up_held_tasks(project: Project, member: Membership, preload: int) -> HeldTasks:
    """Saves the member. Needs the project's lock."""
    now = timezone.now()
    user = member.user_id
    participants = participations_in_order(project, user)
    barred = any(attempt.bars_entry for attempt in review_attempts(participants).values())
    held = fast_queries.leases(project.pk)
    if lapsed := [task for task, holder, batch, lease in held if holder != user and not batch and lease < now]:
        release_tasks(Task.objects.filter(pk__in=lapsed))
    held_before = {task for task, holder, *_ in held if holder == user}
    count = len(held_before)
    for participant in participants:
        while (
            count <= preload and (participant.batch.is_practice or not barred) and _claim_assigned(project, participant)
        ):
            count += 1
    if not (barred or project.batches_only):
        while count <= preload and _claim_from_queue(project, member):
            count += 1
        if not count and _take_back_a_preloaded_page(project, member):
            _claim_from_queue(project, member)
    fast_queries.save(member, "queue_position", "labelled", "skipped")

    tasks = sorted(
        fast_queries.held_tasks(project.pk, user), key=lambda task: (task.state != TaskState.OPEN, task.position)
    )
    fast_queries.update(Task, [task.pk for task in tasks], lease_until=now + timedelta(minutes=project.lease_minutes))
    if tasks and tasks[0].state != TaskState.OPEN:
        tasks[0].state = TaskState.OPEN
        fast_queries.save(tasks[0], "state")
    if project.undrawn_count and len(fast_queries.queued_draws(project.pk)) <= QUEUE_LENGTH // 2:
        notify(queue_running_low, project)
    sent_back = sorted(fast_queries.sent_back(project.pk, user))[: preload + 1]
    again = [each for _, task in sent_back for each in fast_queries.task_with_page(task)]
    return HeldTasks(member, [*again, *tasks], participants, [task for task in tasks if task.pk not in held_before])


def take_opening(task: Task) -> bool:
    """For a task that was not claimed. False if there is none for it. Needs the lock; the caller saves the task."""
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
        # The position stays, since the pages passed by are theirs again if a batch is closed.
        opening = fast_queries.next_begun_in_queue.first(project.pk, member.user_id, member.queue_position)
        if opening:
            _hand_over(opening, member.user_id)
        return opening is not None
    # The position spares a lone annotator a search through every page that waits for a second one.
    opening = fast_queries.next_in_queue.first(project.pk, member.user_id, member.queue_position)
    if not opening and draw_without_worker(project):
        opening = fast_queries.next_in_queue.first(project.pk, member.user_id, member.queue_position)
    if opening:
        member.queue_position = opening.pk
        _hand_over(opening, member.user_id)
    return opening is not None


def _claim_assigned(project: Project, participant: Participant) -> bool:
    if participant.batch.state != BatchState.RUNNING:
        return False
    opening = next_opening(project, participant)
    while opening and _is_unusable_check(project, participant, opening):
        fast_queries.delete(opening)
        opening = next_opening(project, participant)
    if opening:
        _hand_over(opening, participant.user_id)
    return opening is not None


def _is_unusable_check(project: Project, participant: Participant, opening: Opening) -> bool:
    """Its page has stopped being a known answer since the batch was planned."""
    assert opening.draw_id
    is_check = opening.trial != WORK and not participant.batch.is_practice
    return is_check and not known_answer(project, opening.draw_id)


def _hand_over(opening: Opening, user_id: int) -> None:
    assert opening.draw_id
    # Someone whose lease ran out may be given the same page again, and then gets the same task.
    claimed = {"state": TaskState.PRELOADED, "position": time.time_ns(), "lease_until": timezone.now()}
    claimed |= {"surplus": False, "batch_id": opening.batch_id}
    place = {"project_id": opening.project_id, "draw_id": opening.draw_id, "trial": opening.trial}
    if task := fast_queries.earlier_task.first(opening.draw_id, user_id, opening.trial):
        fast_queries.update(Task, [task.pk], **claimed)
    else:
        fast_queries.insert(Task(annotator_id=user_id, **place, **claimed))
    fast_queries.update(Draw, [opening.draw_id], state=DrawState.SERVED)
    fast_queries.delete(opening)


def _take_back_a_preloaded_page(project: Project, member: Membership) -> bool:
    """The one that its holder would have come to last."""
    preloaded = project.tasks.filter(is_new_to(member.user_id), state=TaskState.PRELOADED, batch=None)
    if task := preloaded.order_by("position").last():
        release_tasks(Task.objects.filter(pk=task.pk))
    return task is not None
