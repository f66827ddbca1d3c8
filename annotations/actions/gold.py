"""Deciding the right answer to a page, and sending a page back."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from django.contrib.auth.models import User

from annotations.actions.answers import NewSpan, check_content, present_labels
from annotations.actions.guidelines import last_rule_number
from annotations.actions.locking import locked
from annotations.models import (
    CAN_LABEL,
    WORK,
    Decision,
    Draw,
    Feedback,
    Gold,
    GoldMethod,
    GoldSpan,
    Project,
    Status,
    TaskState,
)
from annotations.reports.cases import Case, case_of
from annotations.reports.contents import Content
from annotations.reports.snapshot import Snapshot
from annotations.signals import answer_saved, tell
from api_base.refusals import Conflict, Refusal
from formats.annotated.documents import Span
from formats.mentions import name_in
from measures.disputes import Dispute


@dataclass(frozen=True)
class Citation:
    dispute: int | None  # its place in the case's list; None for the page as a whole
    rule: int | None = None
    cause: str = ""


@dataclass(frozen=True)
class Ruling:
    basis: list[int]  # as the case gave it
    base_gold: int | None
    label: int | None = None
    spans: tuple[NewSpan, ...] = ()
    citations: tuple[Citation, ...] = ()
    known: bool = False
    comment: str = ""


def decide(project: Project, by: User, draw: Draw, ruling: Ruling) -> None:
    with locked(project) as project:
        case = case_of(Snapshot.of(project), draw)
        if ruling.base_gold != (case.gold and case.gold.pk):
            raise Conflict("Someone has decided this page meanwhile. Reload it to see how.")
        if sorted(ruling.basis) != case.basis:
            raise Conflict("An answer to this page has changed meanwhile. Reload it to see how.")
        check_content(project, draw, Status.LABELLED, ruling.label, ruling.spans)
        if max((each.rule or 0 for each in ruling.citations), default=0) > last_rule_number(project):
            raise Refusal("The guidelines have no rule with that number.")
        if any(each.dispute is not None and each.dispute >= len(case.disputes) for each in ruling.citations):
            raise Refusal(f"The page has {len(case.disputes)} disputes, which count from 0.")
        now = present_labels(project, [ruling.label, *(span.label for span in ruling.spans)])
        spans = tuple(replace(span, label=now[span.label]) for span in ruling.spans)
        keep_gold(project, by, case, replace(ruling, label=ruling.label and now[ruling.label], spans=spans))
        tell(answer_saved, project, page_id=draw.page_id)


def keep_gold(project: Project, by: User, case: Case, ruling: Ruling, method: str = GoldMethod.ADJUDICATED) -> Gold:
    gold = Gold.objects.create(
        draw_id=case.draw_id,
        label_id=ruling.label,
        method=method,
        basis=case.basis,
        known=ruling.known,
        comment=ruling.comment,
        decided_by=by,
    )
    distinct = sorted({(span.start, span.end, span.label) for span in ruling.spans})
    text = Draw.objects.values_list("page__text", flat=True).get(pk=case.draw_id) if distinct else ""
    GoldSpan.objects.bulk_create(
        GoldSpan(gold=gold, start=a, end=b, label_id=label, name=name_in(text[a:b])) for a, b, label in distinct
    )
    cited = {citation.dispute: citation for citation in ruling.citations}
    disputes: dict[int | None, Dispute | None] = dict(enumerate(case.disputes))
    names = dict(project.labels.values_list("pk", "name"))
    answer = Content(names.get(ruling.label or 0, ""), frozenset(Span(a, b, names[label]) for a, b, label in distinct))
    decisions = []
    for place, dispute in (disputes | ({None: None} if None in cited else {})).items():
        citation = cited.get(place, Citation(place))
        where = {"kind": dispute.kind, "start": dispute.start, "end": dispute.end} if dispute else {}
        usual = dispute is not None and case.follows_majority(dispute, answer)
        if dispute or citation.rule or citation.cause:
            decisions.append(
                Decision(gold=gold, rule=citation.rule, cause=citation.cause, with_majority=usual, **where)
            )
    Decision.objects.bulk_create(decisions)
    Draw.objects.filter(pk=case.draw_id).update(gold=gold)
    project.answer_count += 1  # the model has something new to learn
    project.save(update_fields=["answer_count"])
    return gold


def send_back(project: Project, draw: Draw, task_ids: Collection[int], comment: str) -> None:
    """It comes first in each one's hand. The page has no settled answer until they give another, or it is decided."""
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
        tell(answer_saved, project, page_id=draw.page_id)
