"""A span project's share of a release."""

from collections.abc import Mapping
from pathlib import Path

from django.db.models import QuerySet

from annotations.core.contents import Content
from annotations.core.kind_parts import FileOptions, GoldStatement, ReleaseFiles
from annotations.core.snapshot import Snapshot
from annotations.models import Annotation, Draw
from annotations.releases.columns import gold_columns
from annotations.releases.options import IIIF
from formats.annotated import native
from formats.annotated.documents import Document, Span
from formats.annotated.files import write_documents
from formats.annotated.native_details import ENTITIES, entity_records, relation_records
from formats.annotated.parts import cut_to_parts
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing
from formats.datasets import ANY_JSON, Columns, Row
from formats.tokens import tokenize
from measures.dataset_statistics import DatasetStatistics, dataset_statistics
from task_kinds.spans.documents import documents
from task_kinds.spans.exports import suffix_of_many, write_by_annotator_and_book
from task_kinds.spans.iiif.static_files import StaticFiles
from task_kinds.spans.statements import span_statements

_SPAN_COLUMNS = {
    "start": int,
    "end": int,
    "label": str,
    "region": bool,
    "note": str,
    "unsure": bool,
    "boxes": [[int]],
    "text_changed": bool,
}
_DETAIL_COLUMNS = {
    "spans": [_SPAN_COLUMNS | {"link": str, "attributes": ANY_JSON}],
    "relations": [{"from": int, "to": int, "label": str}],
    ENTITIES: ANY_JSON,
}


class SpanRelease(ReleaseFiles):
    title = "Spans"
    gold_columns = gold_columns({}) | {"spans": [_SPAN_COLUMNS], "tokens": [[int]]}
    formats = (
        "conll",
        "conll-flat",
        "conll-2012",
        "brat",
        "doccano",
        "label-studio",
        "webanno",
        "tei",
        "web-annotation",
        IIIF,
    )
    file_descriptions = {IIIF: "Each book's gold pages as a IIIF manifest, with their text, poems and spans"}

    def columns_of(self, snapshot: Snapshot) -> Columns:
        return self.gold_columns | _DETAIL_COLUMNS if snapshot.has_details else self.gold_columns

    def statistics(self, gold_files: Mapping[str, Path]) -> dict[str, DatasetStatistics]:
        reading = Reading()
        return dataset_statistics(
            {split: cut_to_parts(native.read_jsonl(path, reading), reading) for split, path in gold_files.items()}
        )

    def gold_fields(self, snapshot: Snapshot, draw: Draw, answer: Content) -> Row:
        page = draw.page
        is_scanned = page.text_offset is None
        layout = page.with_layout() if is_scanned else None
        in_order = sorted(answer.spans, key=lambda span: (span.start, -span.end, span.label))
        spans = []
        for span in in_order:
            fields = vars(span) | {"boxes": layout.boxes_of(span.start, span.end) if layout else []}
            if snapshot.pseudonyms:
                fields["note"] = ""
            spans.append({name: fields[name] for name in _SPAN_COLUMNS} | _link_and_attributes(span))
        return {
            "spans": spans,
            "tokens": page.own_tokens or tokenize(page.text),
            "relations": relation_records(in_order),
            ENTITIES: entity_records(snapshot.entities(span.link for span in in_order if span.link)),
        }

    def statements(self, gold_row: Row) -> list[GoldStatement]:
        return list(span_statements(gold_row))

    def write_answers(self, snapshot: Snapshot, answers: QuerySet[Annotation], stem: Path) -> None:
        if answers.exists():
            for format_name in ("jsonl", "parquet"):
                write_documents(
                    documents(snapshot, answers), stem.with_suffix(f".{format_name}"), format_name, Writing()
                )

    def write_other_files(
        self, snapshot: Snapshot, finished: Snapshot, folder: Path, options: FileOptions
    ) -> list[str]:
        notes = []
        for name in options.formats:
            if name == IIIF:
                its_notes = StaticFiles(snapshot, folder, options).write()
            else:
                its_notes = _write_format(snapshot, folder, name, options.licence)
            notes += [f"{name}: {note}" for note in its_notes]
        return notes


def _link_and_attributes(span: Span) -> Row:
    """An empty link is left out, lest the spans that have none seem to name one entity."""
    fields = {"link": span.link, "attributes": span.attributes.as_dict()}
    return {name: value for name, value in fields.items() if value}


def _write_format(snapshot: Snapshot, folder: Path, name: str, licence: str) -> list[str]:
    """Write the gold and each annotator's answers in one more format. Returns notes on what it cannot hold."""
    format_name = name.removesuffix("-flat")
    writing = Writing(flatten=name.endswith("-flat"), licence=licence)
    suffix = suffix_of_many(format_name)
    target = folder / name
    target.mkdir()
    for split in sorted((folder / "gold").glob("*.jsonl")):
        gold = map(_named_after_its_page, native.read_jsonl(split, Reading()))
        write_documents(gold, target / (split.stem + suffix), format_name, writing)
    write_by_annotator_and_book(snapshot, target / "annotations", format_name, writing.flatten, licence)
    return writing.notes


def _named_after_its_page(document: Document) -> Document:
    document.name = f"{document.meta['book']}-{document.meta['leaf']}"
    return document
