"""What the labels so far say of an audit, and of the random sample."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from active_learning.models import Audit
from annotations.batching.planning import MAX_PAGES
from annotations.models import ANSWERED, WORK, Batch, BatchState, Project
from annotations.reports.snapshot import Snapshot
from annotations.reports.verdicts import page_verdicts
from measures.audit_plans import Aim, Goal, Prospect, is_flagged
from measures.shares import ALPHA, Stratum

MOST_PAGES = MAX_PAGES  # in an audit, so that any look fits in a batch
TRUST = 20  # an expected rate counts for so many labelled pages

Answers = Mapping[int, bool | None]  # by page; None if it was skipped or is tied


def answers_of(project: Project) -> dict[int, bool | None]:
    answered = project.tasks.filter(state__in=ANSWERED, trial=WORK).values_list("draw__page", flat=True)
    return dict.fromkeys(answered) | {each.page_id: each.positive for each in page_verdicts(project)}


def random_sample(project: Project, answers: Answers) -> dict[int, bool | None]:
    pages = project.draws.filter(rank__lt=Snapshot.of(project).random_sample_end).values_list("page", flat=True)
    return {page: answers[page] for page in pages if page in answers}


def tally(size: int, flagged: bool, pages: Iterable[int], answers: Answers) -> Stratum:
    said = [answers.get(page) for page in pages]
    return Stratum(size, flagged, said.count(True), said.count(False), said.count(None))


class AuditState:
    def __init__(self, audit: Audit, answers: Answers | None = None) -> None:
        self.audit, self._answers = audit, answers_of(audit.project) if answers is None else answers
        self.alpha = ALPHA / max(1, len(audit.looks))
        self.goal = Goal(Aim(audit.aim), audit.figure) if audit.figure else None
        self.known = [
            tally(len(pages), bool(flagged), pages, self._answers) for flagged, pages in enumerate(audit.labelled)
        ]

    @property
    def pages(self) -> int:
        return sum(each["size"] for each in self.audit.strata) + sum(each.size for each in self.known)

    def pages_of(self, counts: Sequence[int]) -> list[list[int]]:
        return [each["pages"][:count] for each, count in zip(self.audit.strata, counts, strict=True)]

    def unanswered(self, look: int) -> list[int]:
        """Looks count from 0. A page whose book has been deleted can never be answered, and stays undecided."""
        waiting = [
            page for pages in self.pages_of(self.audit.looks[look]) for page in pages if page not in self._answers
        ]
        return list(self.audit.project.pool.filter(page__in=waiting).values_list("page", flat=True))

    @cached_property
    def looks_done(self) -> int:
        return next(
            (look for look in range(self.audit.looks_started) if self.unanswered(look)), self.audit.looks_started
        )

    @cached_property
    def strata(self) -> list[Stratum]:
        """At the last finished look. No figure is given between looks, since peeking would spoil the intervals."""
        counts = self.audit.looks[self.looks_done - 1] if self.looks_done else [0] * len(self.audit.strata)
        return [
            tally(each["size"], is_flagged(number), pages, self._answers)
            for number, (each, pages) in enumerate(zip(self.audit.strata, self.pages_of(counts), strict=True))
        ]

    @property
    def open_batch(self) -> Batch | None:
        latest = self.audit.batches.order_by("pk").last()
        return latest if latest and latest.state != BatchState.CLOSED else None

    @property
    def undecided(self) -> int:
        return round(sum(each.undecided for each in (*self.strata, *self.known)))

    @property
    def prospects(self) -> list[Prospect]:
        """Skips are expected at the audit's own rate or, before it has one, the project's."""
        sampled = sum(each.sampled for each in self.strata)
        usual = list(self._answers.values()).count(None) / max(TRUST, len(self._answers))
        skips = sum(each.undecided for each in self.strata) / sampled if sampled else usual
        return [
            Prospect(
                seen.size, seen.flagged, (TRUST * each["rate"] + seen.hits) / (TRUST + seen.hits + seen.misses), skips
            )
            for each, seen in zip(self.audit.strata, self.strata, strict=True)
        ]
