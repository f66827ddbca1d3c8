"""Saving answers that were given elsewhere as their authors' work."""

import re
import time
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, count
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db.models import F
from django.utils import timezone
from more_itertools import chunked

from annotations.answers.held_tasks import take_opening
from annotations.answers.saving import Answer, add_revision
from annotations.core.current_details import current_spans, has_details
from annotations.core.locking import locked
from annotations.core.signals import answer_saved, notify
from annotations.labels.current_ids import current_label_ids
from annotations.models import HELD, WORK, Draw, DrawState, Membership, Project, Role, Task, TaskState
from annotations.queue.draws import ChosenItem, add_draw, undrawn_rows, withdraw_queued_draws
from annotations.queue.pool import add_to_pool
from corpus.models import Page
from corpus.naming import find_named, is_taken
from jobs.pacing import let_others_write
from operations.models import Operation

IMPORTED = "imported"
NEVER_HELD = 0  # the position of a task that was made only to hold an imported answer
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
    """Add a member who cannot sign in until an admin invites them. An existing account is never reused."""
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
    project: Project, answers: Iterable[ImportedAnswer], operation: Operation | None = None
) -> int:
    """Save the answers, except where the author has an answer or a draft already. Returns how many."""
    total = 0
    for some in chunked(answers, ANSWERS_PER_TRANSACTION):
        began = time.monotonic()
        with locked(project) as project:
            answer_ids = save_in_one_transaction(project, [_up_to_date(project, each) for each in some])
            if operation and answer_ids:
                operation.add_step("answers_entered", project_id=project.pk, answer_ids=answer_ids)
        total += len(answer_ids)
        let_others_write(began)
    notify(answer_saved, project)
    return total


def _up_to_date(project: Project, imported: ImportedAnswer) -> ImportedAnswer:
    """While an import runs, someone may rename an attribute or merge two entities. Needs the project's lock."""
    spans = imported.answer.spans
    if not any(has_details(vars(span)) for span in spans):
        return imported
    label_ids = current_label_ids(project, [span.label for span in spans])
    return imported._replace(answer=replace(imported.answer, spans=current_spans(project, spans, label_ids)))


def save_in_one_transaction(project: Project, answers: list[ImportedAnswer]) -> list[str]:
    """Returns the ids of the answers that were saved. Needs the project's lock."""
    members = project.memberships.in_bulk({each.author.pk for each in answers})
    tasks = _TaskFinder(project, {each.page_id for each in answers})
    answer_ids = []
    for author, page_id, answer, circumstances in answers:
        task = tasks.task_for(page_id, author.user_id)
        if task.state in (*HELD, TaskState.RELEASED) and task.draft is None:
            add_revision(project, members[author.pk], task, answer, **circumstances)
            answer_ids.append(str(answer.id))
    for member in members.values():
        member.save(update_fields=["labelled", "skipped"])
    return answer_ids


class _TaskFinder:
    """Finds or makes authors' tasks on some pages. What is there already is read at once, to save queries."""

    def __init__(self, project: Project, page_ids: set[int]) -> None:
        self._project = project
        draws = project.draws.filter(page__in=page_ids).exclude(state=DrawState.WITHDRAWN)
        self._draws = {draw.page_id: draw for draw in draws}
        self._undrawn = undrawn_rows(project, page_ids)
        tasks = Task.objects.filter(draw__in=self._draws.values(), trial=WORK)
        self._task_ids = {(draw, user): task for task, draw, user in tasks.values_list("pk", "draw", "annotator")}

    def task_for(self, page_id: int, user_id: int) -> Task:
        """A new task takes the place of an annotator that the page still wants, if there is one."""
        draw = self._served_draw(page_id)
        if task_id := self._task_ids.get((draw.pk, user_id)):
            return Task.objects.get(pk=task_id)  # afresh, since saving another answer may have released it
        task = Task(
            project=self._project,
            draw=draw,
            annotator_id=user_id,
            state=TaskState.OPEN,
            position=NEVER_HELD,
            lease_until=timezone.now(),
        )
        if not take_opening(task):
            Draw.objects.filter(pk=draw.pk).update(wanted=F("wanted") + 1)
        task.save()
        self._task_ids[draw.pk, user_id] = task.pk
        return task

    def _served_draw(self, page_id: int) -> Draw:
        draw = self._draws.get(page_id)
        if draw and draw.state == DrawState.SERVED:
            return draw
        if draw:
            withdraw_queued_draws(self._project, page=page_id)
        elif page_id not in self._undrawn:
            add_to_pool(self._project, Page.objects.filter(pk=page_id))
        row = self._undrawn.get(page_id) or undrawn_rows(self._project, [page_id])[page_id]
        draw = add_draw(self._project, row, ChosenItem(IMPORTED, page_id), DrawState.SERVED)
        self._draws[page_id] = draw
        return draw
