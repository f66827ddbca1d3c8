import os
from dataclasses import asdict

from annotations.imports.annotation_import import AnnotationImport
from annotations.imports.machine_answers import MACHINE_IMPORT, PEOPLES_IMPORT
from annotations.imports.options import Options
from annotations.models import Project
from corpus.previews import is_preview
from corpus.uploads import discard_upload_of, upload_on_disk
from formats.books.files import printable
from formats.encodings import text_encoding
from jobs.kinds import job_kind
from jobs.models import Job, JobState, Queue
from jobs.progress import Run
from operations.models import Operation
from operations.recording import record_job
from operations.undoing import undo_later


def _clean_up_import(job: Job) -> None:
    """An import that stops half way is undone, so that a file is in whole or not at all."""
    discard_upload_of(job)
    stopped = Operation.objects.filter(job=job, steps__isnull=False).exclude(job__state=JobState.DONE)
    if operation := stopped.first():
        undo_later(operation, by=None)


@job_kind(PEOPLES_IMPORT, Queue.IMPORTS, clean_up=_clean_up_import)
def import_annotations(run: Run) -> str:
    """Arguments: `project`, `upload`, `options`, and perhaps `dry_run`."""
    job = run.job
    assert job.created_by
    project = Project.objects.get(pk=job.arguments["project"])
    options = Options(**job.arguments["options"])
    work = AnnotationImport(project, options, run.report)
    with upload_on_disk(job.arguments["upload"]) as scratch, text_encoding(options.encoding) as encodings:
        folder = scratch / "upload"
        work.check(folder)
    for note in encodings.notes(lambda path: printable(os.path.relpath(path, folder))):
        work.report.warn(note)
    if not is_preview(job):
        kind = MACHINE_IMPORT if work.report.machine_answers and not work.report.added else PEOPLES_IMPORT
        work.save(job.created_by, record_job(job, work.description(), kind))
    run.keep_result(asdict(work.report))
    return work.report.summary(is_preview(job))
