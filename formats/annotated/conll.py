"""CoNLL columns: a token, then a tag for each layer."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from formats.annotated.columns import DOCUMENT_START, Row, read_rows
from formats.annotated.documents import OUTSIDE, Document, Reading, Span, Writing
from formats.annotated.layers import into_layers
from formats.annotated.tags import check_tags, chunks, tags_for
from formats.page import dehyphenate
from formats.text import read_text
from formats.tokens import Token, split_at, tokenize, trimmed


def read(path: Path, reading: Reading) -> Iterator[Document]:
    rows = read_rows(read_text(path), reading)
    if reading.text_only:
        rows = [replace(row, tags=[]) for row in rows]
    tagged = [row for row in rows if row.tags]
    columns = zip(*(row.tags for row in tagged), strict=True)
    check_tags([(row.line, tag) for column in columns for row, tag in zip(tagged, column, strict=True)], reading)
    openings: list[str] = []
    for is_marker, run in groupby(rows, key=lambda row: row.token == DOCUMENT_START):
        if not is_marker and (document := _document(list(run), openings)).text:
            yield document
    stray = sum(tag[0] in "IE" for tag in openings)
    if 2 * stray < len(openings):  # so the file is not IO or IOB1, where that is the rule
        reading.note("Spans that begin with I- or E-, read as if with B-", stray)


def _document(rows: list[Row], openings: list[str]) -> Document:
    """Its text is its tokens, with a space between them and a line for each sentence."""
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
    return Document("\n".join(" ".join(row.token for row in run) for run in sentences), spans, tokens=tokens)


def write(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    laid_out = [(document, *_lay_out(document, writing)) for document in writing.answered(documents)]
    depth = max([1, *(len(layers) for _, _, layers in laid_out)])
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for document, tokens, layers in laid_out:
            if len(laid_out) > 1:
                file.write("\t".join([DOCUMENT_START, *[OUTSIDE] * depth]) + "\n\n")
            columns = [_column(len(tokens), layer, writing) for layer in [*layers, *[[]] * (depth - len(layers))]]
            within_span = {index for layer in layers for span in layer for index in range(span.start + 1, span.end)}
            for index, (start, end) in enumerate(tokens):
                if index and index not in within_span and "\n" in document.text[tokens[index - 1][1] : start]:
                    file.write("\n")
                word = " ".join(dehyphenate(document.text[start:end]).split())
                file.write("\t".join([word, *(column[index] for column in columns)]) + "\n")
            file.write("\n")


def match_lines(written: Path, original: Path) -> None:
    """Makes a file of the same tokens match the original line for line, so that the two can be pasted together."""
    lines = read_text(original).removesuffix("\n").split("\n")
    new = [line for line in read_text(written).split("\n") if line and not line.startswith(f"{DOCUMENT_START}\t")]
    marker, rows = "\t".join([DOCUMENT_START, *[OUTSIDE] * new[0].count("\t")]), iter(new)
    for row in read_rows("\n".join(lines), Reading(text_only=True)):
        lines[row.line - 1] = marker if row.token == DOCUMENT_START else row.token and next(rows)
    written.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")


def _lay_out(document: Document, writing: Writing) -> tuple[list[Token], list[list[Span]]]:
    """The tokens, cut where a span's edge is inside one, and the layers with offsets in tokens."""
    text = document.text
    edges = {edge for span in document.spans for edge in trimmed(text, span.start, span.end)}
    tokens = split_at(text, document.tokens or tokenize(text), edges)
    starts = [start for start, _ in tokens]
    in_tokens = [
        replace(span, start=bisect_left(starts, span.start), end=bisect_left(starts, span.end))
        for span in document.spans
    ]
    spans = [span for span in in_tokens if span.start < span.end]
    writing.note("Spans that hold no token left out", len(in_tokens) - len(spans))
    entities, regions = ([span for span in spans if span.region == kind] for kind in (False, True))
    return tokens, into_layers(entities) + into_layers(regions)


def _column(length: int, layer: list[Span], writing: Writing) -> list[str]:
    tags = [OUTSIDE] * length
    for span in layer:
        label = "_".join(span.label.split())
        touches = span.start > 0 and tags[span.start - 1][2:] == label
        writing.note("Spans that IO tags join to the one before", touches and writing.scheme == "io")
        tags[span.start : span.end] = tags_for(span.end - span.start, label, writing.scheme, touches)
    return tags
