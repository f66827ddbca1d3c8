"""The work itself is imported when a job runs, which keeps scikit-learn out of the web process."""
# ruff: noqa: PLC0415

from active_learning.project_jobs import project_of
from formats.messages import counted
from jobs.kinds import job_kind
from jobs.models import Queue
from jobs.progress import Run


@job_kind("prepare_audit", Queue.TRAINING, routine=True)
def prepare_audit(run: Run) -> str:
    from active_learning.audits.preparing import freeze_audit

    audit = freeze_audit(project_of(run), run.report)
    pages = sum(each["size"] for each in audit.strata)
    return f"Scored {counted(pages, 'unlabelled page')}."
