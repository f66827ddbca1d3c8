import json
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from api_base.arguments import add_encoding_argument
from api_base.commands import reporting_encodings
from cli.annotation_files import Files, add_reading_arguments, format_name, mapping_of, read_all
from cli.errors import plain_errors
from formats.annotated import FORMATS, WRITABLE
from formats.annotated.documents import Document
from formats.annotated.evaluation_sets import scorable_documents
from formats.annotated.files import stage_documents, with_brat_texts
from formats.annotated.parts import CUT_FROM, cut_to_parts
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing
from formats.errors import errors_naming
from formats.messages import counted
from formats.outputs import Outputs
from measures.shared_passages import SharedPassage, on_the_first_text, shared_passages

SIDES = SharedPassage._fields


class Command(BaseCommand):
    help = "Write out the passages that two editions share, each with its own annotations."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("first", metavar="FIRST", type=Path, help="a file, folder or ZIP, annotated or plain")
        parser.add_argument("second", metavar="SECOND", type=Path, help="the other edition")
        parser.add_argument("--out", required=True, type=Path, metavar="FOLDER", help="where to write the two")
        add_reading_arguments(parser)
        add_encoding_argument(parser)
        parser.add_argument(
            "--to", type=format_name, choices=WRITABLE, default="jsonl", help="the format to write; default: jsonl"
        )
        parser.add_argument(
            "--one-text", action="store_true", help="put SECOND's spans on FIRST's wording and tokens too"
        )
        parser.add_argument("--json", action="store_true", help="print the counts as one JSON object")

    def handle(self, *_: Any, **options: Any) -> None:
        sources = [options[side] for side in SIDES]
        reading = Reading(mapping_of(options["map"]), columns=options["column"])
        writing = Writing()
        with plain_errors():
            with reporting_encodings(self, options["encoding"]):
                read = read_all(self, sources, reading, options["from"])
            editions = [_edition(source, files, reading) for source, files in zip(sources, read, strict=True)]
            if not (passages := shared_passages(*editions)):
                raise CommandError(f"{sources[0]} and {sources[1]} share no passage")
            counts = dict(zip(SIDES, map(_counts, editions, zip(*passages, strict=True)), strict=True))
            if options["one_text"]:
                passages = [on_the_first_text(passage, writing) for passage in passages]
            with Outputs(with_brat_texts([*sources, *read[0], *read[1]])) as outputs:
                for side, documents in zip(SIDES, zip(*passages, strict=True), strict=True):
                    _stage(outputs, documents, options["out"] / side, options["to"], writing)
        for note in reading.notes + writing.notes:
            self.stderr.write(note, style_func=str)
        if options["json"]:
            self.stdout.write(json.dumps({"passages": len(passages), **counts}))
            return
        self.stdout.write(f"They share {counted(len(passages), 'passage')}.")
        for side, of_side in counts.items():
            line = "{shared_characters:,} of {characters:,} characters, and {shared_spans:,} of {spans:,} spans"
            self.stdout.write(f"Of the {side}, these hold {line.format(**of_side)}.")


def _edition(source: Path, files: Files, reading: Reading) -> list[Document]:
    """Its documents. Of their metadata only the mark of a machine's work is kept, since the rest is of whole texts."""
    named = [replace(each, name=each.name or path.stem) for path, documents in files.items() for each in documents]
    with errors_naming(str(source)):
        documents = list(cut_to_parts(scorable_documents(named, True, reading), reading))
    for document in documents:
        reading.leave_out_keys("Metadata", document.meta, ["made_by", CUT_FROM])
        document.meta = {key: value for key, value in document.meta.items() if key == "made_by"}
    return documents


def _counts(edition: Sequence[Document], passages: Sequence[Document]) -> dict[str, int]:
    """White space is not counted among the characters."""
    counts = {}
    for prefix, documents in (("", edition), ("shared_", passages)):
        counts[f"{prefix}characters"] = sum(len("".join(each.text.split())) for each in documents)
        counts[f"{prefix}spans"] = sum(len(each.spans) for each in documents)
    return counts


def _stage(outputs: Outputs, documents: Iterable[Document], stem: Path, to: str, writing: Writing) -> None:
    path = stem if FORMATS[to].file_for_each_text else stem.with_suffix(FORMATS[to].suffix)
    stage_documents(outputs, documents, path, to, writing)
