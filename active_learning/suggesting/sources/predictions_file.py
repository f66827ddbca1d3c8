"""Files of predictions, in any format of annotations. They become suggestions, and never answers."""

from dataclasses import asdict
from typing import Any

from rest_framework import serializers

from active_learning.models import Suggester
from active_learning.suggesting.importing import PredictionsImport
from active_learning.suggesting.signals import suggesters_changed
from active_learning.suggesting.sources.base import Content, Source
from annotations.core.signals import notify
from annotations.imports.options import Options
from annotations.models import Project
from api_base.fields import EncodingField
from api_base.refusals import Refusal
from corpus.previews import discard_upload_of
from corpus.uploads import upload_on_disk
from formats.annotated import READABLE
from jobs.actions import enqueue
from jobs.kinds import job_kind
from jobs.models import Job, JobState, Queue
from jobs.progress import Run


class FileSettings(serializers.Serializer):
    format = serializers.ChoiceField(READABLE, allow_blank=True, default="")
    encoding = EncodingField()
    mapping = serializers.DictField(child=serializers.CharField(max_length=60), default=dict)


class PredictionsFile(Source):
    name = "file"
    title = "File of predictions"
    settings_form = FileSettings
    reads_pages = False

    def prepare(self, project: Project, suggester: Suggester | None, settings: dict[str, Any], content: Content) -> Any:
        if not content.upload:
            raise Refusal("Upload the file of predictions.")

    def set_up(self, suggester: Suggester, content: Content, prepared: None) -> None:
        suggester.store(last_error="")
        arguments = {"suggester": suggester.pk, "upload": content.upload, "options": suggester.settings}
        enqueue(import_predictions, suggester.job_subject, arguments, by=content.by)


def _clean_up(job: Job) -> None:
    discard_upload_of(job)
    ended = Job.objects.get(pk=job.pk)
    if ended.state != JobState.DONE:
        why = "The import was cancelled." if ended.state == JobState.CANCELLED else ended.message
        Suggester.objects.filter(pk=job.arguments["suggester"]).update(last_error=why)


@job_kind("import_predictions", Queue.IMPORTS, clean_up=_clean_up)
def import_predictions(run: Run) -> str:
    """The files replace the suggester's earlier predictions, unless none of them can be placed."""
    arguments = run.job.arguments
    suggester = Suggester.objects.filter(pk=arguments["suggester"]).first()
    if not suggester:
        return "The suggester has been removed."
    importing = PredictionsImport(suggester, Options(**arguments["options"]), run.report)
    with upload_on_disk(arguments["upload"]) as scratch:
        importing.place(scratch / "upload")
    report = importing.report
    if report.pages:
        importing.save(PredictionsFile().version(suggester))
    suggester.store(state={"report": asdict(report)}, last_error="")
    if not report.pages:
        raise Refusal("Nothing in the upload could be placed on the project's pages.")
    notify(suggesters_changed, suggester.project)
    return f"Pages with predictions: {report.pages:,}."
