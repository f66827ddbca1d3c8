"""Tasks for a labelling config with a Text named text, and Labels named label."""

import json
from collections.abc import Iterable
from pathlib import Path

from formats.annotated.documents import SKIPPED, UNLABELLED, Document, Span
from formats.annotated.metadata import ANSWER_KEYS, is_named_by_id, prefix_reserved
from formats.annotated.records import Record, json_line
from formats.annotated.writing import Writing

_RESERVED = ("text", "name")


def write(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    tasks: dict[str, Record] = {}
    for document in documents:
        task = _task(document)
        annotations = tasks.setdefault(json.dumps(task, default=str), task)["annotations"]
        if document.status != UNLABELLED:
            annotations.append(_annotation(document))
    path.write_text(json_line(list(tasks.values()), indent=1), encoding="utf-8")


def _task(document: Document) -> Record:
    """Label Studio numbers its tasks afresh and keeps their data. So any id but a tool's row number goes there."""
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


def _annotation(document: Document) -> Record:
    results = [_region(number, span, document.text) for number, span in enumerate(document.spans)]
    if document.page_label:
        results.append(_result("class", "choices", {"choices": [document.page_label]}))
    if document.comment:
        results.append(_result("comment", "textarea", {"text": [document.comment]}))
    # Not completed_by, which must name an account of the site that imports the file.
    details = {"annotator": document.annotator, "created_at": document.time, "lead_time": document.seconds}
    given = {key: value for key, value in details.items() if value}
    circumstances = {key: value for key, value in document.meta.items() if key in ANSWER_KEYS}
    # Unless it is told otherwise, Label Studio takes an imported answer for ground truth.
    annotation = {"result": results, "was_cancelled": document.status == SKIPPED, "ground_truth": False}
    return annotation | given | circumstances


def _result(name: str, kind: str, value: Record) -> Record:
    return {"from_name": name, "to_name": "text", "type": kind, "value": value}


def _region(number: int, span: Span, text: str) -> Record:
    value = {"start": span.start, "end": span.end, "text": text[span.start : span.end], "labels": [span.label]}
    meta = ({"text": [span.note]} if span.note else {}) | ({"unsure": True} if span.unsure else {})
    return {"id": f"s{number}"} | _result("label", "labels", value) | ({"meta": meta} if meta else {})
