from datetime import timedelta

from active_learning.evidence.disagreement import competing_runs, rank_pages, read_sample
from active_learning.evidence.drawing import open_disagreements
from active_learning.evidence.plans import plan_of
from active_learning.job_kinds import redraw
from active_learning.project_jobs import project_of, request_job
from jobs.kinds import job_kind
from jobs.models import Queue
from jobs.progress import Run

_WHILE_READING = timedelta(seconds=20)


@job_kind("rank_disagreements", Queue.SUGGESTING, routine=True)
def rank_disagreements(run: Run) -> str:
    """It queues itself again while sources are reading. Filling the queue only looks up what it has stored."""
    project = project_of(run)
    runs = competing_runs(project) if plan_of(project).disagreement_share else []
    had_any = open_disagreements(project).exists()
    reading = read_sample(project, runs)
    found = rank_pages(project, runs, keep_unread=reading)
    if bool(found) != had_any:
        request_job(redraw, project)
    if reading:
        request_job(rank_disagreements, project, _WHILE_READING)
    return f"Pages on which sources disagree: {found:,}."
