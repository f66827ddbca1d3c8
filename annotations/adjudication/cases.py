"""A case is an item with everyone's answers. It says whether they agree, and what the settled answer is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.http import Http404
from more_itertools import chunked

from annotations.core.contents import Content, annotation_contents, gold_contents
from annotations.core.kind_parts import Answers
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import kind_of
from annotations.models import (
    HELD,
    LABELLED_WORK,
    WORK,
    Annotation,
    Draw,
    Feedback,
    Gold,
    Opening,
    Project,
    Status,
    Task,
)
from formats.annotated.documents import Span
from measures.disputes import Dispute, majority

_DRAWS_AT_ONCE = 400


class CaseStatus(StrEnum):
    DISPUTED = "disputed"
    STALE = "stale"  # an answer has changed, come or gone since the gold was decided, or the gold is set aside
    WAITING = "waiting"  # disputed or sent back, but someone has yet to answer
    DECIDED = "decided"
    AGREED = "agreed"
    SINGLE = "single"


TO_DECIDE = (CaseStatus.DISPUTED, CaseStatus.STALE)


@dataclass(frozen=True)
class CaseAnswer:
    """One person's latest answer to the item."""

    task_id: int
    annotation_id: int
    annotator_id: int
    annotator: str
    page_id: int
    content: Content
    after_feedback: bool
    sent_back_at: datetime | None  # if it was sent back, and is still their last answer


@dataclass
class Case:
    draw_id: int
    rules: Answers  # of the project's kind
    answers: list[CaseAnswer]
    waiting: bool  # someone holds it, or a batch will give it to them
    all_answers_in: bool
    page_id: int = 0
    text_version: int = 0  # of the page's text that its spans are read in
    gold: Gold | None = None
    gold_content: Content | None = None
    decided_on: dict[int, Content] | None = None  # the answers that the gold was decided on, by task

    @property
    def basis(self) -> list[int]:
        """The ids of the answers. A gold answer stores them, to tell later whether it is stale."""
        return sorted(each.annotation_id for each in self.answers)

    @property
    def sent_back(self) -> bool:
        """Whether an answer was sent back, and has since been neither revised nor overruled by a decision."""
        times = [each.sent_back_at for each in self.answers if each.sent_back_at]
        return any(not self.gold or time > self.gold.created_at for time in times)

    @cached_property
    def status(self) -> CaseStatus:
        contents = {each.task_id: each.content for each in self.answers}
        if self.gold and (self.gold.set_aside or self.decided_on != contents):
            return CaseStatus.STALE
        if self.gold and not self.sent_back:
            return CaseStatus.DECIDED
        if self.sent_back or len(set(contents.values())) > 1:
            return CaseStatus.WAITING if self.waiting else CaseStatus.DISPUTED
        return CaseStatus.AGREED if len(self.answers) > 1 else CaseStatus.SINGLE

    @property
    def settled_answer(self) -> Content | None:
        """The gold, or what all annotators agreed on. None while it is disputed, stale or sent back."""
        if self.status in (CaseStatus.AGREED, CaseStatus.SINGLE):
            return self.answers[0].content
        return self.gold_content if self.status == CaseStatus.DECIDED else None

    @property
    def finished(self) -> bool:
        """Whether the item has been decided, or has all its planned answers."""
        return self.status == CaseStatus.DECIDED or self.all_answers_in

    @property
    def rows(self) -> list[Content]:
        """What is compared: each person's answer, and then the gold if there is one."""
        rows = [each.content for each in self.answers]
        if self.gold_content:
            rows.append(self.gold_content)
        return rows

    @cached_property
    def changed_spans(self) -> frozenset[Span]:
        """Those that need a look, since their words were corrected: the gold's, or failing that the annotators'."""
        if self.gold_content:
            return self.gold_content.changed_spans
        return frozenset().union(*(each.content.changed_spans for each in self.answers))

    @cached_property
    def disputes(self) -> list[Dispute]:
        return self.rules.disputes(self.rows)

    @property
    def agreed_spans(self) -> frozenset[Span]:
        return frozenset.intersection(*(row.spans for row in self.rows))

    def proposal(self, dispute: Dispute) -> int | None:
        """Return the row that already settles a dispute.

        That is the gold, unless an answer has since changed at this place. Without gold, it is the majority's row.
        """
        if self.gold:
            return None if self.gold.set_aside or self._has_changed(dispute) else len(self.answers)
        return self._majority(dispute)

    def _majority(self, dispute: Dispute) -> int | None:
        return majority([(each.content.without_spans, dispute.options[row]) for row, each in enumerate(self.answers)])

    def follows_majority(self, dispute: Dispute, answer: Content) -> bool:
        row = self._majority(dispute)
        if row is None:
            return False
        here = answer.spans & frozenset().union(*dispute.options)
        return answer.without_spans == self.rows[row].without_spans and here == dispute.options[row]

    def _has_changed(self, dispute: Dispute) -> bool:
        assert self.decided_on is not None and self.gold_content  # noqa: PT018
        here = frozenset().union(*dispute.options)
        for answer in self.answers:
            old = self.decided_on.get(answer.task_id, self.gold_content)
            new = answer.content
            if old.without_spans != new.without_spans or here & (old.spans ^ new.spans):
                return True
        return False

    def by_majority(self) -> Content | None:
        """Return the answer that wins each dispute by majority. None if there is a tie, or it was sent back."""
        if self.sent_back:
            return None
        chosen = self.rows[0]
        spans = self.agreed_spans
        for dispute in self.disputes:
            row = self.proposal(dispute)
            if row is None:
                return None
            chosen = self.rows[row]
            spans |= dispute.options[row]
        return replace(chosen, spans=spans)


def contested_draws(project: Project) -> list[int]:
    """Return the draws that have several answers, gold, or an answer that was sent back."""
    labelled = project.tasks.filter(LABELLED_WORK)
    shared = labelled.values("draw").annotate(answers=Count("pk")).filter(answers__gt=1).values_list("draw", flat=True)
    return sorted({*shared, *reviewed_draws(project).values_list("pk", flat=True)})


def reviewed_draws(project: Project) -> QuerySet[Draw]:
    """Return the draws that an adjudicator has ever decided or sent back."""
    return project.draws.filter(Q(gold__isnull=False) | ever_sent_back())


def ever_sent_back() -> Exists:
    """A filter for the draws of which an answer was ever sent back."""
    return Exists(_send_backs().filter(draw=OuterRef("pk")))


def _send_backs() -> QuerySet[Feedback]:
    return Feedback.objects.exclude(comment="")


def case_of(snapshot: Snapshot, draw: Draw) -> Case:
    if not (case := next(cases(snapshot, [draw.pk]), None)):
        raise Http404
    return case


def cases(snapshot: Snapshot, draw_ids: Iterable[int]) -> Iterator[Case]:
    """Yield the draws' cases in the order given. A draw with neither a labelled answer nor gold has none."""
    for some in chunked(draw_ids, _DRAWS_AT_ONCE):
        yield from _load(snapshot, some)


def _load(snapshot: Snapshot, draw_ids: list[int]) -> Iterator[Case]:
    answers = _case_answers(snapshot, draw_ids)
    golds_so_far = Gold.objects.filter(draw__in=draw_ids, pk__lte=snapshot.last_gold)
    golds = {gold.draw_id: gold for gold in golds_so_far.select_related("decided_by", "draw").order_by("pk")}
    decided = gold_contents(snapshot.labels, [gold.pk for gold in golds.values()], snapshot.text_versions)
    decided_on = _answers_decided_on(snapshot, golds.values(), answers)
    waiting = _waiting(draw_ids)
    short_of_answers = snapshot.unfinished_draws
    if short_of_answers is None:
        short_of_answers = frozenset(_short_of_answers(snapshot, draw_ids))
    rules = kind_of(snapshot.project).answers
    for draw in draw_ids:
        case = Case(draw, rules, answers[draw], waiting=draw in waiting, all_answers_in=draw not in short_of_answers)
        if gold := golds.get(draw):
            case.gold = gold
            case.gold_content = decided[gold.pk]
            case.decided_on = dict(decided_on[annotation] for annotation in gold.basis)
        if case.rows:
            case.page_id = gold.draw.page_id if gold else case.answers[0].page_id
            case.text_version = snapshot.text_versions.of(case.page_id)
            yield case


def _case_answers(snapshot: Snapshot, draw_ids: list[int]) -> dict[int, list[CaseAnswer]]:
    """Return each draw's answers, in the order of their authors' names."""
    # Not `Task.sent_back`, which is cleared when its annotator leaves, and by answers later than the snapshot.
    send_backs = _send_backs().filter(draw=OuterRef("task__draw"), user=OuterRef("task__annotator"))
    send_backs = send_backs.filter(created_at__gt=OuterRef("created_at"), created_at__lte=snapshot.taken_at)
    labelled = snapshot.answers().filter(task__draw__in=draw_ids, status=Status.LABELLED)
    labelled = labelled.annotate(sent_back_at=Subquery(send_backs.order_by("-pk").values("created_at")[:1]))
    author = ("task__annotator", "task__annotator__username")
    rows = list(
        labelled.values_list("pk", "task__draw", "task__draw__page", "task", *author, "after_feedback", "sent_back_at")
    )
    contents_by_id = annotation_contents(
        snapshot.labels, [annotation for annotation, *_ in rows], snapshot.text_versions
    )
    answers = defaultdict(list)
    for annotation, draw, page, task, user, username, after_feedback, sent_back_at in rows:
        answers[draw].append(
            CaseAnswer(
                task_id=task,
                annotation_id=annotation,
                annotator_id=user,
                annotator=snapshot.author_name(username),
                page_id=page,
                content=contents_by_id[annotation],
                after_feedback=after_feedback,
                sent_back_at=sent_back_at,
            )
        )
    for of_draw in answers.values():
        of_draw.sort(key=lambda each: each.annotator)
    return answers


def _answers_decided_on(
    snapshot: Snapshot, golds: Iterable[Gold], answers: dict[int, list[CaseAnswer]]
) -> dict[int, tuple[int, Content]]:
    """Return the task and content of each annotation that the golds were decided on. Only revised ones are loaded."""
    contents_by_id = {
        each.annotation_id: (each.task_id, each.content) for of_draw in answers.values() for each in of_draw
    }
    revised = {annotation for gold in golds for annotation in gold.basis if annotation not in contents_by_id}
    contents = annotation_contents(snapshot.labels, revised, snapshot.text_versions)
    for annotation, task in Annotation.objects.filter(pk__in=revised).values_list("pk", "task"):
        contents_by_id[annotation] = (task, contents[annotation])
    return contents_by_id


def _waiting(draw_ids: list[int]) -> set[int]:
    held = Task.objects.filter(Q(state__in=HELD) | Q(sent_back__isnull=False))
    return _draws_with_work(draw_ids, held, Opening.objects.filter(batch__isnull=False))


def unfinished_draws(project: Project) -> set[int]:
    """Return the draws that have an answer, but not yet all that are planned."""
    return _short_of_answers(Snapshot.of(project), project.tasks.filter(latest__isnull=False).values("draw"))


def _short_of_answers(snapshot: Snapshot, draw_ids: Iterable[Any]) -> set[int]:
    """A task that was answered only after the snapshot counts as still held."""
    answered_then = Exists(snapshot.answers().filter(task=OuterRef("pk")))
    answered_since = Q(latest__gt=snapshot.last_annotation) & ~answered_then
    held = Task.objects.filter(Q(state__in=HELD) | answered_since, surplus=False)
    return _draws_with_work(draw_ids, held, Opening.objects.all())


def _draws_with_work(draw_ids: Iterable[Any], tasks: QuerySet[Task], openings: QuerySet[Opening]) -> set[int]:
    return {
        draw
        for work in (tasks, openings)
        for draw in work.filter(draw__in=draw_ids, trial=WORK).values_list("draw", flat=True)
    }
