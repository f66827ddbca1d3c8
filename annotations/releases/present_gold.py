"""The gold as it is now, for those who want to study it without making a release."""

from collections.abc import Iterator

from annotations.core.snapshot import Snapshot
from annotations.releases.gold_standard import GoldStandard
from annotations.releases.options import ReleaseOptions
from formats.annotated.records import json_line


def gold_lines(snapshot: Snapshot, options: ReleaseOptions) -> Iterator[bytes]:
    """The rows that a release would have. Only stored splits are given, since a proposed one may yet change."""
    gold = GoldStandard(snapshot, options)
    stored = snapshot.project.split_by_book()
    columns = gold.columns()
    for unit, row in gold.rows_in_reading_order():
        row["split"] = stored.get(unit)
        yield json_line({name: row[name] for name in columns}).encode()
