"""The work itself is imported when a job runs, which keeps PyTorch out of the web process."""
# ruff: noqa: PLC0415

from dataclasses import asdict

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from active_learning.models import EntityModel
from active_learning.project_jobs import project_of
from annotations.models import Project
from api_base.refusals import Conflict, Refusal
from corpus.models import Collection
from formats.messages import counted
from jobs.actions import enqueue
from jobs.kinds import job_kind
from jobs.models import Job, Queue
from jobs.progress import Run


@job_kind("tag_collection", Queue.TRAINING)
def tag_collection(run: Run) -> str:
    """Works in turns, so that trainings can run between them. Arguments: `project`, and the fields of the progress."""
    from entities.tagging import TaggingProgress, tag_books

    progress = TaggingProgress(**{name: value for name, value in run.job.arguments.items() if name != "project"})
    project = project_of(run)
    if not tag_books(project, progress, run.job.created_by, run.report):
        enqueue(tag_collection, run.job.subject, run.job.arguments | asdict(progress), by=run.job.created_by)
    if not progress.pages and project.part:
        return "The collection has no untagged page in the part that this project is on."
    if not progress.pages:
        return "The model has already tagged every book of the collection."
    return f"Found {counted(progress.mentions, 'mention')} on {counted(progress.pages, 'page')}."


@transaction.atomic
def request_tagging(project: Project, collection: Collection, ready_tagger: str, by: User) -> None:
    if ready_tagger and ready_tagger not in settings.NER_TAGGERS:
        raise Refusal(f"This site offers only these ready taggers: {', '.join(settings.NER_TAGGERS) or 'none'}.")
    if not (ready_tagger or EntityModel.current(project)):
        raise Refusal("The project has no model yet.")
    arguments = {"project": project.pk, "collection": collection.pk, "ready_tagger": ready_tagger}
    under_way = Job.objects.filter(kind=tag_collection.name, subject=project.job_subject, finished_at=None)
    if under_way.filter(arguments__collection=collection.pk).exists():
        raise Conflict(f"{collection} is being tagged already.")
    enqueue(tag_collection, project.job_subject, arguments, by=by)
