"""The queue of pages to decide, and what the decisions so far say of the guidelines."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count

from annotations.models import WORK, Cause, Decision, Draw, Project, TaskState
from annotations.reports.cases import TO_DECIDE, Case, Standing, cases, contested_draws
from annotations.reports.guidelines import RuleInfo, latest_wordings, rule_info
from annotations.reports.snapshot import Snapshot
from measures.disputes import DisputeKind

OPEN, KNOWN = "open", "known"
SHELVES = (OPEN, *Standing, KNOWN)


@dataclass
class RuleDisputes:
    rule: RuleInfo | None  # None for decisions that cite none
    disputes: int
    ambiguous: int
    mistakes: int


class Docket:
    def __init__(self, snapshot: Snapshot) -> None:
        project = snapshot.project
        contested = contested_draws(project)
        self.shelves: dict[str, list[int]] = {shelf: [] for shelf in SHELVES}  # of draws
        self.kinds: dict[int, Counter[DisputeKind]] = {}
        self.majorities = 0  # pages that a majority vote would settle
        self.disputants: dict[int, str] = {}
        for case in cases(snapshot, contested):
            self._file(case)
        labelled = project.tasks.filter(state=TaskState.LABELLED, trial=WORK).values_list("draw", flat=True)
        self.shelves[Standing.SINGLE] = sorted(set(labelled) - set(contested))

    def _file(self, case: Case) -> None:
        self.shelves[case.standing].append(case.draw_id)
        self.kinds[case.draw_id] = Counter(dispute.kind for dispute in case.disputes)
        if case.standing in TO_DECIDE:
            self.shelves[OPEN].append(case.draw_id)
        if case.gold and case.gold.known:
            self.shelves[KNOWN].append(case.draw_id)
        if case.standing == Standing.DISPUTED:
            self.majorities += case.by_majority() is not None
            self.disputants |= {version.annotator_id: version.annotator for version in case.versions}


def draws_to_decide(snapshot: Snapshot, after: int) -> Iterator[int]:
    """In the queue's order, starting after a draw and going round."""
    contested = contested_draws(snapshot.project)
    in_turn = [draw for draw in contested if draw > after] + [draw for draw in contested if draw < after]
    return (case.draw_id for case in cases(snapshot, in_turn) if case.standing in TO_DECIDE)


def disputes_by_rule(project: Project) -> list[RuleDisputes]:
    """The rule with most disputes first. Only each page's latest gold counts."""
    decisions = Decision.objects.filter(gold__in=Draw.objects.filter(project=project).values("gold")).exclude(kind="")
    causes: dict[int | None, Counter[str]] = defaultdict(Counter)
    for rule, cause, count in decisions.values_list("rule", "cause").annotate(Count("pk")):
        causes[rule][cause] = count
    wordings = latest_wordings(project.pk)
    return [
        RuleDisputes(rule_info(wordings[rule]) if rule else None, of.total(), of[Cause.AMBIGUOUS], of[Cause.MISTAKE])
        for rule, of in sorted(causes.items(), key=lambda each: (not each[0], -each[1].total(), each[0]))
    ]
