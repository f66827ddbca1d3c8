"""The Estimates page's figures."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime

from active_learning.audits.state import Answers, AuditState, random_sample, tally
from active_learning.models import Audit, ModelVersion
from annotations.models import Project
from measures.audit_plans import CUTS, THRESHOLD, Aim
from measures.shares import Findings, Interval, findings, simple_random_share

_UNBOUNDED = 10**9  # pages, where it is not known how many the sample stands for


@dataclass
class SampleEstimates:
    pages: int
    undecided: int
    prevalence: Interval | None
    model: int | None
    scored: int  # the pages that were settled at the last training, and so have a fair score
    precision: Interval | None
    recall: Interval | None


@dataclass
class StratumInfo:
    scores_from: float
    scores_to: float
    pages: int
    audited: int
    positive: int
    skipped: int
    unsettled: int  # labelled, but disputed, stale or sent back


@dataclass
class AuditInfo:
    id: int
    created_at: datetime
    model: int  # 0 for the starter
    positive_labels: list[str]  # when it was frozen; its figures are of these
    same_question: bool  # whether they make the same pages positive as the project's do now
    pages: int  # in the project when it was frozen, and still there
    pages_gone: int  # since then, which no figure includes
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
    undecided: int  # skipped or unsettled, which widens the intervals


def sample_estimates(project: Project, answers: Answers) -> SampleEstimates:
    sample, model = random_sample(project, answers), ModelVersion.current(project)
    whole = tally(max(project.pool_size, len(sample)), False, sample, sample)
    scores = model.fair_scores if model else {}
    scored = {page: scores[str(page)] >= THRESHOLD for page in sample if str(page) in scores}
    # An undecided page that has no score may be flagged, and any undecided page may be positive.
    maybe_flagged = [page for page, said in sample.items() if scored.get(page, said is None)]
    flagged = tally(_UNBOUNDED, True, maybe_flagged, sample)
    caught = tally(_UNBOUNDED, True, (page for page in scored if sample[page]), scored)
    caught = replace(caught, undecided=whole.undecided)
    share, precision, recall = map(simple_random_share, (whole, flagged, caught))
    number = model.number if model else None
    return SampleEstimates(len(sample), round(whole.undecided), share, number, len(scored), precision, recall)


def _strata_infos(state: AuditState, skipped: Collection[int]) -> list[StratumInfo]:
    infos = []
    for low, high, stratum, pages in zip((0, *CUTS), (*CUTS, 1), state.strata, state.audited, strict=True):
        skips = sum(page in skipped and state.answers.get(page) is None for page in pages)
        unsettled = round(stratum.undecided) - skips
        infos.append(StratumInfo(low, high, stratum.size, stratum.sampled, round(stratum.hits), skips, unsettled))
    return infos


def audit_info(audit: Audit, answers: Answers, skipped: Collection[int]) -> AuditInfo:
    state = AuditState(audit, answers)
    strata = [*state.strata, *state.known]
    under_way = state.looks_done < audit.looks_started
    has_findings = bool(state.looks_done and state.pages)
    return AuditInfo(
        id=audit.pk,
        created_at=audit.created_at,
        model=audit.model_number,
        positive_labels=[label.name for label in state.positives],
        same_question=state.same_question,
        pages=state.pages,
        pages_gone=state.pages_gone,
        labelled_before=sum(each.size for each in state.known),
        strata=_strata_infos(state, skipped),
        aim=state.goal.aim if state.goal else None,
        figure=audit.figure,
        looks=[sum(map(len, state.pages_of(counts))) for counts in audit.looks],
        looks_done=state.looks_done,
        waiting=len(state.unanswered(state.looks_done)) if under_way else 0,
        batch=batch.name if under_way and (batch := state.open_batch) else "",
        findings=findings(strata, state.alpha) if has_findings else None,
        undecided=state.undecided,
        goal_met=bool(has_findings and state.goal and state.goal.is_met(strata, state.alpha)),
    )
