"""The jobs that update indexes and fetch the sentence model."""

import time
from datetime import timedelta

from django.conf import settings

from api_base.refusals import Refusal
from jobs.actions import enqueue
from jobs.kinds import job_kind
from jobs.models import Job, JobState, Queue
from jobs.progress import Run
from jobs.running import run_here
from retrieval.indexes.encoder import install_encoder, installed_encoder
from retrieval.indexes.loading import is_ready
from retrieval.indexes.updating import IndexUpdate
from retrieval.models import StoredIndex, Unit

ENCODER_SUBJECT = "encoder"


def request_update(stored: StoredIndex, delay: float = 0) -> None:
    enqueue(update_index, stored.job_subject, {"index": stored.pk}, delay=timedelta(seconds=delay))


def ensure_index(collection_id: int, unit: str) -> StoredIndex:
    """Return the index, and queue a job to build it if it has not been built. It may not be ready yet."""
    stored, _ = StoredIndex.objects.get_or_create(collection_id=collection_id, unit=unit)
    last = Job.objects.filter(subject=stored.job_subject).order_by("-pk").values_list("state", flat=True)
    # After a failure, it is not tried again until an admin asks.
    if (not is_ready(stored) or stored.languages is None) and last.first() in (None, JobState.DONE, JobState.CANCELLED):
        request_update(stored)
    return stored


def request_reindexing(collection_id: int, unit: str) -> None:
    """Poems are always indexed, but pages only once someone has searched them."""
    if unit == Unit.POEMS:
        StoredIndex.objects.get_or_create(collection_id=collection_id, unit=unit)
    for stored in StoredIndex.objects.filter(collection=collection_id, unit=unit):
        request_update(stored, delay=1)


def request_encoder(again: bool = False) -> None:
    """Queue the download of the site's sentence model. One that failed is repeated only with `again`."""
    if not settings.SEARCH_MODEL or installed_encoder():
        return
    attempts = Job.objects.filter(subject=ENCODER_SUBJECT, arguments__name=settings.SEARCH_MODEL)
    if again or not attempts.exclude(state=JobState.DONE).exists():
        enqueue(fetch_encoder, ENCODER_SUBJECT, {"name": settings.SEARCH_MODEL})


@job_kind("update_index", Queue.IMPORTS, routine=True)
def update_index(run: Run) -> str:
    """Arguments: `index`."""
    if not (stored := StoredIndex.objects.filter(pk=run.job.arguments["index"]).first()):
        return "Its collection has gone."
    update = IndexUpdate(stored, run.report)
    before = stored.segments
    update.read_books()
    # Encoding is slow, so it waits for a run that finds no new books.
    if (installed_encoder() and stored.segments != before) or update.encode_some():
        request_update(stored)
    return f"{stored.unit.capitalize()} indexed: {stored.documents:,}."


def build_now(stored: StoredIndex, run: Run) -> StoredIndex:
    """Build the index within another job, which would otherwise wait for a job that is queued behind it."""
    while not is_ready(stored):
        run.report(0, f"Indexing the {stored.unit} of {stored.collection}")
        if Job.objects.filter(subject=stored.job_subject, state=JobState.RUNNING).exists():
            time.sleep(1)
        else:
            job = run_here(update_index, stored.job_subject, {"index": stored.pk}, run.report)
            if job.state != JobState.DONE:
                raise Refusal(f"The {stored.unit} of {stored.collection} could not be indexed. {job.message}")
        stored.refresh_from_db()
    return stored


@job_kind("fetch_encoder", Queue.TRAINING, routine=True)
def fetch_encoder(run: Run) -> str:
    """Arguments: `name`."""
    run.report(0, "Fetching the sentence model")
    install_encoder(run.job.arguments["name"])
    for stored in StoredIndex.objects.all():
        request_update(stored)
    return "Installed."
