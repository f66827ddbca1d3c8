"""Withdrawing an imported author's answers in a way that can be undone, and retiring authors who have none left."""

import time
import uuid
from datetime import datetime
from typing import Any

from django.contrib.auth.models import User

from annotations.answers.saving import Answer
from annotations.core.access import refuse_if_set_aside
from annotations.core.contents import NewSpan
from annotations.core.current_details import current_spans
from annotations.core.locking import locked
from annotations.core.signals import answer_saved, notify
from annotations.core.span_rows import distinct
from annotations.imports.imported_answers import (
    ANSWERS_PER_TRANSACTION,
    ImportedAnswer,
    author_named,
    free_username,
    save_in_one_transaction,
)
from annotations.imports.undoing import take_back
from annotations.labels.current_ids import current_label_ids
from annotations.models import ANSWERED, Membership, Project, Span, Status, Task
from annotations.people.members import grant_reading
from api_base.refusals import Conflict
from corpus.models import Page
from jobs.pacing import let_others_write
from operations.models import Operation, Step
from operations.recording import record
from operations.steps import Undone, kept, taken_back

_CIRCUMSTANCES = ("guidelines", "after_feedback", "suggestions_shown")


def withdraw_imported_answers(author: Membership, by: User) -> None:
    """Withdraw all the author's answers. If this is interrupted, it can be run again."""
    project = author.project
    operation = record(project.job_subject, "withdraw_answers", f"Withdrew the answers of {author.imported_as}.", by)
    while True:
        began = time.monotonic()
        with locked(project) as project:
            member = project.memberships.filter(pk=author.pk, stand_in=True).first()
            if not member:
                raise Conflict(
                    "Only the answers of an imported author who cannot sign in can be withdrawn. "
                    "To take back what was imported as a member's work, undo that import under Activity."
                )
            refuse_if_set_aside(member)
            answered = project.tasks.filter(annotator=member.user_id, state__in=ANSWERED).order_by("pk")
            tasks = list(answered.select_related("latest", "batch")[:ANSWERS_PER_TRANSACTION])
            if not tasks:
                retire_author(member, operation)
                return
            operation.add_step("answers_withdrawn", project_id=project.pk, copies=copies_of(tasks))
            take_back(project, tasks)
        let_others_write(began)


def withdrawn_answer_ids(project: Project) -> set[str]:
    """Return the ids of the withdrawn answers that an undo would put back."""
    steps = Step.objects.filter(operation__subject=project.job_subject, kind="answers_withdrawn")
    return {copy["id"] for step in steps.iterator() for copy in step.details["copies"]}


def copies_of(tasks: list[Task]) -> list[dict[str, Any]]:
    """Return the tasks' latest answers as JSON, with all that `restore_answers` needs."""
    copies = []
    for task in tasks:
        saved = task.latest
        assert saved
        spans = [_copy_of_span(span) for span in distinct(saved.spans.all())]
        copy = {
            "id": str(saved.client_id),
            "user": task.annotator_id,
            "page": task.draw.page_id,
            "label": saved.label_id,
            "spans": spans,
            "time": saved.created_at.isoformat(),
        }
        copy |= {
            name: getattr(saved, name) for name in ("status", "comment", "active_ms", "text_version", *_CIRCUMSTANCES)
        }
        copies.append(copy)
    return copies


def _copy_of_span(span: Span) -> dict[str, Any]:
    names = ("start", "end", "note", "unsure", "text_changed", "link", "attributes", "relations")
    return {name: getattr(span, name) for name in names} | {"label": span.label_id}


def restore_answers(project_id: int, copies: list[dict[str, Any]]) -> Undone:
    """Save the copied answers again, except those whose page or author has since gone."""
    with locked(Project(pk=project_id)) as project:
        members = {member.user_id: member for member in project.memberships.all()}
        pages = Page.objects.filter(book__collection__projects=project).in_bulk({copy["page"] for copy in copies})
        copies = [copy for copy in copies if copy["user"] in members and copy["page"] in pages]
        used = [copy["label"] for copy in copies] + [span["label"] for copy in copies for span in copy["spans"]]
        labels = current_label_ids(project, used)
        answers = [_from_copy(project, copy, members[copy["user"]], labels) for copy in copies]
        save_in_one_transaction(project, answers)
        notify(answer_saved, project)
    return Undone()


def _from_copy(project: Project, copy: dict[str, Any], author: Membership, labels: dict[int, int]) -> ImportedAnswer:
    answer = Answer(
        id=uuid.UUID(copy["id"]),
        task=0,
        base_revision=0,
        status=Status(copy["status"]),
        label=labels.get(copy["label"]),
        spans=current_spans(project, [NewSpan(**span) for span in copy["spans"]], labels),
        comment=copy["comment"],
        active_ms=copy["active_ms"],
        text_version=copy.get("text_version", 0),  # a copy from before texts had versions has none
    )
    circumstances = {name: copy[name] for name in _CIRCUMSTANCES}
    return ImportedAnswer(
        author, copy["page"], answer, circumstances | {"created_at": datetime.fromisoformat(copy["time"])}
    )


def retire_author(author: Membership, operation: Operation | None = None) -> None:
    """Deactivate an imported author and free their name for later imports. Needs the project's lock."""
    if author.withdrawn:
        return
    User.objects.filter(pk=author.user_id).update(username=free_username(f"{author.imported_as}-withdrawn"))
    author.withdrawn = True
    author.active = False
    author.save()
    author.project.invitations.filter(claims=author).delete()
    if operation:
        operation.add_step("author_retired", member_id=author.pk)


def reinstate_author(member_id: int) -> Undone:
    author = Membership.objects.filter(pk=member_id).first()
    if not author:
        return Undone()
    with locked(author.project) as project:
        namesake = author_named(project, author.imported_as)
        if namesake and namesake.imported_as:
            raise Conflict(f"Other work has since been imported as that of {author.imported_as}. Undo that first.")
        User.objects.filter(pk=author.user_id).update(username=free_username(author.imported_as))
        Membership.objects.filter(pk=member_id).update(withdrawn=False, active=True)
    return Undone()


def remove_added_author(member_id: int) -> Undone:
    """Delete an author whom an import added. One who has since signed in, or still has answers, stays."""
    author = Membership.objects.filter(pk=member_id, stand_in=True).first()
    if not author:
        return Undone()
    with locked(author.project) as project:
        tasks = project.tasks.filter(annotator=author.user_id)
        if tasks.filter(state__in=ANSWERED).exists():
            return kept("author")
        if tasks.exists():  # a gold answer was decided on their work
            retire_author(author)
        else:
            author.delete()
            grant_reading(project)
            author.user.delete()
    return taken_back("author")
