"""Keeping a machine's output apart from people's answers."""

import time
from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User
from more_itertools import chunked

from annotations.core.contents import annotation_contents
from annotations.core.locking import locked
from annotations.core.snapshot import Snapshot
from annotations.imports.machine_spans import stored_machine_spans
from annotations.imports.undoing import take_back, untouched_tasks
from annotations.imports.withdrawal import copies_of, restore_answers, retire_author, withdrawn_answer_ids
from annotations.models import ANSWERED, MachineAnswer, Project, Status, Task
from api_base.refusals import Conflict
from jobs.pacing import let_others_write
from operations.models import Operation, OperationState
from operations.recording import record
from operations.steps import Undone, taken_back

PEOPLES_IMPORT = "import_annotations"
MACHINE_IMPORT = "import_machine_answers"
_PER_TRANSACTION = 1000


def add_machine_answers(project: Project, answers: Iterable[MachineAnswer], operation: Operation) -> None:
    for some in chunked(answers, _PER_TRANSACTION):
        began = time.monotonic()
        with locked(project):
            added = MachineAnswer.objects.bulk_create(some)
            operation.add_step("machine_answers_added", answer_ids=[each.pk for each in added])
        let_others_write(began)


def remove_machine_answers(answer_ids: list[int]) -> Undone:
    count, _ = MachineAnswer.objects.filter(pk__in=answer_ids).delete()
    return taken_back("machine answer", count)


def mark_as_machines(project: Project, imported: Operation, by: User) -> None:
    """Turn an import of people's answers into a machine's. If this is interrupted, it can be run again."""
    if imported.kind != PEOPLES_IMPORT or imported.state != OperationState.DONE:
        raise Conflict("Only an import of people's answers that has not been undone can be marked as a machine's.")
    if imported.job and not imported.job.finished_at:
        raise Conflict("It is still being imported. Wait until it ends.")
    steps = list(imported.steps.filter(kind="answers_entered").order_by("pk"))
    _refuse_if_some_would_stay(project, {answer_id for step in steps for answer_id in step.details["answer_ids"]})
    marking = record(project.job_subject, "mark_as_machines", f"Marked as a machine's: {imported.summary}", by)
    authors = set()
    for step in steps:
        began = time.monotonic()
        with locked(project) as project:
            tasks = untouched_tasks(project, step.details["answer_ids"])
            authors |= {task.annotator_id for task in tasks}
            _move_to_machines(project, tasks, imported, marking)
        let_others_write(began)
    with locked(project) as project:
        still_answering = project.tasks.filter(state__in=ANSWERED).values("annotator")
        for author in project.memberships.filter(user__in=authors, stand_in=True).exclude(user__in=still_answering):
            retire_author(author, marking)
        if Operation.objects.filter(pk=imported.pk, kind=PEOPLES_IMPORT).update(kind=MACHINE_IMPORT):
            marking.add_step("import_marked", import_id=imported.pk)


def _refuse_if_some_would_stay(project: Project, answer_ids: set[str]) -> None:
    if not answer_ids.isdisjoint(withdrawn_answer_ids(project)):
        raise Conflict("Some of its answers have been withdrawn, and could come back as people's. Undo that first.")
    drafted = project.tasks.filter(draft__isnull=False, state__in=ANSWERED)
    for answer_id, name in drafted.values_list("latest__client_id", "annotator__username"):
        if str(answer_id) in answer_ids:
            raise Conflict(f"{name} has a draft on one of its answers. Ask them to save or discard it first.")


def _move_to_machines(project: Project, tasks: list[Task], imported: Operation, marking: Operation) -> None:
    if not tasks:
        return
    snapshot = Snapshot.of(project)
    labelled = {task.latest.pk: task for task in tasks if task.latest and task.latest.status == Status.LABELLED}
    contents = annotation_contents(snapshot.labels, labelled, snapshot.text_versions)
    added = MachineAnswer.objects.bulk_create(
        MachineAnswer(
            project=project,
            page_id=labelled[answer_id].draw.page_id,
            machine=snapshot.author_name(labelled[answer_id].annotator.username),
            label=content.label,
            spans=stored_machine_spans(sorted(content.spans)),
            text_version=snapshot.text_versions.of(labelled[answer_id].draw.page_id),
        )
        for answer_id, content in contents.items()
    )
    answer_ids = [each.pk for each in added]
    imported.add_step("machine_answers_added", answer_ids=answer_ids)
    details = {"project_id": project.pk, "import_id": imported.pk, "answer_ids": answer_ids}
    marking.add_step("answers_marked", copies=copies_of(tasks), **details)
    take_back(project, tasks)


def unmark_answers(project_id: int, import_id: int, answer_ids: list[int], copies: list[dict[str, Any]]) -> Undone:
    """Make the answers people's again, unless the import itself has been undone since."""
    remove_machine_answers(answer_ids)
    if Operation.objects.filter(pk=import_id, state=OperationState.DONE).exists():
        restore_answers(project_id, copies)
    return Undone()


def unmark_import(import_id: int) -> Undone:
    Operation.objects.filter(pk=import_id).update(kind=PEOPLES_IMPORT)
    return Undone()
