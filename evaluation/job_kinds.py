"""The jobs that read an evaluation's sources, run taggers, score the cells, and compare networks."""

from dataclasses import asdict
from pathlib import Path

from django.db.models import F
from django.utils.text import capfirst

from active_learning.models import Suggester
from api_base.refusals import Refusal
from corpus.previews import discard_upload_of
from corpus.storage import on_disk
from corpus.uploads import upload_on_disk
from evaluation.models import Evaluation, NetworkComparison, Part, Source
from evaluation.networks import compare_networks
from evaluation.scoring import score_cells
from evaluation.storage import documents_of, store_documents
from evaluation.suggesters import by_suggester
from formats.annotated.documents import Document
from formats.annotated.evaluation_sets import read_set, scorable_documents
from formats.annotated.reading import Reading
from formats.annotated.tag_typos import MalformedTags
from formats.encodings import text_encoding
from formats.errors import FormatError
from jobs.actions import enqueue
from jobs.kinds import job_kind
from jobs.models import Queue
from jobs.progress import Run

_GONE = "Nothing was left to do."


def request_scores(evaluation: Evaluation) -> None:
    enqueue(score, evaluation.job_subject, {"evaluation": evaluation.pk})


@job_kind("score_evaluation", Queue.IMPORTS, routine=True)
def score(run: Run) -> str:
    evaluation = Evaluation.objects.filter(pk=run.job.arguments["evaluation"]).first()
    return f"Pairs compared: {score_cells(evaluation, run.report):,}." if evaluation else _GONE


@job_kind("read_source", Queue.IMPORTS, clean_up=discard_upload_of)
def read_source(run: Run) -> str:
    """Read a source from an upload or a release.

    Arguments: `source`; `upload` and `encoding`, or a release's `stored` file; `mapping`, `columns`, `split` and
    `empty_is_done`.
    """
    arguments = run.job.arguments
    if not (source := Source.objects.filter(pk=arguments["source"]).first()):
        return _GONE
    reading = Reading(arguments["mapping"], columns=arguments["columns"])
    reading.predictions = "alone" if source.part == Part.RUN else "never"
    files = on_disk(arguments["stored"]) if arguments["stored"] else upload_on_disk(arguments["upload"])
    with files as path:
        root = path if arguments["stored"] else _innermost(path / "upload")
        try:
            with text_encoding(arguments.get("encoding", "")) as encodings:
                read = read_set(root, reading, split=arguments["split"])
                documents = scorable_documents(read, arguments["empty_is_done"], reading)
        except FormatError as error:
            run.keep_result({"fixes": error.fixes if isinstance(error, MalformedTags) else {}})
            error.file = "" if arguments["stored"] else error.file.removeprefix(str(root)).lstrip("/\\")
            message = str(error) if error.file else capfirst(str(error))
            raise Refusal(f"{message}.".replace("--map ", "")) from error
    return _store_and_score(source, documents, reading.notes + encodings.notes(lambda file: file.name))


@job_kind("tag_source", Queue.TRAINING)
def tag_source(run: Run) -> str:
    """Arguments: `source`; `texts`, another source; and `model` or `tagger`."""
    arguments = run.job.arguments
    if not (source := Source.objects.filter(pk=arguments["source"]).first()):
        return _GONE
    if not (gold := Source.objects.filter(pk=arguments["texts"]).first()):
        raise Refusal("The gold standard whose texts it was to read has been removed.")
    run.report(0, "Loading the model")
    from evaluation.tagging import by_own_model, by_ready_tagger  # noqa: PLC0415 - no PyTorch in the web process

    if arguments["tagger"]:
        return _store_and_score(source, by_ready_tagger(arguments["tagger"], documents_of(gold), run.report), [])
    tagged, learned = by_own_model(arguments["model"], documents_of(gold), run.report)
    Source.objects.filter(pk=source.pk).update(learned_books=sorted(learned))
    return _store_and_score(source, tagged, [])


@job_kind("suggest_source", Queue.SUGGESTING)
def suggest_source(run: Run) -> str:
    """Arguments: `source`; `texts`, another source; and `suggester`."""
    arguments = run.job.arguments
    if not (source := Source.objects.filter(pk=arguments["source"]).first()):
        return _GONE
    gold = Source.objects.filter(pk=arguments["texts"]).first()
    suggester = Suggester.objects.filter(pk=arguments["suggester"]).first()
    if not (gold and suggester):
        raise Refusal("The suggester, or the gold standard whose texts it was to read, has been removed.")
    documents, dropped = by_suggester(suggester, documents_of(gold), run.report)
    notes = [f"Parts of its answers that fit nowhere in the texts: {dropped:,}."] if dropped else []
    return _store_and_score(source, documents, notes)


@job_kind("draw_networks", Queue.IMPORTS)
def draw_networks(run: Run) -> str:
    """It has no arguments: its comparison refers to it."""
    wanted = NetworkComparison.objects.filter(job=run.job, revision=F("gold__evaluation__revision"))
    if not (comparison := wanted.select_related("gold__evaluation").first()):
        return _GONE
    gold = comparison.gold
    others = list(Source.objects.filter(pk__in=comparison.sources).exclude(pk=gold.pk).order_by("part", "pk"))
    try:
        found = compare_networks(gold, others, gold.evaluation.rules, run.report)
    except FileNotFoundError as error:  # as when a source has just been removed
        raise Refusal("The stored texts of a source are gone. Remove it, and add it again.") from error
    NetworkComparison.objects.filter(pk=comparison.pk).update(report=asdict(found))
    return f"Documents: {found.book_count:,}."


def _innermost(folder: Path) -> Path:
    """Skip folders that hold only one folder, so that the documents are not all named after it."""
    inside = list(folder.iterdir())
    return _innermost(inside[0]) if len(inside) == 1 and inside[0].is_dir() else folder


def _store_and_score(source: Source, documents: list[Document], notes: list[str]) -> str:
    store_documents(source, documents, notes)
    if evaluation := Evaluation.objects.filter(pk=source.evaluation_id).first():
        request_scores(evaluation)
    return f"Texts: {len(documents):,}."
