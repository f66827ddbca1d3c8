"""The dataset as files. Each is a stream, so memory stays flat and no worker is needed."""

import io
import json
import zipfile
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from annotations.agreement.export import agreement_json
from annotations.core.snapshot import Snapshot
from annotations.imports.machine_export import machine_answer_lines
from annotations.models import Annotation, Kind
from api_base.paging import in_id_order
from formats.tables import csv_lines
from task_kinds.shared.test_collection import JUDGING_EXPORTS, judging_files
from task_kinds.spans.exports import SPAN_EXPORTS, Export

_ROWS_AT_ONCE = 2000

# Each column, its type, and the field that it is read from. Those in `_finish` are then worked out from it.
_COLUMNS = {
    "collection": (str, "task__draw__book__collection__name"),
    "book": (str, "task__draw__book__identifier"),
    "leaf": (int, "task__draw__page__leaf"),
    "page_index": (int, "task__draw__page__index"),
    "page_name": (str, "task__draw__page__name"),
    "title": (str, "task__draw__book__title"),
    "creator": (str, "task__draw__book__creator"),
    "year": (int, "task__draw__book__year"),
    "status": (str, "status"),
    "label": (str, "label"),
    "positive": (bool, "label"),
    "annotator": (str, "task__annotator__username"),
    "time": (str, "created_at"),
    "seconds": (float, "total_ms"),
    "comment": (str, "comment"),
    "revision": (int, "revision"),
    "surplus": (bool, "task__surplus"),
    "strategy": (str, "task__draw__strategy"),
    "fallback": (str, "task__draw__fallback"),
    "query": (str, "task__draw__query"),
    "model_version": (int, "task__draw__model_version"),
    "score": (float, "task__draw__score"),
    "probability": (float, "task__draw__probability"),
    "random_sample": (bool, "task__draw__rank"),
    "batch": (int, "task__batch"),
    "guidelines": (int, "guidelines"),
    "after_feedback": (bool, "after_feedback"),
    "held_out": (bool, "task__draw__book"),
}
_CANDIDATE_COLUMNS = {
    "query_id": (str, "task__draw__candidate__topic__key"),
    "query": (str, "task__draw__candidate__topic__text"),
    "document": (str, "task__draw__candidate__passage__name"),
}
# A candidate's columns come first, and its query takes the place of the draw's, which is empty.
_COLUMNS_BY_KIND: dict[str, dict[str, tuple[type, str]]] = {
    Kind.PAGE: _COLUMNS,
    Kind.RELEVANCE: _CANDIDATE_COLUMNS | _COLUMNS | _CANDIDATE_COLUMNS,
    Kind.PREFERENCE: _CANDIDATE_COLUMNS
    | _COLUMNS
    | _CANDIDATE_COLUMNS
    | {"rival": (str, "task__draw__candidate__rival__name")},
}


def column_types(kind: str) -> dict[str, type]:
    return {column: of for column, (of, _) in _COLUMNS_BY_KIND[kind].items()}


def label_rows(snapshot: Snapshot, answers: QuerySet[Annotation]) -> Iterator[list[dict[str, Any]]]:
    fields = {column: field for column, (_, field) in _COLUMNS_BY_KIND[snapshot.project.kind].items()}
    values = answers.annotate(total_ms=snapshot.active_ms()).values("pk", *set(fields.values()))
    for group in in_id_order(values, _ROWS_AT_ONCE, itemgetter("pk")):
        yield [_finish({column: answer[field] for column, field in fields.items()}, snapshot) for answer in group]


def _finish(row: dict[str, Any], snapshot: Snapshot) -> dict[str, Any]:
    label = snapshot.labels.get(row["label"])
    names = {column: snapshot.text_name(row["collection"], row[column]) for column in ("book", "title", "page_name")}
    return row | {
        **names,
        "annotator": snapshot.name_of(row["annotator"]),
        "label": label and label.name,
        "positive": label and label.positive,
        "comment": "" if snapshot.pseudonyms else row["comment"],
        "time": snapshot.time_of(row["time"]),
        "seconds": row["seconds"] / 1000,
        "random_sample": row["random_sample"] < snapshot.random_sample_end,
        "held_out": row["held_out"] in snapshot.held_out,
    }


def json_lines(snapshot: Snapshot) -> Iterator[bytes]:
    for batch in label_rows(snapshot, snapshot.answers()):
        yield "".join(json.dumps(row) + "\n" for row in batch).encode()


def csv_table(snapshot: Snapshot) -> Iterator[bytes]:
    rows = (row.values() for batch in label_rows(snapshot, snapshot.answers()) for row in batch)
    return csv_lines(list(column_types(snapshot.project.kind)), rows)


class _Pipe(io.RawIOBase):
    """Holds what zipfile writes until it is sent on."""

    def __init__(self) -> None:
        self.pending: list[bytes] = []

    def write(self, data: Any) -> int:
        self.pending.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        data, self.pending = b"".join(self.pending), []
        return data


_BUNDLED = {"labels.jsonl": json_lines, "labels.csv": csv_table, "agreement.json": agreement_json}


def bundle(snapshot: Snapshot) -> Iterator[bytes]:
    """The other files in a ZIP, all of the same moment."""
    pipe, files = _Pipe(), {name: write(snapshot) for name, write in _BUNDLED.items()} | judging_files(snapshot)
    with zipfile.ZipFile(pipe, "w") as archive:
        for name, chunks in files.items():
            entry = zipfile.ZipInfo(name, timezone.now().timetuple()[:6])
            entry.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(entry, "w", force_zip64=True) as member:
                for chunk in chunks:
                    member.write(chunk)
                    yield pipe.drain()
    yield pipe.drain()


EXPORTS: dict[str, dict[str, Export]] = {
    Kind.PAGE: {**_BUNDLED, "dataset.zip": bundle, "machine-answers.jsonl": machine_answer_lines},
    Kind.SPAN: SPAN_EXPORTS | {"agreement.json": agreement_json, "machine-answers.jsonl": machine_answer_lines},
    **{kind: {**_BUNDLED, **own, "dataset.zip": bundle} for kind, own in JUDGING_EXPORTS.items()},
}
