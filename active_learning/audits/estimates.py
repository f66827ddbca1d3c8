"""The figures on the Estimates screen."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime

from active_learning.audits.state import AuditState, Outcomes, random_sample, tally
from active_learning.models import Audit, ModelVersion
from annotations.models import Project
from measures.audit_plans import CUTS, THRESHOLD, Aim
from measures.shares import Findings, Interval, findings, simple_random_share

_UNBOUNDED = 10**9  # the size of a population whose real size is unknown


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
    positive_labels: list[str]  # as they were when it was frozen; its figures count these
    same_question: bool  # whether they make the same pages positive as the project's do now
    pages: int  # in the project when it was frozen, and still there
    pages_gone: int  # deleted since then; no figure includes them
    labelled_before: int
    strata: list[StratumInfo]
    aim: Aim | None  # null until it starts
    figure: float | None
    looks: list[int]  # for each round, the pages audited by its end
    looks_done: int
    waiting: int  # unanswered pages of the round that is under way
    batch: str  # that round's batch; empty if it has been closed
    findings: Findings | None  # at the last finished round
    goal_met: bool
    undecided: int  # skipped or unsettled, which widens the intervals


def sample_estimates(project: Project, outcomes: Outcomes) -> SampleEstimates:
    sample = random_sample(project, outcomes)
    model = ModelVersion.current(project)
    whole = tally(max(project.pool_size, len(sample)), False, sample, sample)
    scores = model.fair_scores if model else {}
    scored = {page: scores[str(page)] >= THRESHOLD for page in sample if str(page) in scores}
    # An undecided page that has no score may be flagged, and any undecided page may be positive.
    maybe_flagged = [page for page, outcome in sample.items() if scored.get(page, outcome is None)]
    flagged = tally(_UNBOUNDED, True, maybe_flagged, sample)
    caught = tally(_UNBOUNDED, True, (page for page in scored if sample[page]), scored)
    caught = replace(caught, undecided=whole.undecided)
    return SampleEstimates(
        pages=len(sample),
        undecided=round(whole.undecided),
        prevalence=simple_random_share(whole),
        model=model.number if model else None,
        scored=len(scored),
        precision=simple_random_share(flagged),
        recall=simple_random_share(caught),
    )


def _strata_infos(state: AuditState, skipped: Collection[int]) -> list[StratumInfo]:
    infos = []
    for low, high, stratum, pages in zip((0, *CUTS), (*CUTS, 1), state.strata, state.audited, strict=True):
        skips = sum(page in skipped and state.outcomes.get(page) is None for page in pages)
        unsettled = round(stratum.undecided) - skips
        infos.append(
            StratumInfo(
                scores_from=low,
                scores_to=high,
                pages=stratum.size,
                audited=stratum.sampled,
                positive=round(stratum.hits),
                skipped=skips,
                unsettled=unsettled,
            )
        )
    return infos


def audit_info(audit: Audit, outcomes: Outcomes, skipped: Collection[int]) -> AuditInfo:
    state = AuditState(audit, outcomes)
    strata = [*state.strata, *state.known]
    under_way = state.rounds_done < audit.rounds_started
    batch = state.open_batch if under_way else None
    has_findings = bool(state.rounds_done and state.pages)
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
        looks=[sum(map(len, state.pages_of(counts))) for counts in audit.rounds],
        looks_done=state.rounds_done,
        waiting=len(state.unanswered(state.rounds_done)) if under_way else 0,
        batch=batch.name if batch else "",
        findings=findings(strata, state.alpha) if has_findings else None,
        undecided=state.undecided,
        goal_met=bool(has_findings and state.goal and state.goal.is_met(strata, state.alpha)),
    )
