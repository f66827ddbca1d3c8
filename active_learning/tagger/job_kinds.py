"""The work itself is imported when a job runs, which keeps PyTorch out of the web process."""
# ruff: noqa: PLC0415

from active_learning.job_kinds import redraw
from active_learning.models import EntityPlan
from active_learning.project_jobs import project_of, request_job
from jobs.kinds import job_kind
from jobs.models import Queue
from jobs.progress import Run


@job_kind("retrain_entities", Queue.TRAINING, routine=True)
def retrain_entities(run: Run) -> str:
    project = project_of(run)
    EntityPlan.of(project).store(answers_at_training=project.answer_count)
    run.report(0, "Starting")
    from active_learning.tagger.predicting import predict_sample
    from active_learning.tagger.retraining import retrain

    outcome = retrain(project, run.report)
    predict_sample(project, run.report)
    request_job(redraw, project)
    return outcome


@job_kind("suggest", Queue.SAMPLING, routine=True)
def suggest(run: Run) -> str:
    from active_learning.tagger.predicting import predict_held_pages

    return f"Pages read: {predict_held_pages(project_of(run), run.report):,}."


@job_kind("fetch_tagger", Queue.IMPORTS, routine=True)
def fetch_tagger(run: Run) -> str:
    """This is not part of `suggest`, whose queue also chooses pages and must never wait for a download."""
    from active_learning.tagger.networks import fetch_ready_tagger

    project = project_of(run)
    name = EntityPlan.of(project).ready_tagger
    if not name:
        return "The project no longer uses a ready-made tagger."
    run.report(0, f"Fetching {name}")
    labels = fetch_ready_tagger(name).scheme.entities
    EntityPlan.objects.filter(project=project, ready_tagger=name).update(ready_labels=labels)
    return f"{name} is ready."


@job_kind("doubt_spans", Queue.TRAINING, routine=True)
def find_likely_span_errors(run: Run) -> str:
    run.report(0, "Starting")
    from active_learning.tagger.likely_errors import find_likely_errors

    return find_likely_errors(project_of(run), run.report)
