"""The exports and release files of line roles. The tables with a row for each line are what `train_finder` reads."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from django.db.models import QuerySet
from more_itertools import chunked

from annotations.agreement.export import agreement_json
from annotations.core.contents import Content, annotation_contents
from annotations.core.kind_parts import Export, FileOptions, GoldStatement, ReleaseFiles
from annotations.core.snapshot import Snapshot
from annotations.exports.tables import AnswerTable, Column, answer_columns
from annotations.exports.zipping import zipped
from annotations.models import Annotation, Draw, Status
from annotations.releases.columns import NUMBER_COLUMNS, gold_columns
from corpus.models import Page
from formats.datasets import Columns, Row, write_table
from formats.tables import csv_lines
from poems.role_spans import filled_lines, roles_from_spans
from poems.settled_roles import settled_roles
from poetry_model.finder.roles import Role

_ANSWERS_AT_ONCE = 200
_LINE = {"line": int, "text": str, "role": str}
_LINE_OF_BOOK = {"collection": str, "book": str, "leaf": int} | _LINE
_ANNOTATORS_LINE = _LINE_OF_BOOK | {"annotator": str} | NUMBER_COLUMNS
_LINES: dict[str, object] = {"lines": [_LINE | {"start": int, "end": int}]}
_CIRCUMSTANCES = answer_columns({"suggestions_shown": Column(bool, "suggestions_shown")})
_TABLE = AnswerTable(_CIRCUMSTANCES | {"id": Column(int, "id"), "page": Column(int, "task__draw__page")})


def _lines(text: str, roles: Sequence[Role]) -> list[Row]:
    return [
        {"line": number, "text": text[start:end], "role": roles[number].value, "start": start, "end": end}
        for number, start, end in filled_lines(text)
    ]


def _answer_rows(snapshot: Snapshot, answers: QuerySet[Annotation]) -> Iterator[Row]:
    """A row for each answer, with its lines. A skip has none."""
    for rows in chunked(_TABLE.rows(snapshot, answers), _ANSWERS_AT_ONCE):
        pages = Page.objects.in_bulk({row["page"] for row in rows})
        snapshot.text_versions.rewind(pages.values())
        contents = annotation_contents(snapshot.labels, [row["id"] for row in rows], snapshot.text_versions)
        for row in rows:
            text = pages[row.pop("page")].text
            roles = roles_from_spans(text, contents[row.pop("id")].spans)
            yield row | {"lines": _lines(text, roles) if row["status"] == Status.LABELLED else []}


def _line_by_line(pages: Iterable[Row]) -> Iterator[Row]:
    return (page | line for page in pages for line in page["lines"])


def _csv(rows: Iterable[Row], columns: Columns) -> Iterator[bytes]:
    return csv_lines(list(columns), ([row[name] for name in columns] for row in rows))


def _answers_as_json(snapshot: Snapshot) -> Iterator[bytes]:
    return (f"{json.dumps(row)}\n".encode() for row in _answer_rows(snapshot, snapshot.answers()))


def _annotators_lines(snapshot: Snapshot) -> Iterator[bytes]:
    return _csv(_line_by_line(_answer_rows(snapshot, snapshot.answers())), _ANNOTATORS_LINE)


def _settled_pages(snapshot: Snapshot) -> Iterator[Row]:
    splits = snapshot.project.split_by_book()
    for settled in settled_roles(snapshot):
        page = settled.page
        yield {
            "collection": page.book.collection.name,
            "book": page.book.identifier,
            "leaf": page.leaf,
            "split": splits.get(page.book.identifier),
            "lines": _lines(page.text, settled.roles),
            "printed_number": page.printed_number,
        }


def _settled_lines(snapshot: Snapshot) -> Iterator[bytes]:
    return _csv(_line_by_line(_settled_pages(snapshot)), _LINE_OF_BOOK | {"split": str} | NUMBER_COLUMNS)


_FILES: dict[str, Export] = {
    "settled-lines.csv": _settled_lines,
    "lines.csv": _annotators_lines,
    "labels.jsonl": _answers_as_json,
    "agreement.json": agreement_json,
}


def _dataset(snapshot: Snapshot) -> Iterator[bytes]:
    return zipped((name, export(snapshot)) for name, export in _FILES.items())


ROLE_EXPORTS = _FILES | {"dataset.zip": _dataset}


class RoleRelease(ReleaseFiles):
    title = "Roles of lines"
    gold_columns = gold_columns(_LINES)
    formats = ()
    file_descriptions = {
        "gold-lines": "The gold again, with a row for each line. `train_finder --labels` reads its CSV files",
        "annotations-lines.jsonl": "Each annotator's roles, with a row for each line",
    }

    def gold_fields(self, snapshot: Snapshot, draw: Draw, answer: Content) -> Row:
        text = draw.page.text
        return {"lines": _lines(text, roles_from_spans(text, answer.spans))}

    def statements(self, gold_row: Row) -> list[GoldStatement]:
        return [GoldStatement(line["role"], line["start"], line["end"]) for line in gold_row["lines"]]

    def write_answers(self, snapshot: Snapshot, answers: QuerySet[Annotation], stem: Path) -> None:
        circumstances = {name: column.type for name, column in _CIRCUMSTANCES.items()}
        write_table(_answer_rows(snapshot, answers), {**circumstances, **_LINES, **NUMBER_COLUMNS}, stem)
        lines = _line_by_line(_answer_rows(snapshot, answers))
        write_table(lines, _ANNOTATORS_LINE, stem.with_name(f"{stem.name}-lines"))

    def write_other_files(
        self, snapshot: Snapshot, finished: Snapshot, folder: Path, options: FileOptions
    ) -> list[str]:
        for split in sorted((folder / "gold").glob("*.jsonl")):
            with split.open("rb") as pages:
                lines = _line_by_line(map(json.loads, pages))
                write_table(lines, _LINE_OF_BOOK | NUMBER_COLUMNS, folder / "gold-lines" / split.stem)
        return ["Agreement is counted in lines. Lines are numbered from 0, and an empty line has no row."]
