"""A span project's exports, in each format."""

import csv
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

from more_itertools import chunked

from annotations.core.kind_parts import Export
from annotations.core.snapshot import Snapshot
from formats.annotated import FORMATS
from formats.annotated.authors import MANIFEST
from formats.annotated.documents import Document
from formats.annotated.files import is_ignored_name, write_documents
from formats.annotated.native import jsonl_line
from formats.annotated.writing import Writing
from formats.file_names import FileNames
from formats.tables import spreadsheet_cell
from task_kinds.spans.documents import documents, unanswered_documents

_LINES_AT_ONCE = 500


def _chunks_of(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, 2**18), b"")


def _all_answers(snapshot: Snapshot) -> Iterator[Document]:
    return documents(snapshot, snapshot.answers())


def _json_lines(source: Callable[[Snapshot], Iterator[Document]], snapshot: Snapshot) -> Iterator[bytes]:
    for lines in chunked(map(jsonl_line, source(snapshot)), _LINES_AT_ONCE):
        yield "".join(lines).encode()


def _one_file(format_name: str, snapshot: Snapshot) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        write_documents(_all_answers(snapshot), Path(folder, "export"), format_name, Writing())
        yield from _chunks_of(Path(folder, "export"))


def _is_unfit_for_a_folder(name: str) -> bool:
    """Whether a name would clash with the export's own files, or be misread when it is imported."""
    return is_ignored_name(name) or name.lower().endswith(".ann")


def suffix_of_many(format_name: str) -> str:
    """That of a path for many texts. It is empty if they need a folder."""
    written = FORMATS[format_name]
    return "" if written.file_for_each_text else written.suffix


def write_by_annotator_and_book(
    snapshot: Snapshot, folder: Path, format_name: str, flatten: bool, licence: str = ""
) -> None:
    """Write a folder for each annotator and a file for each book. NOTES.txt counts what the format cannot hold."""
    writing = Writing(flatten, licence=licence)
    suffix = suffix_of_many(format_name)
    people = FileNames(_is_unfit_for_a_folder)
    books = FileNames() if suffix else FileNames(_is_unfit_for_a_folder)
    folders = {}
    folder.mkdir()
    for book, of_book in groupby(_all_answers(snapshot), lambda each: (each.meta["collection"], each.meta["book"])):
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
        rows = [("folder", "annotator"), *folders.items()]
        csv.writer(manifest).writerows(map(spreadsheet_cell, row) for row in rows)


def _zip_by_annotator_and_book(format_name: str, snapshot: Snapshot, flatten: bool = False) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "files")
        write_by_annotator_and_book(snapshot, folder, format_name, flatten)
        with zipfile.ZipFile(Path(scratch, "export.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(path for path in folder.rglob("*") if path.is_file()):
                archive.write(path, path.relative_to(folder))
        yield from _chunks_of(Path(scratch, "export.zip"))


SPAN_EXPORTS: dict[str, Export] = {
    "spans.jsonl": partial(_json_lines, _all_answers),
    "spans.parquet": partial(_one_file, "parquet"),
    "label-studio.json": partial(_one_file, "label-studio"),
    "conll.zip": partial(_zip_by_annotator_and_book, "conll"),
    "conll-flat.zip": partial(_zip_by_annotator_and_book, "conll", flatten=True),
    "conll-2012.zip": partial(_zip_by_annotator_and_book, "conll-2012"),
    "brat.zip": partial(_zip_by_annotator_and_book, "brat"),
    "doccano.zip": partial(_zip_by_annotator_and_book, "doccano"),
    "webanno.zip": partial(_zip_by_annotator_and_book, "webanno"),
    "tei.zip": partial(_zip_by_annotator_and_book, "tei"),
    "web-annotation.zip": partial(_zip_by_annotator_and_book, "web-annotation"),
    "unanswered.jsonl": partial(_json_lines, unanswered_documents),
}
