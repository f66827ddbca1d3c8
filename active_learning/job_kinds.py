"""The work itself is imported when a job runs, which keeps scikit-learn out of the web process."""
# ruff: noqa: PLC0415

from datetime import timedelta

from active_learning.entities.drawing import fill_span_queue
from active_learning.models import SamplingPlan
from annotations.core.kind_parts import Learner
from annotations.core.task_kind import kind_of
from annotations.models import Project
from annotations.queue.pool import enrol_new_books
from formats.messages import counted
from jobs.actions import enqueue
from jobs.kinds import JobKind, job_kind
from jobs.models import Queue
from jobs.progress import Run


def request(kind: JobKind, project: Project, delay: timedelta = timedelta()) -> None:
    enqueue(kind, project.job_subject, {"project": project.pk}, delay=delay)


def project_of(run: Run) -> Project:
    return Project.objects.get(pk=run.job.arguments["project"])


def _fill(run: Run, afresh: bool) -> str:
    project = project_of(run)
    enrol_new_books(project)  # in case an import died between a book and its ranks
    learner = kind_of(project).learner
    if learner is None:
        return "The project takes its pages in random order, so it needs no queue."
    if learner == Learner.TAGGER:
        return f"{fill_span_queue(project, afresh)} added to the queue."
    from active_learning.sampling import fill_queue

    return f"{fill_queue(project, afresh, run.report)} added to the queue."


@job_kind("fill_queue", Queue.SAMPLING, routine=True)
def top_up(run: Run) -> str:
    return _fill(run, afresh=False)


@job_kind("redraw_queue", Queue.SAMPLING, routine=True)
def redraw(run: Run) -> str:
    return _fill(run, afresh=True)


@job_kind("retrain", Queue.TRAINING, routine=True)
def retrain(run: Run) -> str:
    from active_learning.retraining import NothingToLearn, train_next_model

    project = project_of(run)
    SamplingPlan.of(project).store(answers_at_training=project.answer_count)
    try:
        model = train_next_model(project, run.report)
    except NothingToLearn as reason:
        return str(reason)
    request(redraw, project)
    return f"Trained model {model.number} on {counted(model.pages, 'page')}."


@job_kind("prepare_audit", Queue.TRAINING, routine=True)
def prepare_audit(run: Run) -> str:
    from active_learning.audits.freezing import freeze_audit

    audit = freeze_audit(project_of(run), run.report)
    pages = sum(each["size"] for each in audit.strata)
    return f"Scored {counted(pages, 'unlabelled page')}."
