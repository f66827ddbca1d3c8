"""Linking every like mention in a book: a person's own spans that have the same words and label."""

import time
import uuid
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from more_itertools import chunked, map_reduce

from annotations.answers.draft_changes import draft_spans, store_draft
from annotations.answers.drafts import own_tasks
from annotations.answers.saving import Answer, add_revision
from annotations.answers.text_versions import carried_fields
from annotations.authorities.keys import words_key
from annotations.authorities.uses import LINKS_AT_ONCE
from annotations.core.access import membership
from annotations.core.contents import NewSpan
from annotations.core.current_details import SpanFields, current_links
from annotations.core.locking import locked
from annotations.core.replies import spans_on
from annotations.core.signals import answer_saved, notify
from annotations.core.stored_relations import Place
from annotations.labels.current_ids import current_label_ids
from annotations.models import WORK, BatchSource, Project, RememberedLink, Status, Task, TaskState, has_had_feedback
from formats.mentions import Excerpt, excerpt, one_line
from formats.messages import counted
from jobs.pacing import let_others_write
from operations.models import Operation
from operations.recording import record
from operations.steps import Undone

LINK_LIKE_MENTIONS = "link_like_mentions"
_TASKS_PER_TRANSACTION = 25


@dataclass(frozen=True)
class Choice:
    """These words with this label, in the book of this task, name this entity."""

    task: Task
    words: str
    label: int
    link: str


@dataclass
class LikeMention:
    task: int
    leaf: int
    printed_number: str
    start: int
    end: int
    text_version: int  # that the offsets refer to
    link: str  # that it has now; empty for none
    text: Excerpt
    in_draft: bool


def like_mentions(project: Project, user: User, choice: Choice) -> list[LikeMention]:
    """Those that lack this link, in reading order. The chosen task's own page is left to the workbench."""
    key = words_key(choice.words)
    label_ids = current_label_ids(project, ())
    has_work = Q(state=TaskState.LABELLED) | Q(draft__isnull=False)
    tasks = _changeable_tasks(project, user).filter(has_work, draw__book=choice.task.draw.book_id)
    tasks = tasks.exclude(pk=choice.task.pk).defer("draw__page__layout", "draw__page__tokens")
    found = []
    for task in tasks.prefetch_related("latest__spans").order_by("draw__page__index", "pk"):
        page = task.draw.page
        in_draft = task.draft is not None
        spans = draft_spans(task) if in_draft else _answer_spans(task)
        for span in sorted(spans, key=lambda each: each["start"]):
            start, end, label = _place(span, label_ids)
            if label == choice.label and span["link"] != choice.link and words_key(page.text[start:end]) == key:
                text = excerpt(page.text, start, end)
                found.append(
                    LikeMention(
                        task.pk,
                        page.leaf,
                        page.printed_number,
                        start,
                        end,
                        page.text_version,
                        span["link"],
                        text,
                        in_draft,
                    )
                )
    return found


def _changeable_tasks(project: Project, user: User) -> QuerySet[Task]:
    """Checks are among them, since leaving one out would give it away."""
    return own_tasks(project, user).exclude(batch__source=BatchSource.PRACTICE)


def _answer_spans(task: Task) -> list[SpanFields]:
    if task.state != TaskState.LABELLED or not task.latest:
        return []
    return [asdict(span) for span in spans_on(task.draw.page, task.latest)]


def _place(span: SpanFields, label_ids: Mapping[int, int]) -> Place:
    return span["start"], span["end"], label_ids.get(span["label"], span["label"])


def link_like_mentions(
    project: Project, user: User, choice: Choice, chosen: Sequence[Mapping[str, Any]], remember: bool
) -> tuple[int, Operation | None]:
    """Link the chosen mentions of a preview, but not one whose link has changed since. Returns how many were linked."""
    with locked(project):
        link = current_links(project, [choice.link], user.pk)[choice.link]
        operation = record(project.job_subject, LINK_LIKE_MENTIONS, "Linked like mentions.", user)
        if remember:
            _remember(project, user, choice, link, operation)
    wanted = [{**each, "label": choice.label, "before": each["link"], "after": link} for each in chosen]
    linked = 0
    for some in chunked(map_reduce(wanted, lambda each: each["task"]).values(), _TASKS_PER_TRANSACTION):
        began = time.monotonic()
        with locked(project) as project:
            if changes := _relink(project, user, [each for of_task in some for each in of_task]):
                operation.add_step("mentions_linked", project_id=project.pk, user_id=user.pk, changes=changes)
        linked += len(changes)
        let_others_write(began)
    if not operation.steps.exists():
        operation.delete()
        return 0, None
    # Admins who label read this under Activity, so it names neither the words nor the entity.
    operation.summarise(f"Linked {counted(linked, 'like mention')} in {choice.task.draw.book.identifier}.")
    return linked, operation


def unlink_mentions(project_id: int, user_id: int, changes: list[SpanFields]) -> Undone:
    """Give each mention its earlier link, in a new revision. One that has been changed since stays as it is."""
    with locked(Project(pk=project_id)) as project:
        links = current_links(project, {change["before"] for change in changes} - {""})
        backwards = [
            change | {"before": change["after"], "after": links.get(change["before"], "")} for change in changes
        ]
        undone = _relink(project, User.objects.get(pk=user_id), backwards)
    return Undone(Counter({"link": len(undone)}))


def _relink(project: Project, user: User, changes: list[SpanFields]) -> list[SpanFields]:
    """Each change has a task, a place in one version of its text, and two links. Returns those that were made."""
    label_ids = current_label_ids(project, ())
    merged = _merged_links(project, {change["before"] for change in changes})
    by_task = map_reduce(changes, lambda change: change["task"])
    tasks = _changeable_tasks(project, user).filter(pk__in=by_task)
    after_feedback = set(tasks.filter(has_had_feedback(user.pk)).values_list("pk", flat=True))
    made = []
    for task in tasks:
        by_place = {
            _place(change, label_ids): change | {"before": merged.get(change["before"], change["before"])}
            for change in _in_present_text(task, by_task[task.pk])
        }
        drafted = draft_spans(task)
        answered = _answer_spans(task)
        in_draft = _set_links(drafted, by_place, label_ids)
        in_answer = _set_links(answered, by_place, label_ids)
        if in_draft:
            task.draft = drafted
            store_draft(task)
        if in_answer:
            _revise(project, user, task, answered, task.pk in after_feedback)
        made += [by_place[place] for place in sorted(in_draft | in_answer)]
    return made


def _merged_links(project: Project, links: Iterable[str]) -> dict[str, str]:
    merged: dict[str, str] = {}
    for some in chunked(links, LINKS_AT_ONCE):
        rows = project.entities.filter(link__in=some, merged_into__isnull=False)
        merged.update(rows.values_list("link", "merged_into__link"))
    return merged


def _in_present_text(task: Task, changes: list[SpanFields]) -> list[SpanFields]:
    present = task.draw.page.text_version
    by_version = map_reduce(changes, lambda change: change["text_version"])
    return [
        change | {"text_version": present}
        for version, of_version in by_version.items()
        if version <= present
        for change in carried_fields(task, of_version, version)
    ]


def _set_links(
    spans: list[SpanFields], changes: Mapping[Place, SpanFields], label_ids: Mapping[int, int]
) -> set[Place]:
    changed = set()
    for span in spans:
        place = _place(span, label_ids)
        if (change := changes.get(place)) and span["link"] == change["before"] != change["after"]:
            span["link"] = change["after"]
            changed.add(place)
    return changed


def _revise(project: Project, user: User, task: Task, spans: list[SpanFields], after_feedback: bool) -> None:
    """The page has not been read again, so it keeps its version of the guidelines, and stays sent back if it was."""
    earlier = task.latest
    assert earlier
    sent_back = task.sent_back
    answer = Answer(
        id=uuid.uuid4(),
        task=task.pk,
        base_revision=earlier.revision,
        status=Status.LABELLED,
        spans=tuple(NewSpan(**span) for span in spans),
        comment=earlier.comment,
        text_version=task.draw.page.text_version,
    )
    add_revision(
        project,
        membership(project, user),
        task,
        answer,
        guidelines=earlier.guidelines,
        restores=earlier.restores or earlier.revision,  # so that it does not become the annotator's last page
        after_feedback=after_feedback,
        suggestions_shown=earlier.suggestions_shown,
    )
    if sent_back:
        Task.objects.filter(pk=task.pk).update(sent_back=sent_back)
    if task.trial == WORK:
        notify(answer_saved, project, page_id=task.draw.page_id)


def _remember(project: Project, user: User, choice: Choice, link: str, operation: Operation) -> None:
    """The latest choice for some words is the one that counts, so undoing it brings back the one before."""
    words = one_line(choice.words)
    of_book = project.remembered_links.filter(user=user, book=choice.task.draw.book_id, label=choice.label)
    latest = of_book.filter(words=words).select_related("entity").order_by("pk").last()
    if latest and latest.entity.link == link:
        return
    remembered = project.remembered_links.create(
        user=user,
        book_id=choice.task.draw.book_id,
        words=words,
        label_id=choice.label,
        entity=project.entities.get(link=link),
    )
    operation.add_step("link_remembered", remembered_id=remembered.pk)


def forget_link(remembered_id: int) -> Undone:
    RememberedLink.objects.filter(pk=remembered_id).delete()
    return Undone()
