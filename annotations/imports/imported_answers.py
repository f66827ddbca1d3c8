"""Answers given elsewhere, entered as their authors' work."""

import re
import time
from collections.abc import Iterable
from itertools import chain, count
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.utils import timezone
from more_itertools import chunked

from annotations.answers.held_tasks import take_opening
from annotations.answers.saving import Answer, add_revision
from annotations.core import lookups
from annotations.core.locking import locked
from annotations.core.signals import answer_saved, notify
from annotations.models import HELD, WORK, Draw, DrawState, Membership, Project, Role, Task, TaskState
from annotations.queue.draws import ChosenItem, draw_page, withdraw_queued_draws
from annotations.queue.pool import add_to_pool
from api_base import rows
from corpus.models import Page
from corpus.naming import find_named, is_taken
from jobs.pacing import let_others_write
from operations.models import Operation

IMPORTED = "imported"
NEVER_HELD = 0  # the position of a task that was made only to hold an entered answer
ANSWERS_PER_TRANSACTION = 50  # so that people can go on labelling


class ImportedAnswer(NamedTuple):
    author: Membership
    page_id: int
    answer: Answer
    circumstances: dict[str, Any]  # further fields of its annotation


def author_named(project: Project, name: str) -> Membership | None:
    members = project.memberships.filter(withdrawn=False).select_related("user")
    return find_named(members, name, "imported_as") or find_named(members, name, "user__username")


def add_author(project: Project, name: str, operation: Operation, numbered_by: str = "") -> Membership:
    """A member who cannot sign in until an admin invites them. No other project's account is ever taken for them."""
    with locked(project):
        user = User.objects.create_user(free_username(name), is_active=False)
        author = project.memberships.create(
            user=user, role=Role.ANNOTATOR, imported_as=name, numbered_by=numbered_by, stand_in=True
        )
        operation.add_step("author_added", member_id=author.pk)
    return author


def free_username(name: str) -> str:
    plain = re.sub(r"[^\w.@+-]+", "-", name)[:100]
    spellings = chain([plain], (f"{plain}-{number}" for number in count(2)))
    return next(each for each in spellings if not is_taken(User.objects.all(), each, "username"))


def save_imported_answers(
    project: Project, entries: Iterable[ImportedAnswer], operation: Operation | None = None
) -> int:
    """An answer or a draft that the author already has on the page stays. Returns how many were entered."""
    total = 0
    for some in chunked(entries, ANSWERS_PER_TRANSACTION):
        began = time.monotonic()
        with locked(project) as project:
            answer_ids = save_in_one_transaction(project, some)
            if operation and answer_ids:
                operation.add_step("answers_entered", project_id=project.pk, answer_ids=answer_ids)
        total += len(answer_ids)
        let_others_write(began)
    notify(answer_saved, project)
    return total


def save_in_one_transaction(project: Project, entries: list[ImportedAnswer]) -> list[str]:
    """Returns the ids of the answers that were entered. Needs the project's lock."""
    members = project.memberships.in_bulk({entry.author.pk for entry in entries})
    answer_ids = []
    for author, page_id, answer, circumstances in entries:
        task = _task_for(project, page_id, author.user_id)
        if task.state in (*HELD, TaskState.RELEASED) and task.draft is None:
            add_revision(project, members[author.pk], task, answer, **circumstances)
            answer_ids.append(str(answer.id))
    for member in members.values():
        rows.store(member, "labelled", "skipped")
    return answer_ids


def _task_for(project: Project, page_id: int, user_id: int) -> Task:
    """It takes the place of an annotator that the page still wants, if there is one."""
    draw = lookups.standing_draw.first(project.pk, page_id)
    if not draw or draw.state == DrawState.QUEUED:
        if draw:
            withdraw_queued_draws(project, page=page_id)
        elif not lookups.pooled(project.pk, page_id):
            add_to_pool(project, Page.objects.filter(pk=page_id))
        draw = draw_page(project, ChosenItem(IMPORTED, page_id))
        assert draw
        rows.update(Draw, [draw.pk], state=DrawState.SERVED)
    if task := lookups.earlier_task.first(draw.pk, user_id, WORK):
        return task
    task = Task(project=project, draw=draw, annotator_id=user_id, state=TaskState.OPEN)
    task.position = NEVER_HELD
    task.lease_until = timezone.now()
    if not take_opening(task):
        rows.update(Draw, [draw.pk], wanted=draw.wanted + 1)
    return rows.insert(task)
