"""A transcription project's exports, and its share of a release."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from more_itertools import chunked

from annotations.agreement.export import agreement_json
from annotations.core.contents import Content, annotation_contents
from annotations.core.kind_parts import Export, FileOptions, GoldStatement
from annotations.core.snapshot import Snapshot
from annotations.exports.tables import AnswerTable, Column, answer_columns
from annotations.exports.zipping import zipped
from annotations.models import Draw, Status
from annotations.releases.columns import gold_columns
from corpus.models import Page
from formats.annotated.records import json_line
from formats.datasets import Row
from formats.file_names import FileNames
from formats.ocr.writing import alto, page_xml
from formats.page import PageText, build_page
from task_kinds.shared.tables import TableRelease
from task_kinds.transcription.settled import laid_out, settled_pages

_ANSWERS_AT_ONCE = 200
_WRITERS: dict[str, Callable[[PageText, datetime], bytes]] = {
    "page-xml": page_xml,
    "alto": lambda page, _: alto(page),
}
_STARTS = {
    "ocr": "People started from the OCR's text, so an error that all of them overlooked is not counted.",
    "empty": "People started from empty lines.",
}

# An answer is written as it was given, with the version of the page's text whose lines it follows.
_TABLE = AnswerTable(answer_columns({"lines": Column([str], "value"), "text_version": Column(int, "text_version")}))


def _line_fields(page: Page, lines: list[str]) -> Row:
    boxes = laid_out(page, lines).boxes.round().astype(int).tolist()
    return {"lines": lines, "text_version": page.text_version, "word_boxes": boxes}


def _page_row(page: Page, lines: list[str]) -> Row:
    book = page.book
    place = {"collection": book.collection.name, "book": book.identifier, "leaf": page.leaf, "page_index": page.index}
    number = {"printed_number": page.printed_number}
    return {**place, "width": page.width, "height": page.height, **_line_fields(page, lines), **number}


class _XmlFiles:
    """Turns rows into files of one format: a folder for each book, and a file for each leaf."""

    def __init__(self, snapshot: Snapshot, format_name: str) -> None:
        self._write = _WRITERS[format_name]
        self._made_at = datetime.fromisoformat(snapshot.format_time(snapshot.taken_at))
        self._books = FileNames()

    def file_of(self, row: Row) -> tuple[str, bytes]:
        boxes = iter(row["word_boxes"])
        lines = [[(word, next(boxes)) for word in line.split()] for line in row["lines"]]
        page = build_page(lines, row["width"], row["height"], leaf=row["leaf"], image_name=f"{row['leaf']:04}.jpg")
        folder = self._books.name((row["collection"], row["book"]), row["book"])
        return f"{folder}/{row['leaf']:04}.xml", self._write(replace(page, text="\n".join(row["lines"])), self._made_at)


def _settled_rows(snapshot: Snapshot) -> Iterator[Row]:
    return (_page_row(each.page, each.lines) for each in settled_pages(snapshot))


def _settled_json_lines(snapshot: Snapshot) -> Iterator[bytes]:
    return (json_line(row).encode() for row in _settled_rows(snapshot))


def _settled_xml(format_name: str, snapshot: Snapshot) -> Iterator[bytes]:
    files = map(_XmlFiles(snapshot, format_name).file_of, _settled_rows(snapshot))
    return zipped((name, [content]) for name, content in files)


EXPORTS: dict[str, Export] = {
    "transcriptions.jsonl": _TABLE.json_lines,
    "settled.jsonl": _settled_json_lines,
    "page-xml.zip": partial(_settled_xml, "page-xml"),
    "alto.zip": partial(_settled_xml, "alto"),
    "agreement.json": agreement_json,
}


class TranscriptionRelease(TableRelease):
    title = "Transcriptions"
    table = _TABLE
    gold_columns = gold_columns({"lines": [str], "text_version": int, "word_boxes": [[int]]})
    formats = tuple(_WRITERS)

    def gold_fields(self, snapshot: Snapshot, draw: Draw, answer: Content) -> Row:
        return _line_fields(draw.page, answer.value)

    def statements(self, gold_row: Row) -> list[GoldStatement]:
        return [
            GoldStatement("line", number, number, words=line) for number, line in enumerate(gold_row["lines"]) if line
        ]

    def write_other_files(
        self, snapshot: Snapshot, finished: Snapshot, folder: Path, options: FileOptions
    ) -> list[str]:
        for format_name in options.formats:
            files = _XmlFiles(snapshot, format_name)
            for subfolder, row in _release_rows(snapshot, folder):
                name, content = files.file_of(row)
                path = folder / format_name / subfolder / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        return [
            "In the gold, `lines` is the transcription, and `text` is what the page said when the release was made.",
            _STARTS[snapshot.project.kind_settings["start"]],
        ]


def _release_rows(snapshot: Snapshot, folder: Path) -> Iterator[tuple[str, Row]]:
    """The gold of each split, and then each annotator's answers, each with the folder that it goes in."""
    for split in sorted((folder / "gold").glob("*.jsonl")):
        with split.open("rb") as rows:
            yield from ((split.stem, json.loads(row)) for row in rows)
    people = FileNames()
    labelled = snapshot.answers().filter(status=Status.LABELLED).order_by("pk")
    for some in chunked(labelled.values_list("pk", "task__draw__page", "task__annotator__username"), _ANSWERS_AT_ONCE):
        contents = annotation_contents(snapshot.labels, [answer for answer, _, _ in some], snapshot.text_versions)
        pages = Page.objects.select_related("book__collection").in_bulk([page for _, page, _ in some])
        snapshot.text_versions.rewind(pages.values())
        for answer, page, username in some:
            row = _page_row(pages[page], contents[answer].value)
            row["book"] = snapshot.text_name(row["collection"], row["book"])
            yield f"annotations/{people.name(username, snapshot.author_name(username))}", row
