"""The job that imports annotation files."""

import os
from dataclasses import asdict

from annotations.imports.annotation_import import AnnotationImport
from annotations.imports.machine_answers import MACHINE_IMPORT, PEOPLES_IMPORT
from annotations.imports.options import Options
from annotations.models import Project
from corpus.previews import discard_upload_of, is_preview
from corpus.uploads import upload_on_disk
from formats.books.files import printable
from formats.encodings import text_encoding
from jobs.kinds import job_kind
from jobs.models import Job, JobState, Queue
from jobs.progress import Run
from operations.models import Operation
from operations.recording import record_job
from operations.undoing import undo_later


def _clean_up_import(job: Job) -> None:
    """Undo an import that stopped half way, so that a file is imported whole or not at all."""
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
    annotation_import = AnnotationImport(project, options, run.report)
    with upload_on_disk(job.arguments["upload"]) as scratch, text_encoding(options.encoding) as encodings:
        folder = scratch / "upload"
        annotation_import.check(folder)
    for note in encodings.notes(lambda path: printable(os.path.relpath(path, folder))):
        annotation_import.report.warn(note)
    if not is_preview(job):
        only_by_machines = annotation_import.report.machine_answers and not annotation_import.report.added
        kind = MACHINE_IMPORT if only_by_machines else PEOPLES_IMPORT
        annotation_import.save(job.created_by, record_job(job, annotation_import.description(), kind))
    run.keep_result(asdict(annotation_import.report))
    return annotation_import.report.summary(is_preview(job))
