"""Deciding a page's gold answer, and sending answers back to their annotators."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from django.contrib.auth.models import User

from annotations.adjudication.cases import Case, case_of
from annotations.adjudication.decisions import Citation, record_decisions
from annotations.adjudication.span_notes import SpanNotes
from annotations.core.contents import Content, NewContent, NewSpan, annotation_contents
from annotations.core.locking import locked
from annotations.core.signals import answer_saved, notify
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import check_content
from annotations.guidelines.actions import last_rule_number
from annotations.labels.current_ids import current_label_ids
from annotations.models import (
    CAN_LABEL,
    WORK,
    Annotation,
    Draw,
    Feedback,
    Gold,
    GoldMethod,
    GoldSpan,
    Project,
    Status,
    TaskState,
)
from api_base.refusals import Conflict, Refusal
from formats.annotated.documents import Span
from formats.mentions import name_in
from formats.messages import counted


@dataclass(frozen=True)
class DecidedSpan:
    start: int
    end: int
    label: int
    note: str | None = None  # None to keep the note of the last gold, or else those of its annotators
    unsure: bool = False


@dataclass(frozen=True)
class DecidedAnswer:
    """A gold answer as the adjudicator gave it, before it is checked and saved."""

    basis: list[int]  # the ids of the answers that the adjudicator saw
    base_gold: int | None  # the gold that they saw
    label: int | None = None
    spans: tuple[DecidedSpan, ...] = ()
    citations: tuple[Citation, ...] = ()
    known: bool = False
    comment: str = ""
    value: Any = None


def decide(project: Project, by: User, draw: Draw, decided_answer: DecidedAnswer) -> None:
    """Check and save a gold answer. If it is sent twice, as after a lost reply, it is saved once."""
    digest = hashlib.sha256(repr(decided_answer).encode()).hexdigest()
    with locked(project) as project:
        if not draw.golds.filter(decided_by=by, request_digest=digest).exists():
            snapshot = Snapshot.of(project)
            case = case_of(snapshot, draw)
            _check_unchanged(snapshot, case, by, decided_answer)
            marked = [NewSpan(span.start, span.end, span.label) for span in decided_answer.spans]
            content = NewContent(decided_answer.label, marked, decided_answer.value)
            check_content(project, content, Status.LABELLED, draw.page_id)
            _check_citations(project, case, decided_answer.citations)
            save_gold(snapshot, by, case, _with_current_labels(project, decided_answer), request_digest=digest)
        # Also on a retry, since the first try may have died between saving and notifying.
        notify(answer_saved, project, page_id=draw.page_id)


def _check_citations(project: Project, case: Case, citations: Collection[Citation]) -> None:
    if max((each.rule or 0 for each in citations), default=0) > last_rule_number(project):
        raise Refusal("The guidelines have no rule with that number.")
    if any(each.dispute is not None and each.dispute >= len(case.disputes) for each in citations):
        raise Refusal(f"The page has {counted(len(case.disputes), 'dispute')}, which count from 0.")


def _with_current_labels(project: Project, answer: DecidedAnswer) -> DecidedAnswer:
    current = current_label_ids(project, [answer.label, *(span.label for span in answer.spans)])
    spans = tuple(replace(span, label=current[span.label]) for span in answer.spans)
    return replace(answer, label=answer.label and current[answer.label], spans=spans)


def _check_unchanged(snapshot: Snapshot, case: Case, by: User, decided_answer: DecidedAnswer) -> None:
    if not case.gold and decided_answer.base_gold:
        raise Conflict("The decision that you started from has been undone. Reload the page.")
    if case.gold and case.gold.pk != decided_answer.base_gold:
        who = "You have" if case.gold.decided_by == by else f"{case.gold.decided_by.username} has"
        raise Conflict(f"{who} decided this page meanwhile. Reload it to see how.")
    if sorted(decided_answer.basis) != case.basis and not _says_the_same(snapshot, case, decided_answer.basis):
        raise Conflict("An answer to this page has changed meanwhile. Reload it to see how.")


def _says_the_same(snapshot: Snapshot, case: Case, basis: list[int]) -> bool:
    """Whether the answers have been revised since only in their comments and notes."""
    seen = Annotation.objects.filter(pk__in=basis, task__draw=case.draw_id, status=Status.LABELLED)
    annotations = dict(seen.values_list("task", "pk"))
    said = annotation_contents(snapshot.labels, annotations.values())
    then = {task: said[annotation] for task, annotation in annotations.items()}
    return len(then) == len(basis) and then == {each.task_id: each.content for each in case.answers}


def save_gold(
    snapshot: Snapshot,
    by: User,
    case: Case,
    decided_answer: DecidedAnswer,
    method: str = GoldMethod.ADJUDICATED,
    request_digest: str = "",
) -> Gold:
    """Save a gold answer with its spans and decisions. Needs the project's lock, and a snapshot taken under it."""
    gold = Gold.objects.create(
        draw_id=case.draw_id,
        label_id=decided_answer.label,
        value=decided_answer.value,
        method=method,
        basis=case.basis,
        known=decided_answer.known,
        comment=decided_answer.comment,
        decided_by=by,
        request_digest=request_digest,
    )
    spans = {_as_compared(snapshot, span): span for span in decided_answer.spans}
    if spans:
        _save_spans(snapshot, case, gold, spans)
    label = snapshot.labels[decided_answer.label].name if decided_answer.label else ""
    record_decisions(case, gold, Content(label, frozenset(spans), decided_answer.value), decided_answer.citations)
    Draw.objects.filter(pk=case.draw_id).update(gold=gold)
    snapshot.project.answer_count += 1  # the model has something new to learn
    snapshot.project.save(update_fields=["answer_count"])
    return gold


def _as_compared(snapshot: Snapshot, span: DecidedSpan) -> Span:
    label = snapshot.labels[span.label]
    return Span(span.start, span.end, label.name, region=label.region)


def _save_spans(snapshot: Snapshot, case: Case, gold: Gold, spans: dict[Span, DecidedSpan]) -> None:
    text = Draw.objects.values_list("page__text", flat=True).get(pk=case.draw_id)
    notes = SpanNotes(snapshot, [case])
    GoldSpan.objects.bulk_create(
        GoldSpan(
            gold=gold,
            start=span.start,
            end=span.end,
            label_id=decided.label,
            note=notes.noted(case, span).note if decided.note is None else decided.note,
            unsure=decided.unsure,
            name=name_in(text[span.start : span.end]),
        )
        for span, decided in sorted(spans.items())
    )


def send_back(project: Project, draw: Draw, task_ids: Collection[int], comment: str) -> None:
    """Make the page each annotator's next task. It has no settled answer until they reply, or it is decided."""
    with locked(project) as project:
        if not project.pool.filter(item=draw.item).exists():
            raise Refusal("The page's collection has been taken out of this project, so it cannot be sent back.")
        tasks = list(draw.tasks.filter(pk__in=task_ids, trial=WORK, state=TaskState.LABELLED))
        if len(tasks) < len(set(task_ids)):
            raise Conflict("One of those answers has been taken back meanwhile. Reload the page.")
        able = project.memberships.filter(CAN_LABEL)
        for task in tasks:
            if not able.filter(user=task.annotator_id).exists():
                raise Refusal(f"{task.annotator.username} cannot label here, so nothing can be sent back to them.")
            task.sent_back = Feedback.objects.create(draw=draw, user_id=task.annotator_id, comment=comment)
            task.save(update_fields=["sent_back"])
        notify(answer_saved, project, page_id=draw.page_id)
