"""The queue of pages to decide, and what the decisions so far say of the guidelines."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count, Q

from annotations.adjudication.cases import TO_DECIDE, Case, CaseStatus, cases, contested_draws
from annotations.core.snapshot import Snapshot
from annotations.guidelines.reading import RuleInfo, latest_wordings, rule_info
from annotations.models import ANSWERED, CAN_LABEL, HELD, LABELLED_WORK, Cause, Decision, Draw, Project
from measures.disputes import DisputeKind

OPEN, KNOWN = "open", "known"
CASE_FILTERS = (OPEN, *CaseStatus, KNOWN)


@dataclass
class RuleDisputes:
    rule: RuleInfo | None  # None for decisions that cite none
    disputes: int
    ambiguous: int
    mistakes: int


class CaseList:
    def __init__(self, snapshot: Snapshot) -> None:
        project = snapshot.project
        contested = contested_draws(project)
        self.shelves: dict[str, list[int]] = {shelf: [] for shelf in CASE_FILTERS}  # of draws
        self.kinds: dict[int, Counter[DisputeKind]] = {}
        self.majorities = 0  # pages that a majority vote would settle
        self.disputants = Counter[tuple[int, str]]()  # disputed pages, by user and name
        for case in cases(snapshot, contested):
            self._file(case)
        self.shelves[CaseStatus.SINGLE] = _single_draws(project, contested)

    def _file(self, case: Case) -> None:
        for shelf in _shelves_of(case):
            self.shelves[shelf].append(case.draw_id)
        self.kinds[case.draw_id] = Counter(dispute.kind for dispute in case.disputes)
        if case.status == CaseStatus.DISPUTED:
            self.majorities += case.by_majority() is not None
            self.disputants.update((each.annotator_id, each.annotator) for each in case.answers)


def _shelves_of(case: Case) -> list[str]:
    return [case.status, *[OPEN] * (case.status in TO_DECIDE), *[KNOWN] * bool(case.gold and case.gold.known)]


def _single_draws(project: Project, contested: list[int]) -> list[int]:
    labelled = project.tasks.filter(LABELLED_WORK).values_list("draw", flat=True)
    return sorted(set(labelled) - set(contested))


def next_case(snapshot: Snapshot, shelf: str, after: int) -> int | None:
    """The draw that follows another in the queue's order, going round."""
    draws = contested_draws(snapshot.project)
    if shelf == CaseStatus.SINGLE:
        draws = _single_draws(snapshot.project, draws)
    in_turn = [draw for draw in draws if draw > after] + [draw for draw in draws if draw < after]
    return next((case.draw_id for case in cases(snapshot, in_turn) if shelf in _shelves_of(case)), None)


def draws_still_to_come(project: Project, user_id: int, among: list[int]) -> set[int]:
    """Those that someone holds, or may yet be given."""
    if not among or not project.memberships.filter(CAN_LABEL, user=user_id).exists():
        return set()
    theirs = project.tasks.filter(annotator=user_id, draw__in=among)
    wanted = project.openings.filter(Q(assignee=user_id) | Q(batch=None), draw__in=among)
    wanted = wanted.exclude(draw__in=theirs.filter(state__in=ANSWERED).values("draw"))
    return {draw for rows in (wanted, theirs.filter(state__in=HELD)) for draw in rows.values_list("draw", flat=True)}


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
