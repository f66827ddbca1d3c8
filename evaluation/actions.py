"""Changing evaluations, adding and removing their gold standards and runs, and asking for their networks."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from annotations.models import Project
from api_base.refusals import Conflict, Refusal
from corpus.naming import is_taken, named
from evaluation.job_kinds import draw_networks, request_scores
from evaluation.models import Evaluation, NetworkComparison, Source
from jobs.actions import cancel, cancel_all, enqueue
from jobs.kinds import JobKind
from jobs.models import JobState

MOST_SOURCES_PER_PART = 20


def _locked(evaluation: Evaluation) -> Evaluation:
    return Evaluation.objects.select_for_update().get(pk=evaluation.pk)


@transaction.atomic
def update_evaluation(evaluation: Evaluation, **changes: Any) -> Evaluation:
    evaluation = _locked(evaluation)
    changed = {field for field, value in changes.items() if value != getattr(evaluation, field)}
    for field, value in changes.items():
        setattr(evaluation, field, value)
    if changed - {"name"}:  # the rules of scoring have changed
        evaluation.revision += 1
    evaluation.save()
    request_scores(evaluation)
    return evaluation


@transaction.atomic
def add_source(
    evaluation: Evaluation, source: Source, kind: JobKind, projects: Iterable[Project], **arguments: Any
) -> None:
    """Add a source, and queue the job that reads it. `projects` are those whose work it will hold.

    It replaces a source of the same name that could not be read.
    """
    source.evaluation = _locked(evaluation)
    alike = evaluation.sources.filter(part=source.part)
    named(alike, source.name).filter(file="", job__state__in=[JobState.FAILED, JobState.CANCELLED]).delete()
    if is_taken(alike, source.name):
        raise Conflict(f"The name {source.name} is taken.")
    if alike.count() >= MOST_SOURCES_PER_PART:
        raise Refusal(
            f"An evaluation may have {MOST_SOURCES_PER_PART} gold standards and {MOST_SOURCES_PER_PART} runs."
        )
    source.save()
    source.projects.set(projects)
    source.job = enqueue(kind, evaluation.job_subject, {"source": source.pk, **arguments})
    source.save(update_fields=["job"])


@transaction.atomic
def remove_source(source: Source) -> None:
    _locked(source.evaluation)
    current = Source.objects.filter(pk=source.pk).first()
    if not current:
        return
    if current.job:
        cancel(current.job)
    if current.file:
        transaction.on_commit(partial(default_storage.delete, current.file))
    _discard_networks(NetworkComparison.objects.filter(gold__evaluation=source.evaluation_id))
    current.delete()


def _ready_sources(evaluation: Evaluation) -> list[int]:
    return list(evaluation.sources.exclude(file="").values_list("pk", flat=True))


def current_networks(gold: Source) -> NetworkComparison | None:
    """None if they were never asked for, or if the sources or the rules have changed since."""
    stored = (
        NetworkComparison.objects.filter(gold=gold, revision=gold.evaluation.revision).select_related("job").first()
    )
    return stored if stored and stored.sources == _ready_sources(gold.evaluation) else None


@transaction.atomic
def request_networks(gold: Source) -> None:
    evaluation = _locked(gold.evaluation)
    gold.evaluation = evaluation
    sources = _ready_sources(evaluation)
    if gold.pk not in sources:
        raise Refusal("That gold standard has been removed.")
    current = current_networks(gold)
    if current and (current.report or not current.job.finished_at):
        return
    _discard_networks(NetworkComparison.objects.filter(gold=gold))
    job = enqueue(draw_networks, evaluation.job_subject, {})
    NetworkComparison.objects.create(gold=gold, revision=evaluation.revision, sources=sources, job=job)


def _discard_networks(comparisons: QuerySet[NetworkComparison]) -> None:
    for comparison in comparisons.select_related("job").defer("report"):
        cancel(comparison.job)
    comparisons.delete()


@transaction.atomic
def remove_evaluation(evaluation: Evaluation) -> None:
    for source in evaluation.sources.all():
        remove_source(source)
    cancel_all(evaluation.job_subject)
    evaluation.delete()
