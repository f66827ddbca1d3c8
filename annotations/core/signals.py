"""The signals by which this package notifies those above it. Each carries `project`."""

from django.db import transaction
from django.dispatch import Signal

from annotations.models import Project

pool_changed = Signal()  # a new project, or new books: the queue should be drawn afresh
parts_changed = Signal()  # with `page_ids`: pages that nobody has been given have another part, or none
queue_running_low = Signal()
answer_saved = Signal()  # with `page_id`, unless many were imported
entities_changed = Signal()  # added or edited in bulk, for which Django sends no `post_save`
links_changed = Signal()  # with `links`: a merge, a split or its undo has moved stored spans between them
work_set_aside = Signal()  # or brought back; it follows `answer_saved`
positives_changed = Signal()  # other labels now count as positive


def notify(signal: Signal, project: Project, **details: object) -> None:
    """Send it after commit. A receiver's failure is logged, and never fails the request that did the work."""
    transaction.on_commit(lambda: signal.send(Project, project=project, **details), robust=True)
