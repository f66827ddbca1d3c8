from pathlib import Path

from django.utils.text import capfirst

from api_base.refusals import Refusal
from corpus.storage import on_disk
from corpus.uploads import discard_upload_of, upload_on_disk
from evaluation.models import Evaluation, Source
from evaluation.scoring import score_cells
from evaluation.storage import documents_of, store_documents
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
    """Arguments: `source`; `upload` and its `encoding`, or a release's `stored` file; `mapping`, `columns`, `split`,
    `empty_is_done`."""
    given = run.job.arguments
    if not (source := Source.objects.filter(pk=given["source"]).first()):
        return _GONE
    reading = Reading(given["mapping"], columns=given["columns"])
    with on_disk(given["stored"]) if given["stored"] else upload_on_disk(given["upload"]) as path:
        root = path if given["stored"] else _innermost(path / "upload")
        try:
            with text_encoding(given.get("encoding", "")) as encodings:
                documents = scorable_documents(
                    read_set(root, reading, split=given["split"]), given["empty_is_done"], reading
                )
        except FormatError as error:
            run.keep_result({"fixes": error.fixes if isinstance(error, MalformedTags) else {}})
            error.file = "" if given["stored"] else error.file.removeprefix(str(root)).lstrip("/\\")
            said = str(error) if error.file else capfirst(str(error))
            raise Refusal(f"{said}.".replace("--map ", "")) from error
    return _filled(source, documents, reading.notes + encodings.notes(lambda file: file.name))


@job_kind("tag_source", Queue.TRAINING)
def tag_source(run: Run) -> str:
    """Arguments: `source`; `texts`, another source; and `model` or `tagger`."""
    given = run.job.arguments
    if not (source := Source.objects.filter(pk=given["source"]).first()):
        return _GONE
    if not (gold := Source.objects.filter(pk=given["texts"]).first()):
        raise Refusal("The gold standard whose texts it was to read has been removed.")
    run.report(0, "Loading the model")
    from evaluation.tagging import by_own_model, by_ready_tagger  # noqa: PLC0415 - no PyTorch in the web process

    if given["tagger"]:
        return _filled(source, by_ready_tagger(given["tagger"], documents_of(gold), run.report), [])
    tagged, learned = by_own_model(given["model"], documents_of(gold), run.report)
    Source.objects.filter(pk=source.pk).update(learned_books=sorted(learned))
    return _filled(source, tagged, [])


def _innermost(folder: Path) -> Path:
    """So that documents are not all named after the one folder that was chosen."""
    inside = list(folder.iterdir())
    return _innermost(inside[0]) if len(inside) == 1 and inside[0].is_dir() else folder


def _filled(source: Source, documents: list[Document], notes: list[str]) -> str:
    store_documents(source, documents, notes)
    if evaluation := Evaluation.objects.filter(pk=source.evaluation_id).first():
        request_scores(evaluation)
    return f"Texts: {len(documents):,}."
