from argparse import ArgumentParser
from collections.abc import Collection
from dataclasses import replace
from itertools import islice
from pathlib import Path

from django.core.management.base import CommandError

from cli.annotation_files import Files
from cli.management.commands import convert
from formats.annotated import FORMATS
from formats.annotated.documents import MACHINE, UNLABELLED, Document, Entity
from formats.annotated.writing import Writing
from ner_model.grouping.links import with_machine_links


class Command(convert.Command):
    help = "Give one link to the spans of a document that name one entity. Links that the input has are dropped."

    def add_target_argument(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--out", dest="target", required=True, type=Path, metavar="OUT", help="the file or folder to write"
        )

    def format_to_write(self, target: Path, named: str | None, files: Files) -> str:
        if not named and not target.suffix:
            return "jsonl"
        to = super().format_to_write(target, named, files)
        if not named and to == "conll" and target.suffix.lower() == FORMATS["conll-2012"].suffix:
            return "conll-2012"
        if "link" in FORMATS[to].lacks.split():
            raise CommandError(f"{target}: {to} cannot hold links; write a .jsonl file, or choose a format with --to")
        return to

    def changed(self, files: Files, to: str, writing: Writing) -> Files:
        documents = [document for documents in files.values() for document in documents]
        if all(document.status == UNLABELLED and not document.spans for document in documents):
            raise CommandError("No names are marked in IN, so there are none to group. tag_ner can mark them.")
        had_links = sum(bool(span.link) for document in documents for span in document.spans)
        writing.note("Spans whose links were dropped for the machine's", had_links)
        linked = (_for_format(document, FORMATS[to].lacks.split()) for document in with_machine_links(documents))
        return {file: list(islice(linked, len(found))) for file, found in files.items()}


def _for_format(document: Document, lacking: Collection[str]) -> Document:
    """What the command adds is written only where it fits, so that it is not counted as left out."""
    if "meta" not in lacking:
        document = replace(document, meta=document.meta | {"made_by": MACHINE})
    if "entities" in lacking:
        return replace(document, entities={})
    if "more_than_names" in lacking:
        return replace(document, entities={link: Entity(entity.name) for link, entity in document.entities.items()})
    return document
