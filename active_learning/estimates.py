"""The Estimates page's figures."""

from dataclasses import dataclass
from datetime import datetime

from active_learning.audits.reading import Answers, AuditState, random_sample, tally
from active_learning.models import Audit, ModelVersion
from annotations.models import Project
from measures.audit_plans import CUTS, THRESHOLD, Aim
from measures.shares import Findings, Interval, findings, plain_share

_UNBOUNDED = 10**9  # pages, where it is not known how many the sample stands for


@dataclass
class SampleEstimates:
    pages: int
    undecided: int
    prevalence: Interval | None
    model: int | None
    scored: int  # the pages that precision and recall are of: those decided by the last training
    precision: Interval | None
    recall: Interval | None


@dataclass
class StratumInfo:
    scores_from: float
    scores_to: float
    pages: int
    audited: int
    positive: int


@dataclass
class AuditInfo:
    id: int
    created_at: datetime
    model: int  # 0 for the starter
    pages: int  # in the project when it was frozen
    labelled_before: int
    strata: list[StratumInfo]
    aim: Aim | None  # until it starts
    figure: float | None
    looks: list[int]  # pages up to each
    looks_done: int
    waiting: int  # pages of the look that is under way
    batch: str  # that has them; empty if it has been closed
    findings: Findings | None  # at the last finished look
    goal_met: bool
    undecided: int  # skipped or tied, which widens the intervals


def sample_estimates(project: Project, answers: Answers) -> SampleEstimates:
    sample, model = random_sample(project, answers), ModelVersion.current(project)
    whole = tally(max(project.pool_size, len(sample)), False, sample, sample)
    scores = model.fair_scores if model else {}
    scored = {page: scores[str(page)] >= THRESHOLD for page in sample if str(page) in scores}
    flagged = tally(_UNBOUNDED, True, (page for page in scored if scored[page]), sample)
    caught = tally(_UNBOUNDED, True, (page for page in scored if sample[page]), scored)
    share, precision, recall = map(plain_share, (whole, flagged, caught))
    number = model.number if model else None
    return SampleEstimates(len(sample), round(whole.undecided), share, number, len(scored), precision, recall)


def audit_info(audit: Audit, answers: Answers) -> AuditInfo:
    state = AuditState(audit, answers)
    strata, under_way = [*state.strata, *state.known], state.looks_done < audit.looks_started
    return AuditInfo(
        id=audit.pk,
        created_at=audit.created_at,
        model=audit.model_number,
        pages=state.pages,
        labelled_before=sum(each.size for each in state.known),
        strata=[
            StratumInfo(low, high, each.size, each.sampled, round(each.hits))
            for low, high, each in zip((0, *CUTS), (*CUTS, 1), state.strata, strict=True)
        ],
        aim=state.goal.aim if state.goal else None,
        figure=audit.figure,
        looks=list(map(sum, audit.looks)),
        looks_done=state.looks_done,
        waiting=len(state.unanswered(state.looks_done)) if under_way else 0,
        batch=batch.name if under_way and (batch := state.open_batch) else "",
        findings=findings(strata, state.alpha) if state.looks_done else None,
        undecided=state.undecided,
        goal_met=bool(state.looks_done and state.goal and state.goal.is_met(strata, state.alpha)),
    )
