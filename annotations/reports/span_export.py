"""A span project's answers, as documents and in each format."""

import csv
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

from django.db.models import QuerySet
from more_itertools import chunked

from annotations.models import Annotation, Status
from annotations.reports.snapshot import Snapshot
from formats.annotated import FORMATS
from formats.annotated.authors import MANIFEST
from formats.annotated.documents import Document, Span, Writing
from formats.annotated.files import write_documents
from formats.names import FileNames
from formats.tables import spreadsheet_cell

_ANSWERS_AT_ONCE = 200
Export = Callable[[Snapshot], Iterator[bytes]]


def documents(snapshot: Snapshot, answers: QuerySet[Annotation]) -> Iterator[Document]:
    """One for each page and annotator, in reading order."""
    in_order = answers.order_by("task__draw__book", "task__draw__page__index", "task")
    ids = list(in_order.values_list("pk", flat=True))
    whole = Annotation.objects.select_related("task__draw__page__book__collection", "task__annotator")
    whole = whole.prefetch_related("spans").annotate(total_ms=snapshot.active_ms())
    for some in chunked(ids, _ANSWERS_AT_ONCE):
        for answer in map(whole.in_bulk(some).__getitem__, some):
            yield _document(answer, answer.total_ms / 1000, snapshot)


def _document(answer: Annotation, seconds: float, snapshot: Snapshot) -> Document:
    draw = answer.task.draw
    page, layout = draw.page, draw.page.with_layout() if draw.page.text_offset is None else None
    spans = []
    for span in answer.distinct_spans() if answer.status == Status.LABELLED else []:
        label = snapshot.labels[span.label_id]
        boxes = layout.boxes_of(span.start, span.end) if layout else ()
        note = "" if snapshot.pseudonyms else span.note
        spans.append(Span(span.start, span.end, label.name, note, span.unsure, label.region, boxes))
    place = {"collection": page.book.collection.name, "book": page.book.identifier, "leaf": page.leaf}
    size = {"width": page.width, "height": page.height} if page.text_offset is None else {"offset": page.text_offset}
    how = {"strategy": draw.strategy, "random_sample": draw.rank < snapshot.random_sample_end}
    how |= {"revision": answer.revision, "surplus": answer.task.surplus, "batch": answer.task.batch_id}
    how |= {"suggestions_shown": answer.suggestions_shown}
    return Document(
        text=page.text,
        spans=spans,
        name=page.name or f"{page.book.identifier}-{page.leaf}",
        annotator=snapshot.name_of(answer.task.annotator.username),
        status=answer.status,
        comment="" if snapshot.pseudonyms else answer.comment,
        time=snapshot.time_of(answer.created_at),
        seconds=seconds,
        tokens=page.own_tokens,
        meta=place | size | how | {"guidelines": answer.guidelines, "after_feedback": answer.after_feedback},
    )


def _content(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, 2**18), b"")


def _one_file(format_name: str, snapshot: Snapshot) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        write_documents(documents(snapshot, snapshot.answers()), Path(folder, "export"), format_name, Writing())
        yield from _content(Path(folder, "export"))


def write_by_annotator_and_book(snapshot: Snapshot, folder: Path, format_name: str, flatten: bool) -> None:
    """For formats that hold one person's work. NOTES.txt counts what the format could not hold."""
    writing = Writing(flatten)
    suffix = "" if format_name == "brat" else FORMATS[format_name].suffix
    people, books, folders = FileNames(), FileNames(), {}
    folder.mkdir()
    everyones = documents(snapshot, snapshot.answers())
    for book, of_book in groupby(everyones, lambda each: (each.meta["collection"], each.meta["book"])):
        by_annotator = defaultdict(list)
        for document in of_book:
            by_annotator[document.annotator].append(document)
        for annotator, theirs in by_annotator.items():
            folders[people.name(annotator, annotator)] = annotator
            path = folder / people.name(annotator, annotator) / (books.name(book, book[1]) + suffix)
            path.parent.mkdir(exist_ok=True)
            write_documents(theirs, path, format_name, writing)
    (folder / "NOTES.txt").write_text("\n".join(writing.notes or ["Nothing was left out."]) + "\n", encoding="utf-8")
    with (folder / MANIFEST).open("w", encoding="utf-8", newline="") as manifest:
        csv.writer(manifest).writerows(
            map(spreadsheet_cell, row) for row in [("folder", "annotator"), *folders.items()]
        )


def _by_annotator_and_book(format_name: str, snapshot: Snapshot, flatten: bool = False) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as scratch:
        write_by_annotator_and_book(snapshot, folder := Path(scratch, "files"), format_name, flatten)
        with zipfile.ZipFile(Path(scratch, "export.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(path for path in folder.rglob("*") if path.is_file()):
                archive.write(path, path.relative_to(folder))
        yield from _content(Path(scratch, "export.zip"))


SPAN_EXPORTS: dict[str, Export] = {
    "spans.jsonl": partial(_one_file, "jsonl"),
    "spans.parquet": partial(_one_file, "parquet"),
    "label-studio.json": partial(_one_file, "label-studio"),
    "conll.zip": partial(_by_annotator_and_book, "conll"),
    "conll-flat.zip": partial(_by_annotator_and_book, "conll", flatten=True),
    "brat.zip": partial(_by_annotator_and_book, "brat"),
    "doccano.zip": partial(_by_annotator_and_book, "doccano"),
}
