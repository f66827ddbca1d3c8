"""Changing evaluations, and adding and removing their gold standards and runs."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction

from annotations.models import Project
from api_base.refusals import Conflict, Refusal
from corpus.naming import is_taken, named
from evaluation.job_kinds import request_scores
from evaluation.models import Evaluation, Source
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
    current.delete()


@transaction.atomic
def remove_evaluation(evaluation: Evaluation) -> None:
    for source in evaluation.sources.all():
        remove_source(source)
    cancel_all(evaluation.job_subject)
    evaluation.delete()
