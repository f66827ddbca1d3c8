"""The job that imports a lexicon, a set of tagged poems or an outside corpus."""

from pathlib import Path

from api_base.refusals import Refusal
from corpus.languages import settle_languages
from corpus.models import Book, Collection
from corpus.previews import discard_upload_of, is_preview
from corpus.uploads import upload_on_disk
from formats.encodings import text_encoding
from formats.errors import FormatError, errors_naming
from formats.text import read_text
from jobs.kinds import job_kind
from jobs.models import Job, JobState, Queue
from jobs.progress import Run
from retrieval.indexes.job_kinds import build_now
from retrieval.models import SearchResource, StoredIndex
from retrieval.ranking import Need
from retrieval.resources.outside_corpus import OutsideCorpus, packed
from retrieval.resources.tables import (
    describe_tagged_poems,
    learn_from_tagged_poems,
    lexicon_from,
    store_resource,
    store_table,
)

_LARGEST_FILE = 100 * 2**20


def _discard_unless_previewed(job: Job) -> None:
    """After a dry run that went well, the same upload can be imported."""
    previewed = Job.objects.filter(pk=job.pk, state=JobState.DONE, arguments__dry_run=True)
    if not previewed.exists():
        discard_upload_of(job)


@job_kind("read_aid", Queue.IMPORTS, clean_up=_discard_unless_previewed)
def import_resource(run: Run) -> str:
    """Arguments: `collection`, `kind`, `upload`, `source` (an index's id), and perhaps `encoding` and `dry_run`."""
    with upload_on_disk(run.job.arguments["upload"]) as scratch:
        paths = [path for path in (scratch / "upload").rglob("*") if path.is_file()]
        if len(paths) != 1 or paths[0].stat().st_size > _LARGEST_FILE:
            raise Refusal(f"Give one file, of at most {_LARGEST_FILE // 2**20} MB.")
        try:
            with errors_naming(paths[0].name), text_encoding(run.job.arguments.get("encoding", "")) as encodings:
                summary = _import_file(run, paths[0])
        except FormatError as error:
            raise Refusal(f"{error}.") from error
    return " ".join([summary, *(f"{note}." for note in encodings.notes(lambda path: path.name))])


def _import_file(run: Run, path: Path) -> str:
    arguments = run.job.arguments
    languages = list(settle_languages(Book.objects.filter(collection=arguments["collection"]), run.report).values())
    resource = SearchResource(collection_id=arguments["collection"], kind=arguments["kind"], name=path.name)
    if arguments["kind"] == Need.OUTSIDE_CORPUS:
        return _import_corpus(run, resource, OutsideCorpus(path, languages))
    text = read_text(path)
    is_lexicon = arguments["kind"] == Need.LEXICON
    if is_preview(run.job):
        return lexicon_from(text, languages).summary if is_lexicon else describe_tagged_poems(text)
    if is_lexicon:
        new = lexicon_from(text, languages)
    else:
        pages = build_now(StoredIndex.objects.get(pk=arguments["source"]), run) if arguments["source"] else None
        resource.source_id = pages.collection_id if pages else None
        new = learn_from_tagged_poems(text, pages, lambda done: run.report(done, "Learning"), languages)
    store_table(run.job, resource, new)
    return new.summary


def _import_corpus(run: Run, resource: SearchResource, corpus: OutsideCorpus) -> str:
    resource.summary = corpus.summary
    if not is_preview(run.job):
        segment = corpus.indexed(lambda done: run.report(done, "Reading the corpus"))
        store_resource(run.job, resource, packed(segment), ".npy")
    return resource.summary


def resource_subject(collection: Collection) -> str:
    return f"aids:{collection.pk}"
