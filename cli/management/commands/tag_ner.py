import json
import re
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from api_base.arguments import add_encoding_argument
from api_base.commands import reporting_encodings, say
from cli.annotation_files import format_name
from cli.errors import plain_errors
from cli.taggers import Tagger, add_tagger_arguments, check_tagger_arguments, load_tagger
from formats.annotated import BY_SUFFIX, FORMATS, READABLE, WRITABLE, conll
from formats.annotated.documents import LABELLED, MACHINE, SKIPPED, Document, Span
from formats.annotated.files import annotation_files, read_documents, recognise, stage_documents, with_brat_texts
from formats.annotated.hipe import LAYERS
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing
from formats.errors import FormatError, errors_naming
from formats.notes import Notes
from formats.outputs import Outputs


class _Input(NamedTuple):
    path: Path
    source_format: str
    target_format: str


class Command(BaseCommand):
    help = (
        "Mark the entities in some texts with a trained model, a word list, a spaCy pipeline or a server. By default "
        "the output is in the same format as the input."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_tagger_arguments(parser)
        parser.add_argument("source", metavar="IN", type=Path, help="the file or folder to tag")
        parser.add_argument("--out", required=True, type=Path, metavar="OUT", help="the file or folder to write")
        parser.add_argument(
            "--from", type=format_name, choices=READABLE, help="IN's format; default: recognised from its content"
        )
        add_encoding_argument(parser)
        parser.add_argument(
            "--to",
            type=format_name,
            choices=WRITABLE,
            help="the format to write; default: chosen by OUT's ending, or else IN's",
        )
        parser.add_argument(
            "--flatten", action="store_true", help="where spans overlap, keep the longest, then the leftmost"
        )
        parser.add_argument("--json", action="store_true", help="print the counts as one JSON object")

    def handle(self, *_: Any, **options: Any) -> None:
        check_tagger_arguments(options)
        reading = Reading(text_only=True)
        writing = Writing(options["flatten"])
        counts = {"documents": 0, "spans": 0}
        if options["page_labels"]:
            counts["page_labels"] = 0
        with plain_errors(), reporting_encodings(self, options["encoding"]):
            plan = self._plan(options["source"], options["out"], options["from"], options["to"], reading)
            if options["page_labels"]:
                _check_room_for_page_labels(plan)
            if options["scores"]:
                _check_room_for_scores(plan)
            given = [Path(options[name]) for name in ("model", "guidelines", "examples") if options[name]]
            inputs = [*given, *with_brat_texts(each.path for each in plan.values())]
            with Outputs(inputs) as outputs:
                for target in plan:
                    outputs.stage(target, parents=True)  # to fail before the model is loaded
                tag = load_tagger(options, _documents_in(plan), reading)
                progress = tqdm(plan.items(), "Tagging", leave=False, mininterval=5, unit=" files")
                for target, (path, source_format, target_format) in progress:
                    with errors_naming(str(path)):
                        # CoNLL is written back into its own lines, so none of them is left out.
                        its_reading = Reading(text_only=True) if source_format == target_format == "conll" else reading
                        documents = read_documents(path, its_reading, source_format)
                        tagged = list(_tagged(documents, tag, source_format, target_format))
                    staged = stage_documents(outputs, tagged, target, target_format, writing)
                    if source_format == target_format == "conll":
                        with errors_naming(str(target)):
                            conll.match_lines(staged, path)
                    counts["documents"] += len(tagged)
                    counts["spans"] += sum(len(each.spans) for each in tagged)
                    if options["page_labels"]:
                        counts["page_labels"] += sum(bool(each.page_label) for each in tagged)
        counts["spans"] -= writing.spans_flattened_away
        for note in reading.notes + writing.notes:
            self.stderr.write(note, style_func=str)
        found = f"page labels {counts['page_labels']:,}" if options["page_labels"] else f"spans {counts['spans']:,}"
        in_words = f"Documents {counts['documents']:,}, {found}."
        say(self, json.dumps(counts) if options["json"] else in_words, beside=options["out"])

    def _plan(
        self, source: Path, out: Path, from_format: str | None, to_format: str | None, notes: Notes
    ) -> dict[Path, _Input]:
        """The input for each file to write. Every input is read here, so that a broken one stops the command early."""
        paths = annotation_files(source, notes)
        if not paths:
            raise FormatError("the folder has no texts", file=str(source))
        if source.is_dir() and out.is_file():
            raise CommandError(f"{out}: IN is a folder, so OUT must be one")
        plan: dict[Path, _Input] = {}
        inputs = {path.resolve() for path in paths}
        for path in paths:
            with errors_naming(str(path)):
                source_format = from_format or recognise(path)
                read_documents(path, Reading(text_only=True), source_format)
            target, target_format = _target_of(path, source, out, source_format, to_format)
            written = {target.resolve()}
            if target_format == "brat":
                written.add(target.with_suffix(".txt").resolve())
            if written & inputs:
                raise CommandError(f"{target}: writing it would overwrite the input; choose another --out")
            if target in plan:
                raise CommandError(f"{target}: both {plan[target].path} and {path} would be written to it")
            plan[target] = _Input(path, source_format, target_format)
        return plan


def _target_of(path: Path, source: Path, out: Path, source_format: str, to_format: str | None) -> tuple[Path, str]:
    """The file that the tagged `path` is written to, and its format."""
    target_format = to_format or (source_format if FORMATS[source_format].write else "jsonl")
    suffix = FORMATS[target_format].suffix
    if source.is_dir() or out.is_dir() or (FORMATS[target_format].file_for_each_text and not out.suffix):
        target = out / (path.relative_to(source) if source.is_dir() else path.name)
        if target_format != source_format:
            target = target.with_suffix(suffix)
        return target, target_format
    if not to_format and out.suffix.lower() not in (path.suffix.lower(), suffix):
        target_format = BY_SUFFIX.get(out.suffix.lower(), target_format)
    return out, target_format


def _documents_in(plan: dict[Path, _Input]) -> Iterator[Document]:
    for each in plan.values():
        yield from read_documents(each.path, Reading(text_only=True), each.source_format)


def _check_room_for_page_labels(plan: dict[Path, _Input]) -> None:
    for target, each in plan.items():
        if "page_label" in FORMATS[each.target_format].lacks.split():
            raise CommandError(f"{target}: the format {each.target_format} cannot hold page labels; add --to jsonl")


def _check_room_for_scores(plan: dict[Path, _Input]) -> None:
    for target, each in plan.items():
        if "score" in FORMATS[each.target_format].lacks.split():
            raise CommandError(f"{target}: {each.target_format} cannot hold scores; add --to jsonl")


def _tagged(documents: list[Document], tag: Tagger, source_format: str, target_format: str) -> Iterator[Document]:
    """Replace each document's spans, and clear whatever would make the model's spans pass for a person's."""
    if any(each.annotator for each in documents):  # a text that several people answered is tagged once
        documents = list({(each.name, each.text): each for each in documents}.values())
    lacks = FORMATS[target_format].lacks.split()
    for document in tag([replace(each, status=LABELLED, token_scores=None) for each in documents]):
        if document.status == SKIPPED and "status" in lacks:
            raise CommandError(
                f"{document.name}: {document.comment} The format {target_format} cannot mark a text as skipped; "
                "add --to jsonl to get the others."
            )
        spans = document.spans
        if "score" in lacks:  # so the writer does not report them as left out
            spans = [replace(span, score=None) for span in spans]
        if source_format == "conll":  # a CoNLL span cannot cross a blank line
            spans = [piece for span in spans for piece in _within_lines(span, document.text)]
        tagged = replace(document, spans=spans, annotator="", comment="", time="", seconds=0)
        tagged.entities = {}
        tagged.meta = {key: value for key, value in document.meta.items() if key != LAYERS}  # it lists the old spans
        if source_format == target_format == "conll":
            tagged.columns = {}  # they come back with the original's lines
        # A HIPE run is submitted with the comments that it was given, and no others.
        if "meta" not in lacks and not source_format == target_format == "hipe":
            tagged.meta["made_by"] = MACHINE
        yield tagged


def _within_lines(span: Span, text: str) -> list[Span]:
    """A region is cut at its line ends; an entity that crosses one is dropped."""
    lines = list(re.finditer("[^\n]+", text[span.start : span.end]))
    pieces = [replace(span, start=span.start + line.start(), end=span.start + line.end()) for line in lines]
    return pieces if span.region or len(pieces) == 1 else []
