"""Each task's annotations, or its latest prediction, as documents."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from formats.annotated.documents import MACHINE, SKIPPED, UNLABELLED, Document
from formats.annotated.label_studio.json_min import as_full_export
from formats.annotated.label_studio.results import read_results
from formats.annotated.label_studio.texts import TextFinder
from formats.annotated.metadata import ANSWER_KEYS, name_and_metadata
from formats.annotated.reading import Reading
from formats.annotated.records import Record, optional_text, parse_each, records
from formats.errors import FormatError
from formats.notes import has_value
from formats.text import read_text

# The keys that are read, followed by Label Studio's own bookkeeping.
_KEYS_OF_TASKS = {
    *("id", "data", "meta", "annotations", "completions", "predictions", "drafts"),
    *("inner_id", "project", "file_upload", "storage_filename", "created_at", "updated_at", "updated_by", "overlap"),
    *("is_labeled", "allow_skip", "total_annotations", "cancelled_annotations", "total_predictions", "state"),
    *("comment_count", "unresolved_comment_count", "last_comment_updated_at", "comment_authors"),
}
_KEYS_OF_ANNOTATIONS = {
    *("result", "completed_by", "annotator", "was_cancelled", "skipped", "created_at", "updated_at", "lead_time"),
    *ANSWER_KEYS,
    *("id", "unique_id", "import_id", "task", "project", "updated_by", "last_created_by", "last_action", "state"),
    *("draft_created_at", "result_count", "bulk_created", "prediction", "parent_prediction", "parent_annotation"),
    *("created_username", "created_ago"),
}


def read(path: Path, reading: Reading) -> Iterator[Document]:
    tasks = as_full_export(list(records(read_text(path))), reading)
    if _takes_predictions([task for _, task in tasks], reading):
        predicted = parse_each(tasks, lambda task: [_with_its_prediction(task, reading)])
        tasks = [(line, task) for (line, _), task in zip(tasks, predicted, strict=True)]
    finder = TextFinder()
    for data, results in parse_each(tasks, lambda task: [(task["data"], _text_results(task))]):
        finder.learn(data, results)
    return parse_each(tasks, partial(_documents, reading, finder))


def _annotations(task: Record) -> list[Record]:
    return task.get("annotations") or task.get("completions") or []


def _takes_predictions(tasks: list[Record], reading: Reading) -> bool:
    if reading.predictions == "never" or not any(task.get("predictions") for task in tasks):
        return False
    return reading.predictions == "instead" or not any(map(_annotations, tasks))


def _with_its_prediction(task: Record, reading: Reading) -> Record:
    """The task, with its last prediction as a machine's annotation, and no other."""
    predictions = task.get("predictions") or []
    if not all(isinstance(each, dict) for each in predictions):
        raise FormatError("it lists its predictions by number only; export the tasks with their predictions in full")
    reading.leave_out("Annotations of tasks whose predictions were read", len(_annotations(task)))
    reading.leave_out("Earlier predictions", len(predictions[:-1]))
    answers = [{"result": last.get("result") or [], "made_by": MACHINE} for last in predictions[-1:]]
    return task | {"annotations": answers, "completions": [], "predictions": []}


def _text_results(task: Record) -> list[Record]:
    """The results that mark a place in a text."""
    results = (result for annotation in _annotations(task) for result in annotation["result"])
    return [result for result in results if "start" in (result.get("value") or {})]


def _documents(reading: Reading, finder: TextFinder, task: Record) -> Iterator[Document]:
    source = finder.find(task["data"], _text_results(task), reading)
    name, meta = name_and_metadata(task.get("id"), source.other_data)
    if task.get("meta"):
        meta["task_meta"] = task["meta"]
    reading.leave_out("Predictions", len(task.get("predictions") or []))
    reading.leave_out("Drafts", len(task.get("drafts") or []))
    reading.leave_out_keys("Keys of tasks", task, _KEYS_OF_TASKS)
    if not _annotations(task):
        yield Document(source.text, name=name, status=UNLABELLED, meta=meta)
    for annotation in _annotations(task):
        document = Document(
            source.text,
            name=name,
            annotator=_author(annotation),
            time=optional_text(annotation.get("updated_at") or annotation.get("created_at")),
            seconds=float(annotation.get("lead_time") or 0),
            meta=meta | _answer_metadata(annotation),
        )
        if annotation.get("was_cancelled") or annotation.get("skipped"):
            document.status = SKIPPED
        reading.leave_out_keys("Keys of annotations", annotation, _KEYS_OF_ANNOTATIONS)
        read_results(annotation["result"], source, document, reading)
        yield document


def _author(annotation: Record) -> str:
    who = annotation.get("annotator", annotation.get("completed_by"))
    if isinstance(who, dict):
        who = who.get("email") or who.get("id")
    return optional_text(who)


def _answer_metadata(annotation: Record) -> Record:
    given = {key: value for key, value in annotation.items() if key in ANSWER_KEYS and has_value(value)}
    if not given.get("ground_truth"):  # Label Studio writes this key on every annotation
        given.pop("ground_truth", None)
    return given
