"""Training is imported when its job runs, which keeps scikit-learn out of the web process."""
# ruff: noqa: PLC0415

from active_learning.finder.correcting import correct_poems
from active_learning.models import SamplingPlan
from active_learning.project_jobs import project_of
from annotations.models import Project
from formats.messages import counted
from jobs.actions import enqueue
from jobs.kinds import job_kind
from jobs.models import Queue
from jobs.progress import Run


def request_correcting(project: Project, page_id: int | None = None) -> None:
    """For one page, or for all of them."""
    subject = f"roles:{project.pk}/{page_id or 'all'}"
    enqueue(apply_roles, subject, {"project": project.pk, "page": page_id})


@job_kind("apply_roles", Queue.SAMPLING, routine=True)
def apply_roles(run: Run) -> str:
    """Arguments: `project`, and `page`, which is null for all its pages."""
    return f"Pages with settled roles: {correct_poems(project_of(run), run.job.arguments['page']):,}."


@job_kind("retrain_finder", Queue.TRAINING, routine=True)
def retrain_finder(run: Run) -> str:
    from active_learning.classifier.retraining import NothingToLearn
    from active_learning.finder.retraining import train_next_finder

    project = project_of(run)
    SamplingPlan.of(project).store(answers_at_training=project.answer_count)
    request_correcting(project)  # a page can be finished with no new answer, as when the overlap is lowered
    try:
        model = train_next_finder(project, run.report)
    except NothingToLearn as reason:
        return str(reason)
    return f"Trained model {model.number} on {counted(model.pages, 'page')}."
