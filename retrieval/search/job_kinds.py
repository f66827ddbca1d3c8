import time
from datetime import timedelta
from pathlib import Path

from django.conf import settings

from api_base.refusals import Refusal
from corpus.models import Collection
from corpus.uploads import discard_upload_of, upload_on_disk
from formats.encodings import text_encoding
from formats.errors import FormatError, errors_naming
from formats.text import read_text
from jobs.actions import enqueue
from jobs.kinds import job_kind
from jobs.models import Job, JobState, Queue
from jobs.progress import Run
from jobs.running import run_here
from retrieval.models import Aid, StoredIndex, Unit
from retrieval.ranking import Need
from retrieval.search.aids import (
    describe_tagged_poems,
    install_encoder,
    keep_aid,
    learn_from_tagged_poems,
    lexicon_from,
)
from retrieval.search.indexing import Update
from retrieval.search.opening import installed_encoder
from retrieval.search.searching import Method, Searcher, is_ready

ENCODER_SUBJECT = "encoder"
_LARGEST_AID = 100 * 2**20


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


def want_source(searcher: Searcher, method: Method) -> None:
    """A restored site has no indexes until they are wanted."""
    if (source := searcher.source_of(method)) and Collection.objects.filter(pk=source).exists():
        wanted_index(source, Unit.PAGES)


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


def _discard_unless_previewed(job: Job) -> None:
    """After a dry run that went well, the same upload can be imported."""
    previewed = Job.objects.filter(pk=job.pk, state=JobState.DONE, arguments__dry_run=True)
    if not previewed.exists():
        discard_upload_of(job)


@job_kind("read_aid", Queue.IMPORTS, clean_up=_discard_unless_previewed)
def read_aid(run: Run) -> str:
    """Arguments: `collection`, `kind`, `upload`, perhaps `encoding` and `dry_run`, and the `source` index."""
    with upload_on_disk(run.job.arguments["upload"]) as scratch:
        paths = [path for path in (scratch / "upload").rglob("*") if path.is_file()]
        if len(paths) != 1 or paths[0].stat().st_size > _LARGEST_AID:
            raise Refusal(f"Give one file, of at most {_LARGEST_AID // 2**20} MB.")
        try:
            with errors_naming(paths[0].name), text_encoding(run.job.arguments.get("encoding", "")) as encodings:
                summary = _read_aid(run, paths[0])
        except FormatError as error:
            raise Refusal(f"{error}.") from error
    return " ".join([summary, *(f"{note}." for note in encodings.notes(lambda path: path.name))])


def _read_aid(run: Run, path: Path) -> str:
    arguments = run.job.arguments
    text = read_text(path)
    is_lexicon = arguments["kind"] == Need.LEXICON
    if arguments.get("dry_run"):
        return lexicon_from(text).summary if is_lexicon else describe_tagged_poems(text)
    aid = Aid(collection_id=arguments["collection"], kind=arguments["kind"], name=path.name)
    if is_lexicon:
        new = lexicon_from(text)
    else:
        pages = made_ready(StoredIndex.objects.get(pk=arguments["source"]), run) if arguments["source"] else None
        aid.source_id = pages.collection_id if pages else None
        new = learn_from_tagged_poems(text, pages, lambda done: run.report(done, "Learning"))
    keep_aid(run.job, aid, new)
    return new.summary
