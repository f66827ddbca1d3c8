"""Each labelled page with all its answers: whether they agree, and what is taken to be right."""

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
    STALE = "stale"  # an answer has changed, come or gone since the gold was decided
    WAITING = "waiting"  # disputed so far or sent back, and still with someone
    DECIDED = "decided"
    AGREED = "agreed"
    SINGLE = "single"


TO_DECIDE = (CaseStatus.DISPUTED, CaseStatus.STALE)


@dataclass(frozen=True)
class CaseAnswer:
    task_id: int
    annotation_id: int
    annotator_id: int
    annotator: str
    content: Content
    after_feedback: bool
    sent_back_at: datetime | None  # if it was sent back, and is still their last answer


@dataclass
class Case:
    draw_id: int
    rules: Answers  # of the project's kind
    answers: list[CaseAnswer]
    waiting: bool  # someone has it in hand, or a batch will give it to them
    all_answers_in: bool
    gold: Gold | None = None
    gold_content: Content | None = None
    decided_on: dict[int, Content] | None = None  # by task

    @property
    def basis(self) -> list[int]:
        return sorted(each.annotation_id for each in self.answers)

    @property
    def sent_back(self) -> bool:
        """An answer was sent back, and since then the page has been neither answered again by them nor decided."""
        times = [each.sent_back_at for each in self.answers if each.sent_back_at]
        return any(not self.gold or time > self.gold.created_at for time in times)

    @cached_property
    def status(self) -> CaseStatus:
        contents = {each.task_id: each.content for each in self.answers}
        if self.gold and self.decided_on != contents:
            return CaseStatus.STALE
        if self.gold and not self.sent_back:
            return CaseStatus.DECIDED
        if self.sent_back or len(set(contents.values())) > 1:
            return CaseStatus.WAITING if self.waiting else CaseStatus.DISPUTED
        return CaseStatus.AGREED if len(self.answers) > 1 else CaseStatus.SINGLE

    @property
    def settled_answer(self) -> Content | None:
        """The page's settled answer, for every use. It has none while it is disputed, stale or sent back."""
        if self.status in (CaseStatus.AGREED, CaseStatus.SINGLE):
            return self.answers[0].content
        return self.gold_content if self.status == CaseStatus.DECIDED else None

    @property
    def finished(self) -> bool:
        """It has been decided, or all its planned answers are in, even if that is one."""
        return self.status == CaseStatus.DECIDED or self.all_answers_in

    @property
    def rows(self) -> list[Content]:
        """What is compared: each person's answer, and then the gold if there is one."""
        return [each.content for each in self.answers] + ([self.gold_content] if self.gold_content else [])

    @cached_property
    def disputes(self) -> list[Dispute]:
        return self.rules.disputes(self.rows)

    @property
    def agreed_spans(self) -> frozenset[Span]:
        return frozenset.intersection(*(row.spans for row in self.rows))

    def proposal(self, dispute: Dispute) -> int | None:
        """The row that settles it already: the gold, unless an answer has changed here since; or else a majority."""
        if self.gold:
            return None if self._has_changed(dispute) else len(self.answers)
        return self._majority(dispute)

    def _majority(self, dispute: Dispute) -> int | None:
        return majority([(each.content.without_spans, dispute.options[row]) for row, each in enumerate(self.answers)])

    def follows_majority(self, dispute: Dispute, answer: Content) -> bool:
        if (row := self._majority(dispute)) is None:
            return False
        here = answer.spans & frozenset().union(*dispute.options)
        return answer.without_spans == self.rows[row].without_spans and here == dispute.options[row]

    def _has_changed(self, dispute: Dispute) -> bool:
        assert self.decided_on is not None and self.gold_content  # noqa: PT018
        here = frozenset().union(*dispute.options)
        before = {each: self.decided_on.get(each.task_id, self.gold_content) for each in self.answers}
        return any(
            old.without_spans != new.content.without_spans or here & (old.spans ^ new.content.spans)
            for new, old in before.items()
        )

    def by_majority(self) -> Content | None:
        """None if any dispute is a tie, or an answer that would vote was sent back."""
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
    """Those with two or more answers, or gold, or an answer that was sent back. No other needs a second look."""
    labelled = project.tasks.filter(LABELLED_WORK)
    shared = labelled.values("draw").annotate(answers=Count("pk")).filter(answers__gt=1).values_list("draw", flat=True)
    return sorted({*shared, *reviewed_draws(project).values_list("pk", flat=True)})


def reviewed_draws(project: Project) -> QuerySet[Draw]:
    """Those that an adjudicator has ever decided or sent back. Any other stands by its answers alone."""
    return project.draws.filter(Q(gold__isnull=False) | ever_sent_back())


def ever_sent_back() -> Exists:
    """For a row of draws."""
    return Exists(_sendings_back().filter(draw=OuterRef("pk")))


def _sendings_back() -> QuerySet[Feedback]:
    return Feedback.objects.exclude(comment="")


def case_of(snapshot: Snapshot, draw: Draw) -> Case:
    if not (case := next(cases(snapshot, [draw.pk]), None)):
        raise Http404
    return case


def cases(snapshot: Snapshot, draw_ids: Iterable[int]) -> Iterator[Case]:
    """In the order given. A draw with neither a label nor gold has none."""
    for some in chunked(draw_ids, _DRAWS_AT_ONCE):
        yield from _load(snapshot, some)


def _load(snapshot: Snapshot, draw_ids: list[int]) -> Iterator[Case]:
    answers = _case_answers(snapshot, draw_ids)
    then = Gold.objects.filter(draw__in=draw_ids, pk__lte=snapshot.last_gold)
    golds = {gold.draw_id: gold for gold in then.select_related("decided_by").order_by("pk")}
    decided = gold_contents(snapshot.labels, [gold.pk for gold in golds.values()])
    said = _bases(snapshot, golds.values(), answers)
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
            case.decided_on = dict(said[annotation] for annotation in gold.basis)
        if case.rows:
            yield case


def _case_answers(snapshot: Snapshot, draw_ids: list[int]) -> dict[int, list[CaseAnswer]]:
    """By draw, in the order of their authors' names."""
    # Not `Task.sent_back`, which is cleared when its annotator leaves, and by answers later than the snapshot.
    sendings = _sendings_back().filter(draw=OuterRef("task__draw"), user=OuterRef("task__annotator"))
    sendings = sendings.filter(created_at__gt=OuterRef("created_at"), created_at__lte=snapshot.taken_at)
    labelled = snapshot.answers().filter(task__draw__in=draw_ids, status=Status.LABELLED)
    labelled = labelled.annotate(sent_back_at=Subquery(sendings.order_by("-pk").values("created_at")[:1]))
    author = ("task__annotator", "task__annotator__username")
    rows = list(labelled.values_list("pk", "task__draw", "task", *author, "after_feedback", "sent_back_at"))
    said = annotation_contents(snapshot.labels, [annotation for annotation, *_ in rows])
    answers = defaultdict(list)
    for annotation, draw, task, user, username, after_feedback, sent_back_at in rows:
        name = snapshot.author_name(username)
        answers[draw].append(CaseAnswer(task, annotation, user, name, said[annotation], after_feedback, sent_back_at))
    for of_draw in answers.values():
        of_draw.sort(key=lambda each: each.annotator)
    return answers


def _bases(
    snapshot: Snapshot, golds: Iterable[Gold], answers: dict[int, list[CaseAnswer]]
) -> dict[int, tuple[int, Content]]:
    """By annotation: the task and content of each that the golds were decided on. Most are among the versions."""
    said = {each.annotation_id: (each.task_id, each.content) for of_draw in answers.values() for each in of_draw}
    revised = {annotation for gold in golds for annotation in gold.basis if annotation not in said}
    contents = annotation_contents(snapshot.labels, revised)
    for annotation, task in Annotation.objects.filter(pk__in=revised).values_list("pk", "task"):
        said[annotation] = (task, contents[annotation])
    return said


def _waiting(draw_ids: list[int]) -> set[int]:
    in_hand = Task.objects.filter(Q(state__in=HELD) | Q(sent_back__isnull=False))
    return _draws_with_work(draw_ids, in_hand, Opening.objects.filter(batch__isnull=False))


def unfinished_draws(project: Project) -> set[int]:
    """Those with an answer that still lack a planned one."""
    return _short_of_answers(Snapshot.of(project), project.tasks.filter(latest__isnull=False).values("draw"))


def _short_of_answers(snapshot: Snapshot, draw_ids: Iterable[Any]) -> set[int]:
    """A task that was answered only after the snapshot counts as still in hand."""
    answered_then = Exists(snapshot.answers().filter(task=OuterRef("pk")))
    answered_since = Q(latest__gt=snapshot.last_annotation) & ~answered_then
    in_hand = Task.objects.filter(Q(state__in=HELD) | answered_since, surplus=False)
    return _draws_with_work(draw_ids, in_hand, Opening.objects.all())


def _draws_with_work(draw_ids: Iterable[Any], tasks: QuerySet[Task], openings: QuerySet[Opening]) -> set[int]:
    return {
        draw
        for work in (tasks, openings)
        for draw in work.filter(draw__in=draw_ids, trial=WORK).values_list("draw", flat=True)
    }
