"""Each labelled page with all its answers: whether they agree, and what is taken to be right."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from django.db.models import Count, Q
from django.http import Http404
from more_itertools import chunked

from annotations.models import HELD, VOTES, WORK, Annotation, Draw, Gold, Opening, Project, Status, Task
from annotations.reports.contents import Content, annotation_contents, gold_contents
from annotations.reports.snapshot import Snapshot
from formats.annotated.documents import Span
from measures.disputes import Dispute, DisputeKind, find_disputes, majority

_DRAWS_AT_ONCE = 400


class Standing(StrEnum):
    DISPUTED = "disputed"
    STALE = "stale"  # an answer has changed, come or gone since the gold was decided
    WAITING = "waiting"  # disputed so far, and still with someone
    DECIDED = "decided"
    AGREED = "agreed"
    SINGLE = "single"


TO_DECIDE = (Standing.DISPUTED, Standing.STALE)


@dataclass(frozen=True)
class Version:
    task_id: int
    annotation_id: int
    annotator_id: int
    annotator: str
    content: Content
    after_feedback: bool


@dataclass
class Case:
    draw_id: int
    versions: list[Version]
    waiting: bool
    gold: Gold | None = None
    gold_content: Content | None = None
    decided_on: dict[int, Content] | None = None  # by task

    @property
    def basis(self) -> list[int]:
        return sorted(version.annotation_id for version in self.versions)

    @cached_property
    def standing(self) -> Standing:
        if self.gold:
            unchanged = self.decided_on == {version.task_id: version.content for version in self.versions}
            return Standing.DECIDED if unchanged else Standing.STALE
        if len({version.content for version in self.versions}) > 1:
            return Standing.WAITING if self.waiting else Standing.DISPUTED
        return Standing.AGREED if len(self.versions) > 1 else Standing.SINGLE

    @property
    def right_answer(self) -> Content | None:
        if self.standing in (Standing.AGREED, Standing.SINGLE):
            return self.versions[0].content
        return self.gold_content if self.standing == Standing.DECIDED else None

    @property
    def rows(self) -> list[Content]:
        """What is compared: each person's answer, and then the gold if there is one."""
        return [version.content for version in self.versions] + ([self.gold_content] if self.gold_content else [])

    @cached_property
    def disputes(self) -> list[Dispute]:
        if len({row.label for row in self.rows}) > 1:
            return [Dispute(DisputeKind.LABEL, (frozenset(),) * len(self.rows))]
        return find_disputes([row.spans for row in self.rows])

    @property
    def agreed_spans(self) -> frozenset[Span]:
        return frozenset.intersection(*(row.spans for row in self.rows))

    def proposal(self, dispute: Dispute) -> int | None:
        """The row that settles it already: the gold, unless an answer has changed here since; or else a majority."""
        if self.gold:
            return None if self._has_changed(dispute) else len(self.versions)
        return self._majority(dispute)

    def _majority(self, dispute: Dispute) -> int | None:
        return majority([(each.content.label, dispute.options[row]) for row, each in enumerate(self.versions)])

    def follows_majority(self, dispute: Dispute, answer: Content) -> bool:
        if (row := self._majority(dispute)) is None:
            return False
        here = answer.spans & frozenset().union(*dispute.options)
        return (answer.label, here) == (self.rows[row].label, dispute.options[row])

    def _has_changed(self, dispute: Dispute) -> bool:
        assert self.decided_on is not None and self.gold_content  # noqa: PT018
        here = frozenset().union(*dispute.options)
        before = {version: self.decided_on.get(version.task_id, self.gold_content) for version in self.versions}
        return any(
            old.label != new.content.label or here & (old.spans ^ new.content.spans) for new, old in before.items()
        )

    def by_majority(self) -> Content | None:
        """None if any dispute is a tie."""
        label, spans = self.rows[0].label, self.agreed_spans
        for dispute in self.disputes:
            if (row := self.proposal(dispute)) is None:
                return None
            label, spans = self.rows[row].label, spans | dispute.options[row]
        return Content(label, spans)


def contested_draws(project: Project) -> list[int]:
    """Those with two or more answers, or gold. No other needs a second look."""
    labelled = project.tasks.filter(VOTES)
    shared = labelled.values("draw").annotate(answers=Count("pk")).filter(answers__gt=1).values_list("draw", flat=True)
    return sorted({*shared, *project.draws.filter(gold__isnull=False).values_list("pk", flat=True)})


def known_pages(project: Project) -> list[int]:
    """Those marked as known answers whose gold is not stale, in the project's random order."""
    pages = dict(project.draws.filter(gold__known=True).order_by("rank").values_list("pk", "item"))
    return [pages[case.draw_id] for case in cases(Snapshot.of(project), pages) if case.standing == Standing.DECIDED]


def case_of(snapshot: Snapshot, draw: Draw) -> Case:
    if not (case := next(cases(snapshot, [draw.pk]), None)):
        raise Http404
    return case


def cases(snapshot: Snapshot, draw_ids: Iterable[int]) -> Iterator[Case]:
    """In the order given. A draw with neither a label nor gold has none."""
    for some in chunked(draw_ids, _DRAWS_AT_ONCE):
        yield from _load(snapshot, some)


def _load(snapshot: Snapshot, draw_ids: list[int]) -> Iterator[Case]:
    answers = snapshot.answers().filter(task__draw__in=draw_ids, status=Status.LABELLED)
    author = ("task__annotator", "task__annotator__username")
    rows = list(answers.values_list("task__draw", "task", "pk", *author, "after_feedback"))
    then = Gold.objects.filter(draw__in=draw_ids, pk__lte=snapshot.last_gold)
    golds = {gold.draw_id: gold for gold in then.select_related("decided_by").order_by("pk")}
    earlier = [annotation for gold in golds.values() for annotation in gold.basis]
    task_of = dict(Annotation.objects.filter(pk__in=earlier).values_list("pk", "task"))
    said = annotation_contents(snapshot.labels, {*earlier, *(row[2] for row in rows)})
    decided = gold_contents(snapshot.labels, [gold.pk for gold in golds.values()])
    in_hand = Task.objects.filter(Q(state__in=HELD) | Q(sent_back__isnull=False))
    waiting = {
        draw
        for rows_of in (in_hand, Opening.objects.filter(batch__isnull=False))
        for draw in rows_of.filter(draw__in=draw_ids, trial=WORK).values_list("draw", flat=True)
    }
    versions = defaultdict(list)
    for draw, task, annotation, user, username, informed in rows:
        versions[draw].append(Version(task, annotation, user, snapshot.name_of(username), said[annotation], informed))
    for draw in draw_ids:
        case = Case(draw, sorted(versions[draw], key=lambda version: version.annotator), draw in waiting)
        if gold := golds.get(draw):
            case.gold, case.gold_content = gold, decided[gold.pk]
            case.decided_on = {task_of[annotation]: said[annotation] for annotation in gold.basis}
        if case.rows:
            yield case
