"""What the labels so far say of an audit, and of the random sample."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from active_learning.audits.changes import counts_as_now, positives_of, still_in_pool
from active_learning.models import Audit
from annotations.adjudication.page_outcomes import page_outcomes
from annotations.batches.planning import MAX_PAGES
from annotations.core.snapshot import Snapshot
from annotations.models import ANSWERED, LABELLED_WORK, WORK, Batch, BatchState, Project, TaskState
from measures.audit_plans import Aim, Goal, PlannedStratum, is_flagged
from measures.shares import ALPHA, Stratum

MOST_PAGES = MAX_PAGES  # in an audit, so that any look fits in a batch
TRUST = 20  # an expected rate counts for so many labelled pages

Answers = Mapping[int, bool | None]  # by page; None if it was skipped, or has no settled answer


def answers_of(project: Project, positives: Collection[int] | None = None) -> dict[int, bool | None]:
    """`positives` are the ids of labels to count as positive, in place of those that are so now."""
    answered = project.tasks.filter(state__in=ANSWERED, trial=WORK).values_list("draw__page", flat=True)
    outcomes = page_outcomes(project, positives=positives)
    return dict.fromkeys(answered) | {each.page_id: each.positive for each in outcomes}


def skipped_pages(project: Project) -> set[int]:
    """Those that somebody skipped, and nobody labelled."""
    skips = project.tasks.filter(state=TaskState.SKIPPED, trial=WORK)
    unlabelled = skips.exclude(draw__in=project.tasks.filter(LABELLED_WORK).values("draw"))
    return set(unlabelled.values_list("draw__page", flat=True))


def random_sample(project: Project, answers: Answers) -> dict[int, bool | None]:
    draws = project.draws.filter(rank__lt=Snapshot.of(project).random_sample_end, page__in=project.pool.values("page"))
    return {page: answers[page] for page in draws.values_list("page", flat=True) if page in answers}


def tally(size: int, flagged: bool, pages: Iterable[int], answers: Answers) -> Stratum:
    said = [answers.get(page) for page in pages]
    return Stratum(size, flagged, said.count(True), said.count(False), said.count(None))


class AuditState:
    """An audit is read by the labels that were positive when it was frozen, without pages that have left since."""

    def __init__(self, audit: Audit, answers: Answers | None = None) -> None:
        """`answers` are the project's by its present labels, if they are at hand."""
        self.audit = audit
        self.alpha = ALPHA / max(1, len(audit.looks))
        self.goal = Goal(Aim(audit.aim), audit.figure) if audit.figure else None
        self.positives = positives_of(audit)
        self.same_question = counts_as_now(audit.project, self.positives)
        if answers is None or not self.same_question:
            answers = answers_of(audit.project, {label.pk for label in self.positives})
        self.answers = answers
        listed = [page for pages in (*audit.labelled, *(each["pages"] for each in audit.strata)) for page in pages]
        self._present = still_in_pool(audit.project, listed)
        self.known = []
        for flagged, pages in enumerate(map(self._remaining, audit.labelled)):
            self.known.append(tally(len(pages), bool(flagged), pages, answers))

    def _remaining(self, pages: Iterable[int]) -> list[int]:
        return [page for page in pages if page in self._present]

    @cached_property
    def sizes(self) -> list[int]:
        """Of the strata. A very large one lists a random part of its pages, and shrinks as that part has."""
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

    def unanswered(self, look: int) -> list[int]:
        """Looks count from 0."""
        return [page for pages in self.pages_of(self.audit.looks[look]) for page in pages if page not in self.answers]

    @cached_property
    def looks_done(self) -> int:
        return next(
            (look for look in range(self.audit.looks_started) if self.unanswered(look)), self.audit.looks_started
        )

    @cached_property
    def audited(self) -> list[list[int]]:
        """By stratum, at the last finished look. Nothing is told between looks, since peeking spoils the intervals."""
        return self.pages_of(self.audit.looks[self.looks_done - 1] if self.looks_done else [0] * len(self.sizes))

    @cached_property
    def strata(self) -> list[Stratum]:
        return [
            tally(size, is_flagged(number), pages, self.answers)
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
    def prospects(self) -> list[PlannedStratum]:
        """Skips are expected at the audit's own rate or, before it has one, the project's."""
        sampled = sum(each.sampled for each in self.strata)
        usual = list(self.answers.values()).count(None) / max(TRUST, len(self.answers))
        skips = sum(each.undecided for each in self.strata) / sampled if sampled else usual
        return [
            PlannedStratum(
                seen.size, seen.flagged, (TRUST * each["rate"] + seen.hits) / (TRUST + seen.hits + seen.misses), skips
            )
            for each, seen in zip(self.audit.strata, self.strata, strict=True)
        ]
