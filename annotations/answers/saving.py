"""Saving an answer, and assigning the next tasks in the same transaction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.http import Http404
from more_itertools import map_reduce

from annotations.answers.draft_changes import (
    DraftChange,
    apply_changes,
    clear_draft,
    says_more_than_answer,
    store_draft,
)
from annotations.answers.held_tasks import PRELOAD, HeldTasks, take_opening, top_up_held_tasks
from annotations.answers.suggestions import Suggestion, shown_suggestions, tally_suggestions
from annotations.answers.text_versions import version_meant
from annotations.core import fast_queries
from annotations.core.access import membership, refuse_if_set_aside
from annotations.core.contents import NewContent, NewSpan
from annotations.core.current_details import current_spans, with_current_details
from annotations.core.locking import locked
from annotations.core.signals import answer_saved, notify
from annotations.core.span_names import refresh_span_names
from annotations.core.span_rows import place_of_row
from annotations.core.task_kind import check_content
from annotations.labels.current_ids import current_label_ids
from annotations.models import (
    WORK,
    Annotation,
    BatchState,
    Membership,
    Project,
    Span,
    Status,
    Task,
    TaskState,
)
from annotations.practice.actions import note_practice_answer
from annotations.queue.openings import release_tasks
from api_base.refusals import Conflict, Refusal
from corpus.models import Page
from formats.mentions import name_in

MAX_ACTIVE_MS = 24 * 3600 * 1000
_STATE_AFTER = {
    Status.LABELLED: TaskState.LABELLED,
    Status.SKIPPED: TaskState.SKIPPED,
    Status.UNDONE: TaskState.OPEN,
}


@dataclass(frozen=True)
class Answer:
    id: UUID  # made by the client, so that a retry saves once
    task: int
    base_revision: int  # the revision that the client last saw; 0 for none
    status: Status
    label: int | None = None
    spans: tuple[NewSpan, ...] = ()
    comment: str = ""
    active_ms: int = 0
    suggested: tuple[Suggestion, ...] = ()  # that were on screen, besides any from the server
    restores: int | None = None  # for an undo: the earlier revision that it brings back
    draft_changes: tuple[DraftChange, ...] | None = None  # not yet sent; None discards the draft
    value: Any = None
    text_version: int | None = None  # None for the version that was last sent to the annotator


class StaleRevision(Exception):
    def __init__(self, saved: Annotation, page: Page) -> None:
        self.saved = saved
        self.page = page


def save_answer(project: Project, user: User, answer: Answer, preload: int = PRELOAD) -> tuple[Annotation, HeldTasks]:
    """Returns the saved revision, whose `task` is up to date, and the tasks that the user now holds."""
    with locked(project) as project:
        task = fast_queries.task_to_answer.first(answer.task, project.pk, user.pk)
        if not task:
            raise Http404
        member = membership(project, user)
        answer = _with_current_labels(project, answer, user)
        annotation = _already_saved(answer) or _save_new(project, member, task, answer)
        annotation.task = task
        if task.trial == WORK:  # after a retry too, since the first try may have died before its signal
            notify(answer_saved, project, page_id=task.draw.page_id)
        return annotation, top_up_held_tasks(project, member, preload)


def _save_new(project: Project, member: Membership, task: Task, answer: Answer) -> Annotation:
    version = version_meant(task, answer.text_version)
    answer = _on_version(answer, version)
    _check(project, task, answer, version)
    drafted = task.draft is not None or bool(answer.draft_changes)
    label_ids = current_label_ids(project, ()) if drafted or task.suggestions_served else {}
    apply_changes(task, checked_draft_changes(project, task, answer.draft_changes or (), label_ids), label_ids)
    suggested = shown_suggestions(task, answer.suggested, version, label_ids)
    annotation = add_revision(
        project,
        member,
        task,
        answer,
        guidelines=project.guidelines_version or None,
        after_feedback=task.had_feedback,
        suggestions_shown=bool(suggested or (task.latest and task.latest.suggestions_shown)),
        restores=_original_revision(task, answer.restores) if answer.restores else None,
    )
    if drafted:
        # What is left of the draft was made in another browser, and the person who answered has not seen it.
        if answer.draft_changes is None or task.is_practice or not says_more_than_answer(task, label_ids):
            clear_draft(task)
        store_draft(task)
    if suggested and answer.status == Status.LABELLED:
        tally_suggestions(task, suggested, answer.spans, answer.label, version)
    if task.is_practice:
        note_practice_answer(task)
    return annotation


def _on_version(answer: Answer, version: int) -> Answer:
    """Its changes of the draft were made on the same text, unless they name another."""
    changes = answer.draft_changes and tuple(
        replace(change, text_version=version) if change.text_version is None else change
        for change in answer.draft_changes
    )
    return replace(answer, text_version=version, draft_changes=changes)


def _original_revision(task: Task, revision: int) -> int:
    """The revision that first gave this answer: that one, or the one that it restored."""
    restored = task.annotations.filter(revision=revision).first()
    if not restored:
        raise Refusal(f"This page has no revision {revision} to restore.")
    return restored.restores or restored.revision


def _says_the_same(saved: Annotation, answer: Answer) -> bool:
    return (
        saved.task_id == answer.task
        and saved.status == answer.status
        and saved.label_id == answer.label
        and saved.value == answer.value
        and saved.comment == answer.comment
        and _has_the_same_spans(saved, answer)
    )


def _has_the_same_spans(saved: Annotation, answer: Answer) -> bool:
    given = {(span.start, span.end, span.label): (span.link, span.attributes, span.relations) for span in answer.spans}
    return given == {place_of_row(span): (span.link, span.attributes, span.relations) for span in saved.spans.all()}


def _with_current_labels(project: Project, answer: Answer, user: User) -> Answer:
    label_ids = current_label_ids(project, [answer.label, *(span.label for span in answer.spans)])
    spans = current_spans(project, answer.spans, label_ids, user.pk)
    suggested = tuple(replace(each, label=label_ids.get(each.label, each.label)) for each in answer.suggested)
    label = label_ids[answer.label] if answer.label else None
    return replace(answer, label=label, spans=spans, suggested=suggested)


def _already_saved(answer: Answer) -> Annotation | None:
    earlier = fast_queries.annotation_with_id.first(answer.id)
    if earlier and not _says_the_same(earlier, answer):
        raise Conflict("That id was used for a different answer. Give each answer a new one.")
    return earlier


def checked_draft_changes(
    project: Project, task: Task, changes: Sequence[DraftChange], label_ids: Mapping[int, int]
) -> list[DraftChange]:
    """A draft is checked as a skip is: its spans must be valid, but need not make a whole answer."""
    by_version = map_reduce(changes, lambda change: version_meant(task, change.text_version))
    for version, of_version in by_version.items():
        if spans := [NewSpan(**span) for change in of_version for span in change.spans]:
            check_content(project, NewContent(spans=spans, text_version=version), Status.SKIPPED, task.draw.page_id)
    return [
        replace(change, spans=with_current_details(project, change.spans, label_ids, task.annotator_id))
        for change in changes
    ]


def _check(project: Project, task: Task, answer: Answer, version: int) -> None:
    content = NewContent(answer.label, answer.spans, answer.value, version)
    check_content(project, content, answer.status, task.draw.page_id)
    if task.latest and task.is_practice:
        raise Refusal("A practice answer cannot be changed, since the right one has been shown.")
    if task.latest and answer.base_revision != task.latest.revision:
        raise StaleRevision(task.latest, task.draw.page)
    if not task.latest and (answer.base_revision or answer.status == Status.UNDONE):
        raise Refusal("This page has no earlier answer to revise or undo.")


def add_revision(project: Project, member: Membership, task: Task, answer: Answer, **other_fields: Any) -> Annotation:
    """`other_fields` go to the annotation. Needs the project's lock. The caller saves the member."""
    refuse_if_set_aside(member)
    if task.state == TaskState.RELEASED:
        task.surplus = not _retake_opening(task)
    state = _STATE_AFTER[answer.status]
    if state == TaskState.OPEN and task.trial == WORK and task.batch and task.batch.state == BatchState.CLOSED:
        task.batch = None  # so that the page can go on to the open queue
    if not task.is_practice:  # a check is counted like any other task, or the count would give it away
        _count(member, task.state, -1)
        _count(member, state, +1)
    annotation = Annotation(
        client_id=answer.id,
        task=task,
        revision=task.latest.revision + 1 if task.latest else 1,
        status=answer.status,
        label_id=answer.label,
        value=answer.value,
        comment=answer.comment,
        active_ms=answer.active_ms,
        text_version=answer.text_version or 0,
        **other_fields,
    )
    fast_queries.insert(annotation)
    _add_spans(annotation, answer.spans, task.draw.page_id)
    task.latest = annotation
    task.state = state
    task.sent_back = None
    fast_queries.save(task, "latest_id", "state", "sent_back_id", "surplus", "batch_id")
    if task.trial == WORK:
        project.answer_count += 1
        fast_queries.save(project, "answer_count")
    return annotation


def _count(member: Membership, state: str, change: int) -> None:
    if state == TaskState.LABELLED:
        member.labelled += change
    elif state == TaskState.SKIPPED:
        member.skipped += change


def _add_spans(annotation: Annotation, spans: tuple[NewSpan, ...], page_id: int) -> None:
    if not spans:
        return
    ((text, present_version),) = fast_queries.page_text(page_id)
    values = [
        {
            "annotation_id": annotation.pk,
            "start": span.start,
            "end": span.end,
            "label_id": span.label,
            "note": span.note,
            "unsure": span.unsure,
            "text_changed": span.text_changed,
            "name": name_in(text[span.start : span.end]),
            "link": span.link,
            "attributes": span.attributes,
            "relations": span.relations,
        }
        for span in spans
    ]
    fast_queries.insert_many(Span, values)
    if annotation.text_version != present_version:
        refresh_span_names([page_id])


def _retake_opening(late: Task) -> bool:
    """For an answer that came after its lease ran out. False if someone else has had the item on screen since."""
    if take_opening(late):
        return True
    if late.trial == WORK:
        preloaded = Task.objects.filter(draw=late.draw_id, batch=late.batch_id, trial=WORK, state=TaskState.PRELOADED)
        release_tasks(preloaded)
    return take_opening(late)
