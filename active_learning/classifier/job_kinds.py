"""The work itself is imported when a job runs, which keeps scikit-learn out of the web process."""
# ruff: noqa: PLC0415

from active_learning.job_kinds import redraw
from active_learning.models import SamplingPlan
from active_learning.project_jobs import project_of, request_job
from formats.messages import counted
from jobs.kinds import job_kind
from jobs.models import Queue
from jobs.progress import Run


@job_kind("retrain", Queue.TRAINING, routine=True)
def retrain(run: Run) -> str:
    from active_learning.classifier.retraining import NothingToLearn, train_next_model

    project = project_of(run)
    SamplingPlan.of(project).store(answers_at_training=project.answer_count)
    try:
        model = train_next_model(project, run.report)
    except NothingToLearn as reason:
        return str(reason)
    request_job(redraw, project)
    return f"Trained model {model.number} on {counted(model.pages, 'page')}."
