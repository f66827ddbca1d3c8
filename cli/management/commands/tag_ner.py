import json
import re
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from api_base.arguments import add_encoding_argument, at_least
from api_base.commands import reporting_encodings, say
from cli.annotation_files import format_name
from cli.errors import plain_errors
from formats.annotated import BY_SUFFIX, FORMATS, conll
from formats.annotated.documents import LABELLED, MACHINE, Document, Span
from formats.annotated.files import annotation_files, read_documents, recognise, stage_documents, with_brat_texts
from formats.annotated.hipe import LAYERS
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing
from formats.errors import FormatError, errors_naming
from formats.notes import Notes
from formats.outputs import Outputs
from ner_model.hardware import use_threads
from ner_model.network import Network
from ner_model.ready import ReadyTagger
from ner_model.tagged_texts import TagFunction
from ner_model.tagging import for_tagging, tag_texts
from ner_model.texts import TokenizedText


class Command(BaseCommand):
    help = "Write IN's documents with the spans that a model finds, in IN's format. IN and OUT are files or folders."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        writable = [name for name, known in FORMATS.items() if known.write]
        parser.add_argument("model", metavar="M", type=Path, help="train_ner's folder, or a project's ZIP")
        parser.add_argument("--ready", action="store_true", help="M is a Hugging Face token-classification model")
        parser.add_argument("source", metavar="IN", type=Path)
        parser.add_argument("--out", required=True, type=Path, metavar="OUT")
        parser.add_argument("--from", type=format_name, choices=FORMATS, help="default: by content")
        add_encoding_argument(parser)
        parser.add_argument("--to", type=format_name, choices=writable, help="default: by OUT's ending, or IN's")
        parser.add_argument("--flatten", action="store_true", help="keep the longest span, then the leftmost")
        parser.add_argument("--exact", action="store_true", help="in fp32, which is slower")
        parser.add_argument("--threads", type=at_least(1), help="default: one for each core")
        parser.add_argument("--json", action="store_true", help="print the counts as one JSON object")

    def handle(self, *_: Any, **options: Any) -> None:
        use_threads(options["threads"])
        reading = Reading(text_only=True)
        writing = Writing(options["flatten"])
        counts = {"documents": 0, "spans": 0}
        with plain_errors(), reporting_encodings(self, options["encoding"]):
            plan = self._plan(options["source"], options["out"], options["from"], options["to"], reading)
            inputs = [options["model"], *with_brat_texts(path for path, _, _ in plan.values())]
            with Outputs(inputs) as outputs:
                for target in plan:
                    outputs.stage(target, parents=True)  # to fail before the model is loaded
                mark = _marker(options["model"], options["ready"], options["exact"])
                progress = tqdm(plan.items(), "Tagging", leave=False, mininterval=5, unit=" files")
                for target, (path, kind, to) in progress:
                    with errors_naming(str(path)):
                        # CoNLL is written back into its own lines, so none of them is left out.
                        its_reading = Reading(text_only=True) if kind == to == "conll" else reading
                        documents = read_documents(path, its_reading, kind)
                        tagged = list(_tagged(documents, mark, kind, to))
                    staged = stage_documents(outputs, tagged, target, to, writing)
                    if kind == to == "conll":
                        with errors_naming(str(target)):
                            conll.match_lines(staged, path)
                    counts["documents"] += len(tagged)
                    counts["spans"] += sum(len(each.spans) for each in tagged)
        counts["spans"] -= writing.spans_flattened_away
        for note in reading.notes + writing.notes:
            self.stderr.write(note, style_func=str)
        in_words = "Documents {documents:,}, spans {spans:,}.".format(**counts)
        say(self, json.dumps(counts) if options["json"] else in_words, beside=options["out"])

    def _plan(
        self, source: Path, out: Path, kind: str | None, to: str | None, notes: Notes
    ) -> dict[Path, tuple[Path, str, str]]:
        """By file to write: the file to read, its format, and the format to write. Each is read once, to fail early."""
        if not (paths := annotation_files(source, notes)):
            raise FormatError("the folder has no texts", file=str(source))
        if source.is_dir() and out.is_file():
            raise CommandError(f"{out}: IN is a folder, so OUT must be one")
        plan: dict[Path, tuple[Path, str, str]] = {}
        inputs = {path.resolve() for path in paths}
        for path in paths:
            with errors_naming(str(path)):
                own = kind or recognise(path)
                read_documents(path, Reading(text_only=True), own)
            written = to or (own if FORMATS[own].write else "jsonl")
            target = out
            if source.is_dir() or out.is_dir() or (written == "brat" and not out.suffix):
                target = out / (path.relative_to(source) if source.is_dir() else path.name)
                target = target if written == own else target.with_suffix(FORMATS[written].suffix)
            elif not to and target.suffix.lower() not in (path.suffix.lower(), FORMATS[written].suffix):
                written = BY_SUFFIX.get(target.suffix.lower(), written)
            if {target.resolve(), *[target.with_suffix(".txt").resolve()][: written == "brat"]} & inputs:
                raise CommandError(f"{target}: writing it would overwrite the input; choose another --out")
            if target in plan:
                raise CommandError(f"{target}: both {plan[target][0]} and {path} would be written to it")
            plan[target] = path, own, written
        return plan


def _marker(model: Path, ready: bool, exact: bool) -> TagFunction:
    if ready:
        return ReadyTagger(str(model)).tag
    return partial(tag_texts, for_tagging(Network.load(model), exact))


def _tagged(documents: list[Document], mark: TagFunction, kind: str, to: str) -> Iterator[Document]:
    """Nothing stays that would make the spans pass for a person's."""
    if any(each.annotator for each in documents):  # a text that several people answered is tagged once
        documents = list({(each.name, each.text): each for each in documents}.values())
    for document, marking in zip(documents, mark(map(TokenizedText.of, documents)), strict=True):
        spans = marking.spans()
        if kind == "conll":  # a CoNLL span cannot cross a blank line
            spans = [piece for span in spans for piece in _within_lines(span, document.text)]
        tagged = replace(document, spans=spans, status=LABELLED, annotator="", comment="", time="", seconds=0)
        tagged.meta = {key: value for key, value in document.meta.items() if key != LAYERS}  # it lists the old spans
        if kind == to == "conll":
            tagged.columns = {}  # they come back with the original's lines
        # A HIPE run is submitted with the comments that it was given, and no others.
        if "meta" not in FORMATS[to].lacks.split() and not kind == to == "hipe":
            tagged.meta["made_by"] = MACHINE
        yield tagged


def _within_lines(span: Span, text: str) -> list[Span]:
    """A region is cut at its line ends; an entity that crosses one is dropped."""
    lines = list(re.finditer("[^\n]+", text[span.start : span.end]))
    pieces = [replace(span, start=span.start + line.start(), end=span.start + line.end()) for line in lines]
    return pieces if span.region or len(pieces) == 1 else []
