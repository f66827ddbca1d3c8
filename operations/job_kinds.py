"""The job that finishes a long undo."""

import time

from jobs.kinds import job_kind
from jobs.models import Queue
from jobs.pacing import let_others_write
from jobs.progress import Run
from operations.models import Operation
from operations.steps import undo_last_step


@job_kind("undo", Queue.IMPORTS)
def finish_undo(run: Run) -> str:
    """Undo the steps that the request had no time for. Arguments: `operation`."""
    operation = Operation.objects.filter(pk=run.job.arguments["operation"]).first()
    if not operation:
        return "Nothing was left to undo."
    steps = operation.steps.filter(kept__isnull=True).count()
    for done in range(steps):
        run.report(done / steps, "Undoing")
        began = time.monotonic()
        undo_last_step(operation.pk, run.job.created_by)
        let_others_write(began)
    return "Undone."
