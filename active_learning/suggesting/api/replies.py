"""Suggesters as the API shows them. A server goes by its name: its address and key are never sent."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Sum

from active_learning.models import MOST_TRIES, Suggester, SuggestionPlan
from active_learning.suggesting.actions import sources_for
from active_learning.suggesting.eligibility import HeldPages, held_pages
from active_learning.suggesting.labels import mapped_labels
from active_learning.suggesting.predictions import current_predictions
from active_learning.suggesting.sources import source_of
from active_learning.suggesting.waiting import requested_pages
from annotations.core.task_kind import has_positive_pages
from annotations.models import WORK, Project, SuggestionTally, TaskState
from corpus.import_report import Failure
from jobs.models import Job
from jobs.replies import JobInfo, job_infos


@dataclass
class SuggesterSourceInfo:
    source: str
    title: str
    choices: list[str]  # the models or servers that this site offers
    why_not_offered: str  # empty if one can be added


@dataclass
class MappedLabel:
    name: str  # the suggester's own
    label: int | None  # the project's; null if it is unmapped, and so is never suggested


@dataclass
class PredictionsReport:
    pages: int
    not_placed: int  # texts or rows that are on none of the project's pages
    failed: list[Failure]
    notes: list[str]


@dataclass
class SuggesterInfo:
    id: int
    source: str
    name: str
    enabled: bool
    settings: dict[str, Any]
    labels: list[MappedLabel]  # those that it is known to give so far
    reads_pages: bool  # false for a file
    is_metered: bool  # reading may cost money
    unavailable: str  # why it cannot be run, if it cannot
    pages_read: int
    dropped: int  # parts of its answers that fit nowhere in the text
    pages_requested: int  # for a bar of progress, with the next
    pages_waiting: int
    pages_failed: int  # given up, until it is asked to read again
    last_error: str
    retry_at: datetime | None
    job: JobInfo | None  # the one that is unfinished, if any
    entries: int | None  # of a word list
    notes: list[str]  # such as what was left out of a word list
    report: PredictionsReport | None  # on the latest file of predictions
    shown: int  # its suggestions on labelled pages
    kept: int


@dataclass
class SuggestionPlanInfo:
    suggest: bool
    suggest_on_overlap: bool
    suggest_on_random_sample: bool
    estimates_from_random_sample: bool  # if not, `suggest_on_random_sample` has no effect


@dataclass
class Suggesters:
    suggesters: list[SuggesterInfo]  # the most trusted first
    sources: list[SuggesterSourceInfo]
    plan: SuggestionPlanInfo
    held_pages: HeldPages


def suggester_info(suggester: Suggester) -> SuggesterInfo:
    source = source_of(suggester)
    mapped = {name: label.pk for name, label in mapped_labels(suggester).items()}
    read = current_predictions(suggester).aggregate(pages=Count("pk"), dropped=Sum("dropped", default=0))
    tallies = SuggestionTally.objects.filter(
        suggester=suggester.pk, task__project=suggester.project_id, task__state=TaskState.LABELLED, task__trial=WORK
    )
    totals = tallies.aggregate(shown=Sum("shown", default=0), kept=Sum("kept", default=0))
    unfinished = job_infos(Job.objects.filter(subject=suggester.job_subject, finished_at=None).order_by("pk")[:1])
    waiting = requested_pages(suggester).count()
    return SuggesterInfo(
        id=suggester.pk,
        source=suggester.source,
        name=suggester.name,
        enabled=suggester.enabled,
        settings=suggester.settings,
        labels=[MappedLabel(name, mapped.get(name)) for name in suggester.labels or ()],
        reads_pages=source.reads_pages,
        is_metered=source.is_metered,
        unavailable=source.why_unavailable(suggester),
        pages_read=read["pages"],
        dropped=read["dropped"],
        pages_requested=max(waiting, suggester.pages_requested) if waiting else 0,
        pages_waiting=waiting,
        pages_failed=suggester.waiting_pages.filter(tries__gte=MOST_TRIES).count(),
        last_error=suggester.last_error,
        retry_at=suggester.retry_at if suggester.is_backing_off and unfinished else None,
        job=unfinished[0] if unfinished else None,
        entries=suggester.state.get("entries"),
        notes=source.notes(suggester),
        report=_report(suggester.state.get("report")),
        **totals,
    )


def _report(stored: dict[str, Any] | None) -> PredictionsReport | None:
    if not stored:
        return None
    failed = [Failure(**each) for each in stored["failed"]]
    return PredictionsReport(stored["pages"], stored["not_placed"], failed, stored["notes"])


def plan_info(project: Project) -> SuggestionPlanInfo:
    plan = SuggestionPlan.of(project)
    return SuggestionPlanInfo(
        suggest=plan.suggest,
        suggest_on_overlap=plan.suggest_on_overlap,
        suggest_on_random_sample=plan.suggest_on_random_sample,
        estimates_from_random_sample=has_positive_pages(project),
    )


def suggesters_of(project: Project) -> Suggesters:
    return Suggesters(
        suggesters=[suggester_info(suggester) for suggester in project.suggesters.all()],
        sources=[SuggesterSourceInfo(s.name, s.title, s.choices(), s.why_not_offered()) for s in sources_for(project)],
        plan=plan_info(project),
        held_pages=held_pages(project),
    )
