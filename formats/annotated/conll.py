"""CoNLL columns: a token, then a tag for each layer."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from formats.annotated.cells import numbered_name
from formats.annotated.columns import COMMENTS, DOCUMENT_START, Row, Table, read_table
from formats.annotated.documents import OUTSIDE, Document, Span
from formats.annotated.layers import into_layers
from formats.annotated.reading import Reading
from formats.annotated.tag_typos import check_tags
from formats.annotated.tags import chunks, note_stray_openings
from formats.annotated.token_rows import TokenRows, column_names
from formats.annotated.writing import Writing
from formats.text import read_text
from formats.tokens import Token


def read(path: Path, reading: Reading) -> Iterator[Document]:
    table = read_table(read_text(path), reading)
    rows = [replace(row, tags=[]) for row in table.rows] if reading.text_only else table.rows
    tagged = [row for row in rows if row.tags]
    columns = zip(*(row.tags for row in tagged), strict=True)
    check_tags([(row.line, tag) for column in columns for row, tag in zip(tagged, column, strict=True)], reading)
    openings: list[str] = []
    for is_marker, run in groupby(rows, key=lambda row: row.token == DOCUMENT_START):
        if not is_marker:
            document = _document(list(run), table, openings)
            if document.text:
                yield document
    note_stray_openings(openings, reading)


def _document(rows: list[Row], table: Table, openings: list[str]) -> Document:
    """The text is made from the tokens, with a space between them and a line for each sentence."""
    sentences = [list(run) for has_token, run in groupby(rows, key=lambda row: bool(row.token)) if has_token]
    tokens: list[Token] = []
    spans = []
    for sentence in sentences:
        base = len(tokens)
        for row in sentence:
            start = tokens[-1][1] + 1 if tokens else 0
            tokens.append((start, start + len(row.token)))
        for tags in zip(*(row.tags for row in sentence), strict=True):
            for first, last, label in chunks(tags):
                spans.append(Span(tokens[base + first][0], tokens[base + last][1], label))
                openings.append(tags[first])
    text = "\n".join(" ".join(row.token for row in run) for run in sentences)
    columns = {name: [row.cells[column] for row in rows if row.token] for name, column in table.other_columns.items()}
    if any(row.comments for row in rows):
        columns[COMMENTS] = [row.comments for row in rows if row.token]
    return Document(text, spans, tokens=tokens, columns=columns)


def write(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    all_rows = [TokenRows(document, writing) for document in writing.answered(documents)]
    layered = [_layers(rows.spans) for rows in all_rows]
    depth = max([1, *map(len, layered)])
    names = column_names(all_rows)
    # Columns that stood before the token, such as its number, stay there.
    token_column = 0
    while token_column < len(names) and names[token_column] == numbered_name(token_column):
        token_column += 1
    with path.open("w", encoding="utf-8", newline="\n") as file:
        if not all(name.startswith("column ") for name in names):
            headings = ["_".join(name.split()) for name in names]
            headings.insert(token_column, "token")
            file.write(_line([*headings, "tag", *(f"tag{number}" for number in range(2, depth + 1))]))
        for rows, layers in zip(all_rows, layered, strict=True):
            if len(all_rows) > 1:
                file.write(_document_start_line(len(names), depth) + "\n")
            columns = [rows.cells(name) for name in names]
            columns.insert(token_column, rows.words())
            columns += [rows.tags(layer) for layer in layers]
            columns += [[OUTSIDE] * len(rows)] * (depth - len(layers))
            file.writelines(_sentences(rows, columns))


def _layers(spans: list[Span]) -> list[list[Span]]:
    entities = [span for span in spans if not span.region]
    regions = [span for span in spans if span.region]
    return into_layers(entities) + into_layers(regions)


def _sentences(rows: TokenRows, columns: list[list[str]]) -> Iterator[str]:
    """A document's lines. A blank line is written for each line break that no span crosses."""
    starts = rows.sentence_starts()
    for index, (comments, *cells) in enumerate(zip(rows.comments(), *columns, strict=True)):
        if index in starts:
            yield "\n"
        yield comments + _line(cells)
    yield "\n"


def _line(cells: Iterable[str]) -> str:
    return "\t".join(cells) + "\n"


def _document_start_line(other_columns: int, depth: int) -> str:
    return _line([DOCUMENT_START, *["-X-"] * other_columns, *[OUTSIDE] * depth])


def match_lines(written: Path, original: Path) -> None:
    """Rewrite a file of tokens and tags so that it is the original, line for line, with only the tags changed."""
    text = read_text(original).removesuffix("\n")
    table = read_table(text, Reading(text_only=True))
    own_lines = written.read_text(encoding="utf-8").split("\n")
    new = [line for line in own_lines if line and not line.startswith(f"{DOCUMENT_START}\t")]
    depth = new[0].count("\t")
    tags = (line.split("\t")[1:] for line in new)
    lines = [f"{line}\n" for line in text.split("\n")]
    if table.header:
        names = [table.header.cells[column] for column in table.tag_columns[:depth]]
        names += [f"tag{number}" for number in range(len(names) + 1, depth + 1)]
        lines[table.header.line - 1] = _line(_retagged(table.header, table, names))
    for row in table.rows:
        if row.token != DOCUMENT_START:
            lines[row.line - 1] = _line(_retagged(row, table, next(tags)) if row.token else [])
        elif "(" not in lines[row.line - 1]:  # an id in brackets stays
            lines[row.line - 1] = _document_start_line(len(table.other_columns), depth)
    written.write_text("".join(lines), encoding="utf-8", newline="\n")


def _retagged(row: Row, table: Table, tags: list[str]) -> list[str]:
    """The row's cells, with the new tags in place of the old ones, or at the end if it had none."""
    cells = [cell for column, cell in enumerate(row.cells) if column not in table.tag_columns]
    place = min(table.tag_columns, default=len(cells))
    return [*cells[:place], *tags, *cells[place:]]
