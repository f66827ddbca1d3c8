"""Taking back the answers that an import gave to someone who is not here."""

import time
import uuid

from django.contrib.auth.models import User

from annotations.actions.answers import Answer, add_revision
from annotations.actions.draws import planned_annotators, withdraw_draws
from annotations.actions.imports import ANSWERS_PER_TRANSACTION, IMPORTED, free_username
from annotations.actions.locking import locked
from annotations.actions.tasks import release_tasks
from annotations.models import ANSWERED, Draw, Membership, Project, Status, Task, TaskState
from annotations.signals import answer_saved, tell
from api_base import rows
from api_base.refusals import Conflict
from jobs.pacing import give_way


def withdraw_imported_answers(author: Membership) -> None:
    """Each gets a revision that undoes it. If this is cut short, it can be asked for again."""
    project, last = author.project, 0
    while True:
        began = time.monotonic()
        with locked(project) as project:
            member = project.memberships.select_related("user").filter(pk=author.pk).first()
            if not member or not member.stand_in:
                raise Conflict("Only the answers of an imported author who cannot sign in can be withdrawn.")
            answered = project.tasks.filter(annotator=member.user_id, state__in=ANSWERED, pk__gt=last).order_by("pk")
            if not (tasks := list(answered.select_related("latest", "draw")[:ANSWERS_PER_TRANSACTION])):
                _retire(member)
                return tell(answer_saved, project)
            for task in tasks:
                add_revision(project, member, task, Answer(uuid.uuid4(), task.pk, 0, Status.UNDONE))
                _give_up_place(project, task)
            rows.store(member, "labelled", "skipped")
        last = tasks[-1].pk
        give_way(began)


def _give_up_place(project: Project, task: Task) -> None:
    """So that the page wants as many annotators as it would have without the import."""
    draw = task.draw
    if draw.wanted > (1 if draw.in_batch else planned_annotators(project, draw.rank)):
        rows.update(Task, [task.pk], state=TaskState.RELEASED)
        rows.update(Draw, [draw.pk], wanted=draw.wanted - 1)
        return
    release_tasks(Task.objects.filter(pk=task.pk))
    stand_ins = project.memberships.filter(stand_in=True).values("user")
    others = draw.tasks.exclude(state=TaskState.RELEASED, annotator__in=stand_ins)
    if draw.strategy == IMPORTED and not (draw.in_batch or draw.gold_id or others.exists()):
        withdraw_draws(project, project.draws.filter(pk=draw.pk))  # sampling never chose it, so it must not be next


def _retire(member: Membership) -> None:
    """Their name is freed, so that a later import under it starts afresh."""
    if not member.withdrawn:
        User.objects.filter(pk=member.user_id).update(username=free_username(f"{member.imported_as}-withdrawn"))
    member.withdrawn = True
    member.active = False
    member.save()
    member.project.invitations.filter(claims=member).delete()
