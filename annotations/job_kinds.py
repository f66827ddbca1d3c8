from dataclasses import asdict

from annotations.actions.releases import build_release
from annotations.importing.files import AnnotationImport, Options
from annotations.models import Project, Release
from corpus.uploads import discard_upload_of, upload_on_disk
from jobs.kinds import job_kind
from jobs.models import Queue
from jobs.running import Run


@job_kind("import_annotations", Queue.IMPORTS, clean_up=discard_upload_of)
def import_annotations(run: Run) -> str:
    """Arguments: `project`, `upload` and `options`."""
    job = run.job
    assert job.created_by
    project = Project.objects.get(pk=job.arguments["project"])
    work = AnnotationImport(project, job.created_by, Options(**job.arguments["options"]), run.report)
    with upload_on_disk(job.arguments["upload"]) as scratch:
        try:
            work.run(scratch / "upload")
        finally:
            run.keep_result(asdict(work.report))
    return work.report.summary()


@job_kind("release", Queue.IMPORTS)
def make_release(run: Run) -> str:
    """Arguments: `release`."""
    if release := Release.objects.filter(pk=run.job.arguments["release"], file="").first():
        build_release(release, run.report)
    return "Written."
