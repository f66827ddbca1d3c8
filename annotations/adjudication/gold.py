"""Deciding a page's gold answer, and sending answers back to their annotators."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from django.contrib.auth.models import User

from annotations.adjudication.cases import Case, case_of
from annotations.adjudication.decisions import Citation, record_decisions
from annotations.adjudication.span_notes import SpanNotes
from annotations.core.contents import Content, NewContent, NewSpan, annotation_contents
from annotations.core.current_details import current_spans
from annotations.core.locking import locked
from annotations.core.signals import answer_saved, notify
from annotations.core.snapshot import Snapshot
from annotations.core.span_names import refresh_span_names
from annotations.core.span_rows import SpanValues, named_span
from annotations.core.stored_relations import StoredRelation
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
    ServedCase,
    Status,
    TaskState,
)
from api_base.refusals import Conflict, Refusal
from corpus.models import Page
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
    text_changed: bool = False
    link: str = ""
    attributes: dict[str, Any] = field(default_factory=dict)
    relations: list[StoredRelation] = field(default_factory=list)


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
    text_version: int | None = None  # None for the version that was last sent to the adjudicator


def decide(project: Project, by: User, draw: Draw, decided_answer: DecidedAnswer) -> None:
    """Check and save a gold answer. If it is sent twice, as after a lost reply, it is saved once."""
    digest = hashlib.sha256(repr(decided_answer).encode()).hexdigest()
    with locked(project) as project:
        if not draw.golds.filter(decided_by=by, request_digest=digest).exists():
            snapshot = Snapshot.of(project)
            # The case is read as the adjudicator saw it, since their offsets and citations refer to that.
            version = snapshot.text_versions.pin(draw.page_id, _version_meant(draw, by, decided_answer.text_version))
            case = case_of(snapshot, draw)
            _check_unchanged(snapshot, case, by, decided_answer)
            marked = [NewSpan(span.start, span.end, span.label) for span in decided_answer.spans]
            content = NewContent(decided_answer.label, marked, decided_answer.value, version)
            check_content(project, content, Status.LABELLED, draw.page_id)
            _check_citations(project, case, decided_answer.citations)
            save_gold(snapshot, by, case, _with_current_labels(project, decided_answer), request_digest=digest)
        # Also on a retry, since the first try may have died between saving and notifying.
        notify(answer_saved, project, page_id=draw.page_id)


def note_case_served(draw: Draw, to: User) -> None:
    if version := draw.page.text_version:
        ServedCase.objects.update_or_create(draw=draw, user=to, defaults={"text_version": version})


def _version_meant(draw: Draw, by: User, sent: int | None) -> int:
    present = draw.page.text_version
    if sent is None:
        served = ServedCase.objects.filter(draw=draw, user=by).first() if present else None
        return served.text_version if served else 0
    if sent > present:
        raise Refusal(f"This page's text has no version {sent}.")
    return sent


def _check_citations(project: Project, case: Case, citations: Collection[Citation]) -> None:
    if max((each.rule or 0 for each in citations), default=0) > last_rule_number(project):
        raise Refusal("The guidelines have no rule with that number.")
    if any(each.dispute is not None and each.dispute >= len(case.disputes) for each in citations):
        raise Refusal(f"The page has {counted(len(case.disputes), 'dispute')}, which count from 0.")


def _with_current_labels(project: Project, answer: DecidedAnswer) -> DecidedAnswer:
    current = current_label_ids(project, [answer.label, *(span.label for span in answer.spans)])
    spans = current_spans(project, answer.spans, current)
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
    said = annotation_contents(snapshot.labels, annotations.values(), snapshot.text_versions)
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
        text_version=case.text_version,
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
    details: dict[str, Any] = {"link": span.link, "attributes": span.attributes, "relations": span.relations}
    return named_span(SpanValues(0, span.start, span.end, span.label, text_changed=False, **details), snapshot.labels)


def _save_spans(snapshot: Snapshot, case: Case, gold: Gold, spans: dict[Span, DecidedSpan]) -> None:
    text, present_version = Page.objects.values_list("text", "text_version").get(pk=case.page_id)
    notes = SpanNotes(snapshot, [case])
    GoldSpan.objects.bulk_create(
        GoldSpan(
            gold=gold,
            start=span.start,
            end=span.end,
            label_id=decided.label,
            note=notes.noted(case, span).note if decided.note is None else decided.note,
            unsure=decided.unsure,
            text_changed=decided.text_changed,
            name=name_in(text[span.start : span.end]),
            link=decided.link,
            attributes=decided.attributes,
            relations=decided.relations,
        )
        for span, decided in sorted(spans.items())
    )
    if case.text_version != present_version:
        refresh_span_names([case.page_id])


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
