"""Beginning an operation."""

from django.contrib.auth.models import User

from jobs.models import Job
from operations.models import Operation


def record(subject: str, kind: str, summary: str, by: User | None) -> Operation:
    """Begin an operation. It appears in the list of operations once it has a step."""
    return Operation.objects.create(subject=subject, kind=kind, summary=summary, done_by=by)


def record_job(job: Job, summary: str, kind: str = "") -> Operation:
    """A job that runs again after a crash goes on with the same operation."""
    fields = {"subject": job.subject, "kind": kind or job.kind, "summary": summary, "done_by": job.created_by}
    operation, _ = Operation.objects.get_or_create(job=job, defaults=fields)
    return operation


def forget_operations(subject: str) -> None:
    Operation.objects.filter(subject=subject).delete()
