"""The work itself is imported when a job runs, which keeps PyTorch out of the web process."""
# ruff: noqa: PLC0415

from dataclasses import asdict

from active_learning.job_kinds import project_of, redraw, request
from active_learning.models import EntityPlan
from formats.messages import counted
from jobs.actions import enqueue
from jobs.kinds import job_kind
from jobs.models import Queue
from jobs.progress import Run


@job_kind("retrain_entities", Queue.TRAINING, routine=True)
def retrain_entities(run: Run) -> str:
    project = project_of(run)
    EntityPlan.of(project).store(answers_at_training=project.answer_count)
    run.report(0, "Starting")
    from active_learning.entities.predicting import survey_pages
    from active_learning.entities.retraining import retrain

    outcome = retrain(project, run.report)
    survey_pages(project, run.report)
    request(redraw, project)
    return outcome


@job_kind("suggest", Queue.SAMPLING, routine=True)
def suggest(run: Run) -> str:
    from active_learning.entities.predicting import predict_pages_in_hand

    return f"Pages read: {predict_pages_in_hand(project_of(run), run.report):,}."


@job_kind("fetch_tagger", Queue.IMPORTS, routine=True)
def fetch_tagger(run: Run) -> str:
    """Apart from suggesting, so that a download never holds up the choice of pages."""
    from active_learning.entities.taggers import fetch_ready_tagger

    if not (name := EntityPlan.of(project := project_of(run)).ready_tagger):
        return "None is wanted now."
    run.report(0, f"Fetching {name}")
    labels = fetch_ready_tagger(name).scheme.entities
    EntityPlan.objects.filter(project=project, ready_tagger=name).update(ready_labels=labels)
    return f"{name} is ready."


@job_kind("doubt_spans", Queue.TRAINING, routine=True)
def doubt_spans(run: Run) -> str:
    run.report(0, "Starting")
    from active_learning.entities.doubting import doubt_labels

    return doubt_labels(project_of(run), run.report)


@job_kind("tag_collection", Queue.TRAINING)
def tag_collection(run: Run) -> str:
    """Its arguments are `project` and `collection`. It works in turns, so that trainings can run between them."""
    from active_learning.entities.indexing import Tagging, tag_books

    tagging = Tagging(**{name: value for name, value in run.job.arguments.items() if name != "project"})
    if not tag_books(project_of(run), tagging, run.report):
        enqueue(tag_collection, run.job.subject, run.job.arguments | asdict(tagging))
    if not tagging.pages:
        return "The model has already tagged every book of the collection."
    return f"Found {counted(tagging.mentions, 'mention')} on {counted(tagging.pages, 'page')}."
