"""Counting the labels of an audit, and of the random sample."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from active_learning.audits.changes import frozen_positives, same_pages_are_positive, still_in_pool
from active_learning.models import Audit
from annotations.adjudication.page_outcomes import page_outcomes
from annotations.batches.planning import MAX_PAGES
from annotations.core.snapshot import Snapshot
from annotations.models import ANSWERED, LABELLED_WORK, WORK, Batch, BatchState, Project, TaskState
from measures.audit_plans import Aim, Goal, PlannedStratum, is_flagged
from measures.shares import ALPHA, Stratum

MOST_PAGES = MAX_PAGES  # in an audit, so that any round fits in a batch
PRIOR_PAGES = 20  # an expected rate weighs as much as this many labelled pages

Outcomes = Mapping[int, bool | None]  # whether each page is positive; None if it was skipped, or has no settled answer


def outcomes_by_page(project: Project, positives: Collection[int] | None = None) -> dict[int, bool | None]:
    """`positives` are the ids of the labels to count as positive, if not the project's present ones."""
    answered = project.tasks.filter(state__in=ANSWERED, trial=WORK).values_list("draw__page", flat=True)
    outcomes = page_outcomes(project, positives=positives)
    return dict.fromkeys(answered) | {each.page_id: each.positive for each in outcomes}


def skipped_pages(project: Project) -> set[int]:
    """The pages that somebody skipped, and nobody labelled."""
    skips = project.tasks.filter(state=TaskState.SKIPPED, trial=WORK)
    unlabelled = skips.exclude(draw__in=project.tasks.filter(LABELLED_WORK).values("draw"))
    return set(unlabelled.values_list("draw__page", flat=True))


def random_sample(project: Project, outcomes: Outcomes) -> dict[int, bool | None]:
    draws = project.draws.filter(rank__lt=Snapshot.of(project).random_sample_end, page__in=project.pool.values("page"))
    return {page: outcomes[page] for page in draws.values_list("page", flat=True) if page in outcomes}


def tally(size: int, flagged: bool, pages: Iterable[int], outcomes: Outcomes) -> Stratum:
    sampled = [outcomes.get(page) for page in pages]
    return Stratum(size, flagged, hits=sampled.count(True), misses=sampled.count(False), undecided=sampled.count(None))


class AuditState:
    """An audit's counts. They use the labels that were positive when it was frozen, and omit pages deleted since."""

    def __init__(self, audit: Audit, outcomes: Outcomes | None = None) -> None:
        """Pass the project's present `outcomes` if you have them, to save reading them again."""
        self.audit = audit
        self.alpha = ALPHA / max(1, len(audit.rounds))
        self.goal = Goal(Aim(audit.aim), audit.figure) if audit.figure else None
        self.positives = frozen_positives(audit)
        self.same_question = same_pages_are_positive(audit.project, self.positives)
        if outcomes is None or not self.same_question:
            outcomes = outcomes_by_page(audit.project, {label.pk for label in self.positives})
        self.outcomes = outcomes
        page_lists = [*audit.labelled, *(stratum["pages"] for stratum in audit.strata)]
        self._present = still_in_pool(audit.project, [page for pages in page_lists for page in pages])
        # The pages that were labelled before the audit, as two strata that are wholly known.
        unflagged, flagged = map(self._remaining, audit.labelled)
        self.known = [tally(len(unflagged), False, unflagged, outcomes), tally(len(flagged), True, flagged, outcomes)]

    def _remaining(self, pages: Iterable[int]) -> list[int]:
        return [page for page in pages if page in self._present]

    @cached_property
    def sizes(self) -> list[int]:
        """The strata's sizes. A large stratum lists only a sample of its pages, so it shrinks as that sample has."""
        return [
            round(each["size"] * len(self._remaining(each["pages"])) / max(1, len(each["pages"])))
            for each in self.audit.strata
        ]

    @property
    def pages(self) -> int:
        return sum(self.sizes) + sum(each.size for each in self.known)

    @property
    def pages_gone(self) -> int:
        return sum(each["size"] for each in self.audit.strata) + sum(map(len, self.audit.labelled)) - self.pages

    def pages_of(self, counts: Sequence[int]) -> list[list[int]]:
        return [self._remaining(each["pages"][:count]) for each, count in zip(self.audit.strata, counts, strict=True)]

    def unanswered(self, round_index: int) -> list[int]:
        by_stratum = self.pages_of(self.audit.rounds[round_index])
        return [page for pages in by_stratum for page in pages if page not in self.outcomes]

    @cached_property
    def rounds_done(self) -> int:
        for index in range(self.audit.rounds_started):
            if self.unanswered(index):
                return index
        return self.audit.rounds_started

    @cached_property
    def audited(self) -> list[list[int]]:
        """Each stratum's pages up to the last finished round. Figures from within a round would spoil the intervals."""
        if not self.rounds_done:
            return [[] for _ in self.sizes]
        return self.pages_of(self.audit.rounds[self.rounds_done - 1])

    @cached_property
    def strata(self) -> list[Stratum]:
        return [
            tally(size, is_flagged(number), pages, self.outcomes)
            for number, (size, pages) in enumerate(zip(self.sizes, self.audited, strict=True))
        ]

    @property
    def open_batch(self) -> Batch | None:
        latest = self.audit.batches.order_by("pk").last()
        return latest if latest and latest.state != BatchState.CLOSED else None

    @property
    def undecided(self) -> int:
        return round(sum(each.undecided for each in (*self.strata, *self.known)))

    @property
    def planned_strata(self) -> list[PlannedStratum]:
        """What to expect of each stratum. Until the audit has a rate of skips of its own, the project's is used."""
        if sampled := sum(each.sampled for each in self.strata):
            skip_rate = sum(each.undecided for each in self.strata) / sampled
        else:
            skip_rate = list(self.outcomes.values()).count(None) / max(PRIOR_PAGES, len(self.outcomes))
        planned = []
        for frozen, seen in zip(self.audit.strata, self.strata, strict=True):
            rate = (PRIOR_PAGES * frozen["rate"] + seen.hits) / (PRIOR_PAGES + seen.hits + seen.misses)
            planned.append(PlannedStratum(seen.size, seen.flagged, rate, skip_rate))
        return planned
