"""An import's dry run keeps its upload until someone goes on to import it, or discards it."""

from django.contrib.auth.models import User
from django.db import transaction

from api_base.refusals import Conflict
from corpus.models import UploadedFile
from corpus.uploads import discard_abandoned_uploads, discard_upload
from jobs.actions import enqueue
from jobs.kinds import KINDS
from jobs.models import Job, JobState


def is_preview(job: Job) -> bool:
    return bool(job.arguments.get("dry_run"))


def is_open_preview(job: Job, viewer: User) -> bool:
    return job.created_by_id == viewer.pk and not job.result.get("decided")


def awaits_decision(job: Job) -> bool:
    return is_preview(job) and job.state == JobState.DONE and not job.for_command and not job.result.get("decided")


@transaction.atomic
def import_previewed(preview: Job, by: User) -> Job:
    """Queue the real import, with the preview's files and options."""
    _decide(preview)
    upload = preview.arguments.get("upload")
    if upload and not UploadedFile.objects.filter(upload=upload).exists():
        raise Conflict("Its files are no longer on the server. Discard the preview, and choose them again.")
    return enqueue(KINDS[preview.kind], preview.subject, preview.arguments | {"dry_run": False}, by=by)


@transaction.atomic
def discard_preview(preview: Job) -> None:
    _decide(preview)
    discard_upload(preview.arguments.get("upload"))


def discard_upload_of(job: Job) -> None:
    """Clean up after a job that read an upload. A dry run keeps its files for the import that may follow."""
    if not is_preview(job):
        discard_upload(job.arguments.get("upload"))
    discard_abandoned_uploads()


def _decide(preview: Job) -> None:
    preview = Job.objects.select_for_update().get(pk=preview.pk)
    if not awaits_decision(preview):
        raise Conflict("This preview has not finished, or has been imported or discarded already.")
    preview.result["decided"] = True
    preview.save(update_fields=["result"])
