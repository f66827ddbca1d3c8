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
from retrieval.indexes.updating import Update
from retrieval.models import StoredIndex, Unit

ENCODER_SUBJECT = "encoder"


def request_update(stored: StoredIndex, delay: float = 0) -> None:
    enqueue(update_index, stored.job_subject, {"index": stored.pk}, delay=timedelta(seconds=delay))


def wanted_index(collection_id: int, unit: str) -> StoredIndex:
    """It is made when it is first wanted, and from then on it is kept up to date."""
    stored, _ = StoredIndex.objects.get_or_create(collection_id=collection_id, unit=unit)
    last = Job.objects.filter(subject=stored.job_subject).order_by("-pk").values_list("state", flat=True)
    # A failure waits for an admin.
    if not is_ready(stored) and last.first() in (None, JobState.DONE, JobState.CANCELLED):
        request_update(stored)
    return stored


def note_change(collection_id: int, unit: str) -> None:
    """Poems are always indexed; pages only once someone has searched them."""
    if unit == Unit.POEMS:
        StoredIndex.objects.get_or_create(collection_id=collection_id, unit=unit)
    for stored in StoredIndex.objects.filter(collection=collection_id, unit=unit):
        request_update(stored, delay=1)


def request_encoder(again: bool = False) -> None:
    """A download that failed is not repeated unasked."""
    tries = Job.objects.filter(subject=ENCODER_SUBJECT, arguments__name=settings.SEARCH_MODEL)
    if settings.SEARCH_MODEL and not installed_encoder() and (again or not tries.exclude(state=JobState.DONE).exists()):
        enqueue(fetch_encoder, ENCODER_SUBJECT, {"name": settings.SEARCH_MODEL})


@job_kind("update_index", Queue.IMPORTS, routine=True)
def update_index(run: Run) -> str:
    """Arguments: `index`."""
    if not (stored := StoredIndex.objects.filter(pk=run.job.arguments["index"]).first()):
        return "Its collection has gone."
    update, before = Update(stored, run.report), stored.segments
    update.read_books()
    # Words first: while books are coming, encoding waits.
    if (installed_encoder() and stored.segments != before) or update.encode_some():
        request_update(stored)
    return f"{stored.unit.capitalize()} indexed: {stored.documents:,}."


def made_ready(stored: StoredIndex, run: Run) -> StoredIndex:
    """For a job that is ahead of the index's own in the queue."""
    while not is_ready(stored):
        run.report(0, f"Indexing the {stored.unit} of {stored.collection}")
        if Job.objects.filter(subject=stored.job_subject, state=JobState.RUNNING).exists():
            time.sleep(1)
        elif (
            job := run_here(update_index, stored.job_subject, {"index": stored.pk}, run.report)
        ).state != JobState.DONE:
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
