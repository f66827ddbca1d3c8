"""Taking imported answers back, so that the project is as it would have been without them."""

import uuid
from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q
from more_itertools import chunked

from annotations.answers.saving import Answer, add_revision
from annotations.core.access import refuse_if_set_aside
from annotations.core.locking import locked, refuse_while_releasing
from annotations.core.signals import answer_saved, notify
from annotations.imports.imported_answers import IMPORTED, NEVER_HELD
from annotations.models import (
    ANSWERED,
    WORK,
    Annotation,
    BatchState,
    Draw,
    Gold,
    Membership,
    Project,
    Span,
    Status,
    Task,
    TaskState,
)
from annotations.queue.draws import least_annotators, withdraw_draws
from annotations.queue.openings import release_tasks
from operations.steps import Undone

_PAGES_PER_QUERY = 500


def remove_imported_answers(project_id: int, answer_ids: list[str]) -> Undone:
    """Take the answers back, except those that their authors have since revised or begun to revise."""
    undone = Undone()
    with locked(Project(pk=project_id)) as project:
        tasks = untouched_tasks(project, answer_ids)
        take_back(project, tasks)
        undone.taken_back["answer"] = len(tasks)
        undone.kept["answer"] = project.tasks.filter(annotations__client_id__in=answer_ids, state__in=ANSWERED).count()
    return undone


def untouched_tasks(project: Project, answer_ids: Collection[str]) -> list[Task]:
    """Return the tasks whose latest answer is one of these, and which have no draft."""
    with_these = project.tasks.filter(latest__client_id__in=answer_ids)
    for author in project.memberships.filter(user__in=with_these.values("annotator"), set_aside_at__isnull=False):
        refuse_if_set_aside(author)
    tasks = with_these.filter(state__in=ANSWERED, draft__isnull=True)
    return list(tasks.select_related("latest", "batch").order_by("pk"))


def take_back(project: Project, tasks: list[Task]) -> None:
    """Take back each task's latest answer. Needs the project's lock."""
    if not tasks:
        return
    refuse_while_releasing(project)
    authors = {task.annotator_id for task in tasks}
    members = {member.user_id: member for member in project.memberships.filter(user__in=authors)}
    to_keep = _answers_to_keep(tasks)
    for task in tasks:
        answer = task.latest
        assert answer
        _uncount(members[task.annotator_id], task)
        if answer.pk in to_keep:
            _undo_by_revision(project, members[task.annotator_id], task, answer)
        else:
            _delete(task, answer)
        _release_task(project, task)
    for member in members.values():
        member.save(update_fields=["labelled", "skipped"])
    project.answer_count += len(tasks)  # the model has something to unlearn
    project.save(update_fields=["answer_count"])
    notify(answer_saved, project)


def delete_unneeded_history(project: Project, page_ids: Collection[int]) -> None:
    """Delete taken-back answers that were kept only for a gold answer that has since gone.

    Needs the project's lock.
    """
    decided = Exists(Gold.objects.filter(draw=OuterRef("draw")))
    never_held = project.tasks.filter(position=NEVER_HELD, state=TaskState.RELEASED, draft__isnull=True)
    unneeded = never_held.filter(~decided, latest__status=Status.UNDONE, latest__revision=2)
    for some in chunked(page_ids, _PAGES_PER_QUERY):
        task_ids = list(unneeded.filter(draw__page__in=some).values_list("pk", flat=True))
        tasks = Task.objects.filter(pk__in=task_ids)
        tasks.update(latest=None)
        Span.objects.filter(annotation__task__in=tasks).delete()
        Annotation.objects.filter(task__in=tasks).delete()
        tasks.delete()


def _answers_to_keep(tasks: list[Task]) -> set[int]:
    """Return the answers that cannot be deleted: gold was decided on them, or they revise earlier ones."""
    bases = Gold.objects.filter(draw__in=[task.draw_id for task in tasks]).values_list("basis", flat=True)
    decided_on = {answer for basis in bases for answer in basis}
    return decided_on | {task.latest.pk for task in tasks if task.latest and task.latest.revision > 1}


def _uncount(member: Membership, task: Task) -> None:
    if task.state == TaskState.LABELLED:
        member.labelled -= 1
    else:
        member.skipped -= 1
    task.state = TaskState.OPEN


def _undo_by_revision(project: Project, member: Membership, task: Task, answer: Annotation) -> None:
    Annotation.objects.filter(pk=answer.pk).update(client_id=uuid.uuid4())  # frees its id for another import
    add_revision(project, member, task, Answer(uuid.uuid4(), task.pk, answer.revision, Status.UNDONE))


def _delete(task: Task, answer: Annotation) -> None:
    task.latest = None
    task.sent_back = None
    task.save(update_fields=["latest", "sent_back", "state"])
    Span.objects.filter(annotation=answer).delete()
    answer.delete()


def _release_task(project: Project, task: Task) -> None:
    """Leave the page wanting as many annotators as it would have without the answer."""
    draw = Draw.objects.get(pk=task.draw_id)
    planned = least_annotators(project, draw)
    assigned = task.batch is not None and task.batch.state != BatchState.CLOSED
    if task.batch_id and not assigned:
        Task.objects.filter(pk=task.pk).update(batch=None)
    if draw.wanted > planned and not (assigned or task.surplus):
        Task.objects.filter(pk=task.pk).update(state=TaskState.RELEASED)
        Draw.objects.filter(pk=draw.pk).update(wanted=draw.wanted - 1)
    else:
        release_tasks(Task.objects.filter(pk=task.pk))
    if task.position == NEVER_HELD and not task.latest:
        task.delete()
    if draw.strategy == IMPORTED and not (draw.in_batch or draw.gold_id):
        _return_to_pool(project, draw)


def _return_to_pool(project: Project, draw: Draw) -> None:
    """Withdraw a draw that only the import made, unless someone has since been given the page."""
    given = Task.objects.filter(~Q(state=TaskState.RELEASED, position=NEVER_HELD, trial=WORK), draw=OuterRef("pk"))
    if project.draws.filter(~Exists(given), pk=draw.pk).exists():
        withdraw_draws(project, project.draws.filter(pk=draw.pk))
