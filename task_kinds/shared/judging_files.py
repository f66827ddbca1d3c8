"""The files of a test collection: its queries, its judged documents and its runs."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from django.db.models import Q

from annotations.core.kind_parts import Export, FileOptions, GoldStatement
from annotations.core.snapshot import Snapshot
from formats.datasets import Row
from formats.tables import csv_lines
from formats.trec import run_lines
from task_kinds.shared.candidates import owner_of_queries
from task_kinds.shared.tables import TableRelease


def judging_exports(own: Mapping[str, Export]) -> dict[str, Export]:
    """Return the exports that every test collection has, with a kind's own, such as its qrels."""
    return {"queries.csv": _queries, "pooled-documents.jsonl": _passages, **own}


def judging_files(own: Mapping[str, Export], snapshot: Snapshot) -> dict[str, Iterator[bytes]]:
    """Return those exports and a file for each run, by path."""
    files = {name: export(snapshot) for name, export in judging_exports(own).items()}
    for name, ranking in _rankings(snapshot).items():
        files[f"runs/{name}.txt"] = run_lines(name, ranking)
    return files


class JudgingRelease(TableRelease):
    """A kind adds its `title`, `table`, `gold_columns`, `gold_fields`, `file_descriptions` and `own_exports`."""

    own_exports: Mapping[str, Export]

    def statements(self, gold_row: Row) -> list[GoldStatement]:
        return [GoldStatement(gold_row["label"])]

    def write_other_files(
        self, snapshot: Snapshot, finished: Snapshot, folder: Path, options: FileOptions
    ) -> list[str]:
        """Qrels and preferences are gold too, so they leave out what is still being judged."""
        for name, chunks in judging_files(self.own_exports, finished).items():
            path = folder / name
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(b"".join(chunks).rstrip() + b"\n")
        return []


def describe_files(own: Mapping[str, str]) -> dict[str, str]:
    return {
        "queries.csv": "The queries, with their descriptions",
        "pooled-documents.jsonl": "The text of each document that was to be judged",
        **own,
        "runs": "Each ranker's results, as TREC runs",
    }


def _queries(snapshot: Snapshot) -> Iterator[bytes]:
    topics = owner_of_queries(snapshot.project).topics.filter(_up_to(snapshot, "topic"))
    return csv_lines(
        ["id", "query", "description", "category"], topics.values_list("key", "text", "description", "category")
    )


def _passages(snapshot: Snapshot) -> Iterator[bytes]:
    passages = owner_of_queries(snapshot.project).passages.filter(_up_to(snapshot, "passage"))
    for name, title, text in passages.order_by("name").values_list("name", "title", "text"):
        yield json.dumps({"id": name, "title": title, "text": text}).encode() + b"\n"


def _rankings(snapshot: Snapshot) -> dict[str, dict[str, list[str]]]:
    """Return each run's results, by the run's name and then by the query's key."""
    runs = snapshot.project.runs.all()
    if snapshot.moment:
        runs = runs.filter(name__in=snapshot.moment["run_depths"])
    rankings = {}
    for run in runs:
        results = run.results.filter(_up_to(snapshot, "run_results")).order_by("topic")
        rankings[run.name] = dict(results.values_list("topic__key", "names"))
    return rankings


def _up_to(snapshot: Snapshot, last_id: str) -> Q:
    """Leaves out the rows that were added after a release was asked for."""
    return Q(pk__lte=snapshot.moment[last_id]) if snapshot.moment else Q()
