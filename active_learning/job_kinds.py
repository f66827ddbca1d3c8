"""The work itself is imported when a job runs, which keeps scikit-learn out of the web process."""
# ruff: noqa: PLC0415

from active_learning.finder.drawing import fill_role_queue
from active_learning.project_jobs import project_of
from active_learning.tagger.drawing import fill_span_queue
from annotations.core.kind_parts import Learner
from annotations.core.task_kind import kind_of
from annotations.queue.pool import enrol_new_books
from jobs.kinds import job_kind
from jobs.models import Queue
from jobs.progress import Run


def _fill(run: Run, afresh: bool) -> str:
    project = project_of(run)
    enrol_new_books(project)  # in case an import died after storing a book, but before its pages were ranked
    learner = kind_of(project).learner
    if learner is None:
        return "The project takes its pages in random order, so it needs no queue."
    if learner == Learner.TAGGER:
        return f"{fill_span_queue(project, afresh)} added to the queue."
    if learner == Learner.FINDER:
        return f"{fill_role_queue(project, afresh)} added to the queue."
    from active_learning.sampling.filling import fill_queue

    return f"{fill_queue(project, afresh, run.report)} added to the queue."


@job_kind("fill_queue", Queue.SAMPLING, routine=True)
def top_up(run: Run) -> str:
    return _fill(run, afresh=False)


@job_kind("redraw_queue", Queue.SAMPLING, routine=True)
def redraw(run: Run) -> str:
    return _fill(run, afresh=True)
