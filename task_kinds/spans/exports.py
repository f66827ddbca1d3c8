"""A span project's answers, as documents and in each format."""

import csv
import tempfile
import zipfile
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

from django.db.models import F, QuerySet
from more_itertools import chunked, map_reduce

from annotations import models
from annotations.core.kind_parts import Export
from annotations.core.snapshot import Snapshot
from annotations.models import Annotation, Status, distinct
from corpus.models import Page
from formats.annotated import FORMATS
from formats.annotated.authors import MANIFEST
from formats.annotated.documents import UNLABELLED, Document, Span
from formats.annotated.files import is_ignored_name, write_documents
from formats.annotated.native import jsonl_line
from formats.annotated.writing import Writing
from formats.file_names import FileNames
from formats.tables import spreadsheet_cell

_AT_ONCE = 500
_CIRCUMSTANCES = ("revision", "surplus", "batch", "suggestions_shown", "guidelines", "after_feedback")
_ANSWER = ("pk", "status", "comment", "created_at", "revision", "suggestions_shown", "guidelines", "after_feedback")
_JOINED = {
    "annotator": F("task__annotator__username"),
    **{name: F(f"task__{name}") for name in ("surplus", "batch")},
    **{name: F(f"task__draw__{name}") for name in ("page", "strategy", "rank")},
}


def documents(snapshot: Snapshot, answers: QuerySet[Annotation]) -> Iterator[Document]:
    """One for each page and annotator, in reading order."""
    in_order = answers.order_by("task__draw__book", "task__draw__page__index", "task")
    for some in chunked(list(in_order.values_list("pk", flat=True)), _AT_ONCE):
        chosen = Annotation.objects.filter(pk__in=some)
        rows = {row["pk"]: row for row in chosen.values(*_ANSWER, total_ms=snapshot.active_ms(), **_JOINED)}
        counted = models.Span.objects.filter(annotation__in=some, annotation__status=Status.LABELLED)
        spans, pages = map_reduce(counted, attrgetter("annotation_id")), _pages(row["page"] for row in rows.values())
        for answer in map(rows.__getitem__, some):
            yield _answered(pages[answer["page"]], answer, spans.get(answer["pk"], []), snapshot)


def unanswered_documents(snapshot: Snapshot) -> Iterator[Document]:
    """The project's other pages with text, in reading order, even if a worker has yet to bring them into the pool."""
    answered = set(snapshot.answers().values_list("task__draw__page", flat=True))
    waiting = list(snapshot.project.waiting_books().values_list("pk", flat=True))
    pooled = Page.objects.filter(pk__in=snapshot.project.pool.values("page")).exclude(book__in=waiting)
    for pages in (pooled, Page.objects.filter(book__in=waiting).exclude(text="")):
        in_order = pages.order_by("book", "index").values_list("pk", flat=True).iterator()
        for some in chunked(array("q", (page for page in in_order if page not in answered)), _AT_ONCE):
            found = _pages(some, "layout")  # a book may be deleted meanwhile
            yield from map(_unanswered, filter(None, map(found.get, some)))


def _pages(ids: Iterable[int], *unread: str) -> dict[int, Page]:
    named = Page.objects.annotate(collection=F("book__collection__name"), identifier=F("book__identifier"))
    return {page.pk: page for page in named.filter(pk__in=list(ids)).defer(*unread)}


def _unanswered(page: Page) -> Document:
    place = {"collection": vars(page)["collection"], "book": vars(page)["identifier"], "leaf": page.leaf}
    size = {"width": page.width, "height": page.height} if page.text_offset is None else {"offset": page.text_offset}
    name = page.name or f"{place['book']}-{page.leaf}"
    return Document(page.text, name=name, status=UNLABELLED, tokens=page.own_tokens, meta=place | size)


def _answered(page: Page, answer: dict[str, Any], marked: list[models.Span], snapshot: Snapshot) -> Document:
    document, layout = _unanswered(page), page.with_layout() if marked and page.text_offset is None else None
    for span in distinct(marked):
        label = snapshot.labels[span.label_id]
        boxes = layout.boxes_of(span.start, span.end) if layout else ()
        note = "" if snapshot.pseudonyms else span.note
        document.spans.append(Span(span.start, span.end, label.name, note, span.unsure, label.region, boxes))
    collection = document.meta["collection"]
    document.meta["book"] = snapshot.text_name(collection, document.meta["book"])
    document.name = snapshot.text_name(collection, document.name)
    how = {"strategy": answer["strategy"], "random_sample": answer["rank"] < snapshot.random_sample_end}
    return replace(
        document,
        annotator=snapshot.author_name(answer["annotator"]),
        status=answer["status"],
        comment="" if snapshot.pseudonyms else answer["comment"],
        time=snapshot.format_time(answer["created_at"]),
        seconds=answer["total_ms"] / 1000,
        meta=document.meta | how | {name: answer[name] for name in _CIRCUMSTANCES},
    )


def _content(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, 2**18), b"")


def _everyones(snapshot: Snapshot) -> Iterator[Document]:
    return documents(snapshot, snapshot.answers())


def _json_lines(source: Callable[[Snapshot], Iterator[Document]], snapshot: Snapshot) -> Iterator[bytes]:
    for lines in chunked(map(jsonl_line, source(snapshot)), _AT_ONCE):
        yield "".join(lines).encode()


def _one_file(format_name: str, snapshot: Snapshot) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        write_documents(_everyones(snapshot), Path(folder, "export"), format_name, Writing())
        yield from _content(Path(folder, "export"))


def _is_unfit_for_a_folder(name: str) -> bool:
    """It would clash with the export's own files, be left out when read back, or be taken for one brat file."""
    return is_ignored_name(name) or name.lower().endswith(".ann")


def write_by_annotator_and_book(snapshot: Snapshot, folder: Path, format_name: str, flatten: bool) -> None:
    """For formats that hold one person's work. NOTES.txt counts what the format could not hold."""
    writing = Writing(flatten)
    suffix = "" if format_name == "brat" else FORMATS[format_name].suffix
    people = FileNames(_is_unfit_for_a_folder)
    books = FileNames() if suffix else FileNames(_is_unfit_for_a_folder)
    folders = {}
    folder.mkdir()
    for book, of_book in groupby(_everyones(snapshot), lambda each: (each.meta["collection"], each.meta["book"])):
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
    "spans.jsonl": partial(_json_lines, _everyones),
    "spans.parquet": partial(_one_file, "parquet"),
    "label-studio.json": partial(_one_file, "label-studio"),
    "conll.zip": partial(_by_annotator_and_book, "conll"),
    "conll-flat.zip": partial(_by_annotator_and_book, "conll", flatten=True),
    "brat.zip": partial(_by_annotator_and_book, "brat"),
    "doccano.zip": partial(_by_annotator_and_book, "doccano"),
    "unanswered.jsonl": partial(_json_lines, unanswered_documents),
}
