"""A test collection's files: queries, judged documents, qrels, runs and preferences."""

import json
from collections.abc import Iterator
from functools import partial

from annotations.core.snapshot import Snapshot
from annotations.models import Kind
from formats.tables import csv_lines
from formats.trec import qrels_lines, run_lines
from task_kinds.relevance.grades import Grading, judged_candidates, preferences, qrels
from task_kinds.spans.exports import Export


def _queries(snapshot: Snapshot) -> Iterator[bytes]:
    rows = snapshot.topics().values_list("key", "text", "description", "category")
    return csv_lines(["id", "query", "description", "category"], rows)


def _passages(snapshot: Snapshot) -> Iterator[bytes]:
    for name, title, text in snapshot.passages().order_by("name").values_list("name", "title", "text"):
        yield json.dumps({"id": name, "title": title, "text": text}).encode() + b"\n"


def _qrels(grading: Grading, snapshot: Snapshot) -> Iterator[bytes]:
    return qrels_lines(qrels(list(judged_candidates(snapshot)), grading))


def _preferences(snapshot: Snapshot) -> Iterator[bytes]:
    return (" ".join(row).encode() + b"\n" for row in preferences(snapshot))


_SHARED: dict[str, Export] = {"queries.csv": _queries, "pooled-documents.jsonl": _passages}
JUDGING_EXPORTS: dict[str, dict[str, Export]] = {
    Kind.RELEVANCE: _SHARED | {f"qrels-{grading}.txt": partial(_qrels, grading) for grading in Grading},
    Kind.PREFERENCE: _SHARED | {"preferences.txt": _preferences},
}


def judging_files(snapshot: Snapshot) -> dict[str, Iterator[bytes]]:
    """By path; none for another kind of project."""
    files = {name: write(snapshot) for name, write in JUDGING_EXPORTS.get(snapshot.project.kind, {}).items()}
    return files | {f"runs/{name}.txt": run_lines(name, ranking) for name, ranking in snapshot.rankings().items()}
