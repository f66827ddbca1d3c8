"""Answers given elsewhere, entered as their authors' work."""

import re
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import chain, count
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone
from more_itertools import chunked

from annotations.actions import lookups
from annotations.actions.answers import MAX_ACTIVE_MS, Answer, add_revision
from annotations.actions.draws import Choice, draw_page, withdraw_queued_draws
from annotations.actions.locking import locked
from annotations.actions.pool import add_to_pool
from annotations.actions.tasks import take_opening
from annotations.models import HELD, WORK, Draw, DrawState, Membership, Project, Role, Task, TaskState
from annotations.signals import answer_saved, tell
from api_base import rows
from corpus.models import Page
from jobs.pacing import give_way

IMPORTED = "imported"
ANSWERS_PER_TRANSACTION = 50  # so that people can go on labelling


def author_named(project: Project, name: str) -> Membership | None:
    members = project.memberships.filter(withdrawn=False).select_related("user")
    return members.filter(imported_as__iexact=name).first() or members.filter(user__username__iexact=name).first()


def add_author(project: Project, name: str) -> Membership:
    """A member who cannot sign in until an admin invites them. No other project's account is ever taken for them."""
    with locked(project):
        user = User.objects.create_user(free_username(name), is_active=False)
        return project.memberships.create(user=user, role=Role.ANNOTATOR, imported_as=name, stand_in=True)


def free_username(name: str) -> str:
    plain = re.sub(r"[^\w.@+-]+", "-", name)[:100]
    spellings = chain([plain], (f"{plain}-{number}" for number in count(2)))
    return next(each for each in spellings if not User.objects.filter(username__iexact=each).exists())


def active_ms_given(seconds: float) -> int:
    """0, for none measured, if it is no time that a page could take."""
    return round(seconds * 1000) if 0 < seconds * 1000 <= MAX_ACTIVE_MS else 0


def time_given(text: str) -> datetime:
    """Now, if the file has no ISO 8601 time."""
    try:
        given = datetime.fromisoformat(text)
        return given.astimezone(UTC) if given.tzinfo else given.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return timezone.now()


def enter_answers(project: Project, answers: Iterable[tuple[Membership, int, Answer, dict[str, Any]]]) -> None:
    """Each is an author, a page, an answer and its circumstances. An answer that the author already has there stays."""
    for batch in chunked(answers, ANSWERS_PER_TRANSACTION):
        began = time.monotonic()
        with locked(project) as project:
            members = project.memberships.in_bulk({author.pk for author, *_ in batch})
            for author, page_id, answer, circumstances in batch:
                task = _task_for(project, page_id, author.user_id)
                if task.state in (*HELD, TaskState.RELEASED):
                    add_revision(project, members[author.pk], task, answer, **circumstances)
            for member in members.values():
                rows.store(member, "labelled", "skipped")
        give_way(began)
    tell(answer_saved, project)


def _task_for(project: Project, page_id: int, user_id: int) -> Task:
    """It takes the place of an annotator that the page still wants, if there is one."""
    draw = lookups.standing_draw.first(project.pk, page_id)
    if not draw or draw.state == DrawState.QUEUED:
        if draw:
            withdraw_queued_draws(project, page=page_id)
        elif not lookups.pooled(project.pk, page_id):
            add_to_pool(project, Page.objects.filter(pk=page_id))
        draw = draw_page(project, Choice(IMPORTED, page_id))
        assert draw
        rows.update(Draw, [draw.pk], state=DrawState.SERVED)
    if task := lookups.earlier_task.first(draw.pk, user_id, WORK):
        return task
    task = Task(
        project=project, draw=draw, annotator_id=user_id, state=TaskState.OPEN, position=0, lease_until=timezone.now()
    )
    if not take_opening(task):
        rows.update(Draw, [draw.pk], wanted=draw.wanted + 1)
    return rows.insert(task)
