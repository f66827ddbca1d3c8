import json
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from api_base.arguments import add_encoding_argument
from api_base.commands import reporting_encodings
from cli.annotation_files import add_reading_arguments, mapping_of, named_paths
from cli.errors import plain_errors
from formats.annotated.documents import Document
from formats.annotated.evaluation_sets import read_set, release_splits, scorable_documents
from formats.annotated.reading import Reading
from formats.errors import errors_naming
from formats.markdown import markdown_table
from measures.dataset_statistics import ALL, DatasetStatistics, dataset_statistics, statistics_rows
from measures.splits import SPLITS


class Command(BaseCommand):
    help = "Count the examples, terms and tags of an annotated dataset. Each part that you give gets a column."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "parts", metavar="[NAME=]PATH", nargs="+", help="a file, folder or ZIP; a release gives each of its splits"
        )
        parser.add_argument(
            "--example",
            type=str.lower,
            choices=("document", "line"),
            default="document",
            help="what counts as one example; a sentence of a CoNLL file is a line; default: document",
        )
        add_reading_arguments(parser)
        add_encoding_argument(parser)
        parser.add_argument(
            "--empty-is-done", action="store_true", help="take a text with no spans as having none, not as unlabelled"
        )
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *_: Any, **options: Any) -> None:
        reading = Reading(mapping_of(options["map"]), columns=options["column"])
        paths = named_paths(options["parts"])
        parts: dict[str, list[Document]] = {}
        with plain_errors(), reporting_encodings(self, options["encoding"]):
            for name, path in paths.items():
                for column, split in _columns(name, path, is_alone=len(paths) == 1).items():
                    with errors_naming(str(path)):
                        documents = read_set(path, reading, options["from"], split)
                        parts[column] = scorable_documents(documents, options["empty_is_done"], reading)
        if ALL in parts and len(parts) > 1:
            raise CommandError(f"{ALL} is the name of the total, so give that part another, as NAME=PATH")
        found = dataset_statistics(parts, by_line=options["example"] == "line")
        for note in reading.notes:
            self.stderr.write(note, style_func=str)
        if options["json"]:
            self.stdout.write(json.dumps({name: asdict(each) for name, each in found.items()}))
        else:
            self.stdout.write(_table(found))


def _columns(name: str, path: Path, is_alone: bool) -> dict[str, str]:
    """The split to read for each column's heading. What is not a release has one column, and no split."""
    with errors_naming(str(path)):
        filled = release_splits(path)
    return {split if is_alone else f"{name} {split}": split for split in SPLITS if split in filled} or {name: ""}


def _table(found: dict[str, DatasetStatistics]) -> str:
    labels = sorted({label for each in found.values() for label in each.labels})
    by_label = [
        (f"Spans of {label}", *(f"{each.labels.get(label, 0):,}" for each in found.values())) for label in labels
    ]
    return markdown_table(["", *found], [*statistics_rows(found.values()), *by_label])
