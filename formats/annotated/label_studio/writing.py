"""Tasks for a labelling config with a Text named text, and Labels named label."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from formats.annotated.documents import SKIPPED, UNLABELLED, Document, Span
from formats.annotated.label_studio.controls import LINK, attribute_controls, control_value
from formats.annotated.metadata import ANSWER_KEYS, is_named_by_id, prefix_reserved
from formats.annotated.records import Record, json_line
from formats.annotated.relations import numbered_relations
from formats.annotated.writing import Writing

_RESERVED = ("text", "name")


def write(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    documents = list(documents)
    controls = attribute_controls(span for document in documents for span in document.spans)
    tasks: dict[str, Record] = {}
    for document in documents:
        task = _task(document)
        # Several annotators' answers to one text share a task.
        task = tasks.setdefault(json.dumps(task, default=str), task)
        if document.status != UNLABELLED:
            task["annotations"].append(_annotation(document, controls))
    path.write_text(json_line(list(tasks.values()), indent=1), encoding="utf-8")


def _task(document: Document) -> Record:
    """Label Studio renumbers its tasks but keeps their data. So an id goes in the data, unless it is a row number."""
    meta = {key: value for key, value in document.meta.items() if key not in ANSWER_KEYS}
    task: Record = {}
    if is_named_by_id(document) and isinstance(meta["id"], int):
        task["id"] = meta.pop("id")
    if "task_meta" in meta:
        task["meta"] = meta.pop("task_meta")
    data = {"text": document.text}
    if document.name and "id" not in task:
        data["name"] = document.name
    data |= prefix_reserved(_RESERVED, meta)
    if "id" in data:  # JSON-MIN takes whatever follows the id for an answer
        data["id"] = data.pop("id")
    return task | {"data": data, "annotations": []}


def _annotation(document: Document, controls: Mapping[str, str]) -> Record:
    results: list[Record] = []
    for number, span in enumerate(document.spans):
        results += _region(number, span, document.text, controls)
    for source, target, label in numbered_relations(document.spans):
        ends = {"from_id": f"s{source}", "to_id": f"s{target}"}
        results.append(ends | {"type": "relation", "direction": "right", "labels": [label]})
    if document.page_label:
        results.append(_result("class", "choices", {"choices": [document.page_label]}))
    if document.comment:
        results.append(_result("comment", "textarea", {"text": [document.comment]}))
    # Not completed_by, which must name an account of the site that imports the file.
    details = {"annotator": document.annotator, "created_at": document.time, "lead_time": document.seconds}
    given = {key: value for key, value in details.items() if value}
    answer_metadata = {key: value for key, value in document.meta.items() if key in ANSWER_KEYS}
    # Unless it is told otherwise, Label Studio takes an imported answer for ground truth.
    annotation = {"result": results, "was_cancelled": document.status == SKIPPED, "ground_truth": False}
    return annotation | given | answer_metadata


def _result(name: str, kind: str, value: Record) -> Record:
    return {"from_name": name, "to_name": "text", "type": kind, "value": value}


def _region(number: int, span: Span, text: str, controls: Mapping[str, str]) -> Iterator[Record]:
    """A result for the span's label, its link and each of its attributes. They share one id."""
    place = {"start": span.start, "end": span.end, "text": text[span.start : span.end]}
    attributes = span.attributes.as_dict()
    region = {"id": f"s{number}"} | _result("label", "labels", place | {"labels": [span.label]})
    meta: Record = {}
    if span.note:
        meta["text"] = [span.note]
    if span.unsure:
        meta["unsure"] = True
    if without_controls := {name: value for name, value in attributes.items() if name not in controls}:
        meta["attributes"] = without_controls
    if meta:
        region["meta"] = meta
    yield region
    if span.link:
        yield {"id": region["id"]} | _result(LINK, "textarea", place | {"text": [span.link]})
    for name, value in attributes.items():
        if control := controls.get(name):
            yield {"id": region["id"]} | _result(name, control, place | control_value(name, control, value))
