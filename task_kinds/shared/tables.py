"""Exports and releases for a kind whose answer fits in a row of a flat table."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from django.db.models import QuerySet

from annotations.agreement.export import agreement_json
from annotations.core.kind_parts import Export, FileOptions, ReleaseFiles
from annotations.core.snapshot import Snapshot
from annotations.exports.tables import AnswerTable
from annotations.exports.zipping import zipped
from annotations.models import Annotation
from formats.datasets import write_table

Files = Callable[[Snapshot], Mapping[str, Iterator[bytes]]]


def table_exports(table: AnswerTable, other_files: Files = lambda _: {}) -> dict[str, Export]:
    """The table in two formats, the agreement report, and a ZIP that has them and `other_files`, all of one moment."""
    exports: dict[str, Export] = {
        "labels.jsonl": table.json_lines,
        "labels.csv": table.csv,
        "agreement.json": agreement_json,
    }

    def dataset(snapshot: Snapshot) -> Iterator[bytes]:
        files = {name: export(snapshot) for name, export in exports.items()}
        return zipped({**files, **other_files(snapshot)}.items())

    return {**exports, "dataset.zip": dataset}


class TableRelease(ReleaseFiles):
    """A kind adds its `title`, `table`, `gold_columns`, `gold_fields` and `statements`."""

    table: AnswerTable
    formats: tuple[str, ...] = ()
    file_descriptions: Mapping[str, str] = {}

    def write_answers(self, snapshot: Snapshot, answers: QuerySet[Annotation], stem: Path) -> None:
        write_table(self.table.rows(snapshot, answers), self.table.types, stem)

    def write_other_files(
        self, snapshot: Snapshot, finished: Snapshot, folder: Path, options: FileOptions
    ) -> list[str]:
        return []
