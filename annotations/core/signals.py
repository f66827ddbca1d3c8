"""What this package tells those above it. Each signal carries `project`."""

from django.db import transaction
from django.dispatch import Signal

from annotations.models import Project

pool_changed = Signal()  # a new project, or new books: the queue should be drawn afresh
queue_running_low = Signal()
answer_saved = Signal()  # with `page_id`, unless many were imported
positives_changed = Signal()  # other labels now count as positive


def notify(signal: Signal, project: Project, **details: object) -> None:
    """After commit. A listener's failure is logged, and never fails the request that did the work."""
    transaction.on_commit(lambda: signal.send(Project, project=project, **details), robust=True)
