"""The work itself is imported when a job runs, which keeps PyTorch out of the web process."""
# ruff: noqa: PLC0415

from datetime import timedelta

from django.utils import timezone

from active_learning.job_kinds import redraw
from active_learning.models import EntityPlan
from active_learning.project_jobs import project_of, request_job
from annotations.models import Project
from jobs.kinds import job_kind
from jobs.models import Job, JobState, Queue
from jobs.progress import Run

_PAUSE_AFTER_FAILURE = timedelta(minutes=5)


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


def request_suggesting(project: Project) -> bool:
    """False if the job has failed lately, since every request for suggestions would then queue it again."""
    failed = Job.objects.filter(subject=project.job_subject, kind=suggest.name, state=JobState.FAILED)
    if failed.filter(finished_at__gt=timezone.now() - _PAUSE_AFTER_FAILURE).exists():
        return False
    request_job(suggest, project)
    return True


@job_kind("predict_pages", Queue.TRAINING)
def predict_pages(run: Run) -> str:
    """Arguments: `project` and `pages`. This is not part of `suggest`, whose queue also chooses pages."""
    from active_learning.tagger.predicting import predict_given_pages

    return f"Pages read: {predict_given_pages(project_of(run), run.job.arguments['pages'], run.report):,}."


@job_kind("doubt_spans", Queue.TRAINING, routine=True)
def find_likely_span_errors(run: Run) -> str:
    run.report(0, "Starting")
    from active_learning.tagger.likely_errors import find_likely_errors

    return find_likely_errors(project_of(run), run.report)
