import json
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from api_base.arguments import add_encoding_argument
from api_base.commands import reporting_encodings, say
from cli.annotation_files import Files, add_reading_arguments, format_name, mapping_of, read_all
from formats.annotated import BY_SUFFIX, FORMATS, WRITABLE
from formats.annotated.conll_2012 import PART
from formats.annotated.documents import Document
from formats.annotated.files import KEEPING_ORDER, sort_spans, stage_documents, with_brat_texts
from formats.annotated.hipe import LAYERS
from formats.annotated.reading import Reading
from formats.annotated.tags import SCHEMES
from formats.annotated.writing import Writing
from formats.errors import FormatError
from formats.outputs import Outputs


class Command(BaseCommand):
    help = "Convert annotations from one format to another."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", metavar="IN", type=Path, help="the file, folder or ZIP to read")
        self.add_target_argument(parser)
        add_reading_arguments(parser)
        add_encoding_argument(parser)
        parser.add_argument(
            "--to", type=format_name, choices=WRITABLE, help="the format to write; default: chosen by OUT's ending"
        )
        parser.add_argument(
            "--flatten", action="store_true", help="where spans overlap, keep the longest, then the leftmost"
        )
        parser.add_argument(
            "--scheme",
            type=str.lower,
            choices=SCHEMES,
            default="iob2",
            help="the tag scheme for CoNLL output; default: iob2",
        )
        parser.add_argument("--annotator", metavar="NAME", help="convert only this person's work")
        parser.add_argument("--json", action="store_true", help="print the counts as one JSON object")

    def add_target_argument(self, parser: ArgumentParser) -> None:
        parser.add_argument("target", metavar="OUT", type=Path, help="the file or folder to write")

    def format_to_write(self, target: Path, named: str | None, files: Files) -> str:
        suffix = target.suffix.lower()
        to = named or _original_format(files.values(), suffix) or BY_SUFFIX.get(suffix)
        if not to:
            raise CommandError(f"{target}: its ending names no format, so give --to")
        return to

    def changed(self, files: Files, to: str, writing: Writing) -> Files:
        """Other commands convert too, and do their own work here."""
        return files

    def handle(self, *_: Any, **options: Any) -> None:
        source = options["source"]
        target = options["target"]
        reading = Reading(mapping_of(options["map"]), columns=options["column"], keeps_order=True)
        writing = Writing(options["flatten"], options["scheme"])
        by_target: dict[Path, list[Document]] = defaultdict(list)
        try:
            with reporting_encodings(self, options["encoding"]):
                files = self._read(source, reading, options["from"], options["annotator"])
            to = self.format_to_write(target, options["to"], files)
            if to not in KEEPING_ORDER:
                for document in chain.from_iterable(files.values()):
                    sort_spans(document)
            for file, documents in self.changed(files, to, writing).items():
                by_target[self._output(file, source, target, to)] += documents
            with Outputs(with_brat_texts([source, *files])) as outputs:
                for path, documents in by_target.items():
                    people = {each.annotator for each in documents}
                    if to in ("conll", "conll-2012", "hipe") and len(people) > 1:
                        writing.note("Annotators whose texts follow one another; --annotator picks one", len(people))
                    stage_documents(outputs, documents, path, to, writing)
        except FormatError as error:
            raise CommandError(str(error)) from error
        written = [each for documents in by_target.values() for each in documents]
        say(self, self._summary(written, reading, writing, options["json"]), beside=target)

    def _read(self, source: Path, reading: Reading, name: str | None, who: str | None) -> Files:
        files = read_all(self, [source], reading, name)[0]
        people = sorted({each.annotator for documents in files.values() for each in documents})
        if who is not None and who not in people:
            raise FormatError(f"it has no annotator {who}, only {', '.join(map(repr, people))}", file=str(source))
        return {file: [each for each in found if who in (None, each.annotator)] for file, found in files.items()}

    def _output(self, file: Path, source: Path, target: Path, to: str) -> Path:
        """The file that this input file's documents are written to."""
        is_within = source in file.parents  # a folder or a ZIP
        if FORMATS[to].file_for_each_text or not (target.is_dir() or (is_within and not target.suffix)):
            return target
        within = file.relative_to(source) if is_within else Path(file.name)
        return target / within.with_suffix(FORMATS[to].suffix)

    def _summary(self, documents: list[Document], reading: Reading, writing: Writing, as_json: bool) -> str:
        for note in reading.notes + writing.notes:
            self.stderr.write(note, style_func=str)
        spans = sum(len(each.spans) for each in documents) - writing.spans_flattened_away
        left_out = reading.left_out + writing.left_out
        if not as_json:
            return f"Documents {len(documents):,}, spans {spans:,}, left out {left_out.total():,}."
        counts = {"documents": len(documents), "spans": spans, "left_out": left_out.total()}
        return json.dumps(counts | {"left_out_by_kind": left_out, "notes": reading.notes + writing.notes})


def _original_format(files: Iterable[list[Document]], suffix: str) -> str | None:
    """HIPE and CoNLL-2012 share their endings with plain CoNLL. Documents that came from one of them go back to it."""
    documents = [document for documents in files for document in documents]
    for name, key in (("hipe", LAYERS), ("conll-2012", PART)):
        if suffix == FORMATS[name].suffix and all(key in document.meta for document in documents):
            return name
    return None
