"""The list of cases, and which rules of the guidelines cause the most disputes."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q

from annotations.adjudication.cases import TO_DECIDE, Case, CaseStatus, cases, contested_draws
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import kind_of
from annotations.guidelines.reading import RuleInfo, latest_wordings, rule_info
from annotations.models import ANSWERED, CAN_LABEL, HELD, LABELLED_WORK, Cause, Decision, Draw, Project
from corpus.models import TextVersion
from measures.disputes import DisputeKind

OPEN = "open"
KNOWN = "known"
TEXT_CHANGED = "text-changed"
CASE_FILTERS = (OPEN, *CaseStatus, KNOWN, TEXT_CHANGED)


@dataclass
class RuleDisputes:
    rule: RuleInfo | None  # None for decisions that cite none
    disputes: int
    ambiguous: int
    mistakes: int


class CaseList:
    """A project's cases, sorted by filter and counted."""

    def __init__(self, snapshot: Snapshot) -> None:
        project = snapshot.project
        contested = contested_draws(project)
        self.draws_by_filter: dict[str, list[int]] = {name: [] for name in CASE_FILTERS}
        self.dispute_kinds: dict[int, Counter[DisputeKind]] = {}  # by draw
        self.majorities = 0  # pages that a majority vote would settle
        self.disputants = Counter[tuple[int, str]]()  # disputed pages, by user and name
        for case in cases(snapshot, contested):
            self._add(case)
        self.draws_by_filter[CaseStatus.SINGLE] = _single_draws(project, contested)
        corrected = cases(snapshot, _corrected_draws(project))
        self.draws_by_filter[TEXT_CHANGED] = [case.draw_id for case in corrected if case.changed_spans]

    def _add(self, case: Case) -> None:
        for name in _filters_of(case):
            self.draws_by_filter[name].append(case.draw_id)
        self.dispute_kinds[case.draw_id] = Counter(dispute.kind for dispute in case.disputes)
        if case.status == CaseStatus.DISPUTED:
            self.disputants.update((each.annotator_id, each.annotator) for each in case.answers)
            if case.by_majority() is not None:
                self.majorities += 1

    def open_disputes(self) -> dict[str, int]:
        """Count the disputes of each kind that wait for a decision."""
        open_draws = self.draws_by_filter[OPEN]
        return {kind: sum(self.dispute_kinds[draw][kind] for draw in open_draws) for kind in DisputeKind}


def _filters_of(case: Case) -> list[str]:
    filters: list[str] = [case.status]
    if case.status in TO_DECIDE:
        filters.append(OPEN)
    if case.gold and case.gold.known:
        filters.append(KNOWN)
    if case.changed_spans:
        filters.append(TEXT_CHANGED)
    return filters


def _single_draws(project: Project, contested: list[int]) -> list[int]:
    labelled = project.tasks.filter(LABELLED_WORK).values_list("draw", flat=True)
    return sorted(set(labelled) - set(contested))


def _corrected_draws(project: Project) -> list[int]:
    """Those whose spans may have changed, including the ones that have a single answer."""
    if not kind_of(project).answers.takes_spans:
        return []
    corrected = project.draws.filter(Exists(TextVersion.objects.filter(page=OuterRef("page"))))
    return sorted(corrected.values_list("pk", flat=True))


def next_case(snapshot: Snapshot, case_filter: str, after: int) -> int | None:
    """Return the next draw that the filter lists. After the last comes the first."""
    draws = contested_draws(snapshot.project)
    if case_filter == CaseStatus.SINGLE:
        draws = _single_draws(snapshot.project, draws)
    elif case_filter == TEXT_CHANGED:
        draws = _corrected_draws(snapshot.project)
    in_turn = [draw for draw in draws if draw > after] + [draw for draw in draws if draw < after]
    return next((case.draw_id for case in cases(snapshot, in_turn) if case_filter in _filters_of(case)), None)


def draws_still_to_come(project: Project, user_id: int, among: list[int]) -> set[int]:
    """Return the draws that the user holds now, or may yet be given."""
    if not among or not project.memberships.filter(CAN_LABEL, user=user_id).exists():
        return set()
    theirs = project.tasks.filter(annotator=user_id, draw__in=among)
    wanted = project.openings.filter(Q(assignee=user_id) | Q(batch=None), draw__in=among)
    wanted = wanted.exclude(draw__in=theirs.filter(state__in=ANSWERED).values("draw"))
    held = theirs.filter(state__in=HELD)
    return {*wanted.values_list("draw", flat=True), *held.values_list("draw", flat=True)}


def disputes_by_rule(project: Project) -> list[RuleDisputes]:
    """Count the disputes settled under each rule, the most first. Only each page's latest gold counts."""
    decisions = Decision.objects.filter(gold__in=Draw.objects.filter(project=project).values("gold")).exclude(kind="")
    causes: dict[int | None, Counter[str]] = defaultdict(Counter)
    for rule, cause, count in decisions.values_list("rule", "cause").annotate(Count("pk")):
        causes[rule][cause] = count
    wordings = latest_wordings(project.pk)
    # Disputes that cite no rule come last.
    in_order = sorted(causes, key=lambda rule: (rule is None, -causes[rule].total(), rule))
    return [
        RuleDisputes(
            rule=rule_info(wordings[rule]) if rule else None,
            disputes=causes[rule].total(),
            ambiguous=causes[rule][Cause.AMBIGUOUS],
            mistakes=causes[rule][Cause.MISTAKE],
        )
        for rule in in_order
    ]
