"""Reading the TSV of the HIPE shared tasks of 2020 and 2022."""

import re
from collections.abc import Iterator
from dataclasses import fields
from itertools import pairwise
from pathlib import Path

from more_itertools import split_before

from formats.annotated.columns import COMMENTS
from formats.annotated.documents import LABELLED, OUTSIDE, UNLABELLED, Document, Span
from formats.annotated.hipe_links import Marked, links_in
from formats.annotated.hipe_rows import (
    BLANKS,
    END_OF_LINE,
    END_OF_SENTENCE,
    MISC,
    NO_SPACE,
    TAG_COLUMNS,
    TOKEN,
    Row,
    read_rows,
)
from formats.annotated.reading import Reading
from formats.annotated.tag_typos import check_tags
from formats.annotated.tags import TAG, chunks, mapped, note_stray_openings
from formats.annotated.token_rows import BLANK
from formats.errors import FormatError
from formats.text import read_text
from formats.tokens import Token

# A key of a document's `meta`. For each tag column, it lists the spans as first token, last token and label.
LAYERS = "hipe_layers"
DOCUMENT_ID = re.compile(r"(\w+:)?document_id")

_KEY_AND_VALUE = re.compile(r"#\s*([^\s=]+)\s*=\s*(.*)")
_SENTENCE_ENDS = {END_OF_SENTENCE, "PySBDSegment", "EndOfParagraph"}
_NOT_METADATA = {LAYERS, "token_columns", *(field.name for field in fields(Document))} - {"entities"}


def read(path: Path, reading: Reading) -> Iterator[Document]:
    rows = read_rows(read_text(path), reading)
    chosen = [] if reading.text_only else _chosen_columns(rows, reading)
    annotated = [name for name in chosen if _is_filled(rows, name)]
    if not reading.scoring:
        check_tags([(row.line, _tag(row.cells[name], reading)) for name in annotated for row in rows], reading)
    has_sentences = any(row.has_flag(*_SENTENCE_ENDS) for row in rows)
    openings: list[str] = []
    for its_rows in split_before(rows, _begins_a_document):
        document = _document_without_spans(its_rows, has_sentences)
        document.status = LABELLED if annotated else UNLABELLED
        document.meta[LAYERS] = {
            name: _layer(its_rows, name, reading, openings) for name in annotated if _is_filled(its_rows, name)
        }
        document.spans = _spans(document)
        yield document
    note_stray_openings(openings, reading)


def is_scored(token: str) -> bool:
    """Whether HIPE's scorer reads this token. It takes any row that begins with # for a comment."""
    return not token.startswith("#")


def misc_for(gap: str) -> str:
    """The MISC flag for a token that is followed by this gap."""
    if "\n" in gap:
        return END_OF_SENTENCE
    return BLANK if gap else NO_SPACE


def _is_filled(rows: list[Row], name: str) -> bool:
    return any(row.cells[name] not in BLANKS for row in rows)


def _chosen_columns(rows: list[Row], reading: Reading) -> list[str]:
    """The tag columns to read. --column counts HIPE's full set of columns, even if the file lacks some."""
    present = [name for name in TAG_COLUMNS if name in rows[0].cells]
    for wanted in reading.columns:
        if not 0 < wanted <= len(TAG_COLUMNS):
            raise FormatError(f"there is no tag column {wanted}, since HIPE has {len(TAG_COLUMNS)}")
        if TAG_COLUMNS[wanted - 1] not in present:
            raise FormatError(f"HIPE's tag column {wanted} is {TAG_COLUMNS[wanted - 1]}, which the file lacks")
    chosen = [name for name in present if not reading.columns or TAG_COLUMNS.index(name) + 1 in reading.columns]
    for name in present:
        if name not in chosen and any(row.cells[name] not in (*BLANKS, OUTSIDE) for row in rows):
            reading.leave_out("Tag columns", name=name)
    return chosen


def _begins_a_document(row: Row) -> bool:
    pairs = filter(None, map(_KEY_AND_VALUE.fullmatch, row.comments))
    return any(DOCUMENT_ID.fullmatch(pair[1]) for pair in pairs)


def _document_without_spans(rows: list[Row], has_sentences: bool) -> Document:
    gaps = [_gap(row, following, has_sentences) for row, following in pairwise(rows)]
    spaced = list(zip(rows, [*gaps, ""], strict=True))
    tokens: list[Token] = []
    start = 0
    for row, gap in spaced:
        tokens.append((start, start + len(row.token)))
        start += len(row.token) + len(gap)
    text = "".join(row.token + gap for row, gap in spaced)
    document = Document(text, tokens=tokens)
    for name in rows[0].cells:
        if name != TOKEN and name not in TAG_COLUMNS and _is_filled(rows, name):
            document.columns[name] = [row.cells[name] or BLANK for row in rows]
    if document.columns.get(MISC) == [misc_for(gap) for gap in [*gaps, "\n"]]:
        del document.columns[MISC]  # it can be worked out again from the text
    comments = [_take_metadata(rows[0].comments, document), *(row.comments for row in rows[1:])]
    if any(comments):
        document.columns[COMMENTS] = ["\n".join(lines) for lines in comments]
    return document


def _gap(row: Row, following: Row, has_sentences: bool) -> str:
    """What follows a token in the text. A line ends with each sentence or, if none are marked, each printed line."""
    if following.after_blank_line or row.has_flag(*_SENTENCE_ENDS):
        return "\n"
    if row.has_flag(NO_SPACE):
        return ""
    return "\n" if row.has_flag(END_OF_LINE) and not has_sentences else " "


def _take_metadata(comments: list[str], document: Document) -> list[str]:
    """Move the comments about the whole document into its `meta`, and return the other comments."""
    others = []
    for comment in comments:
        pair = _KEY_AND_VALUE.fullmatch(comment)
        if not pair or pair[1] in _NOT_METADATA or pair[1] in document.meta or pair[1].startswith("segment"):
            others.append(comment)
            continue
        key, value = pair.groups()
        document.meta[key] = int(value) if key == "leaf" and re.fullmatch("[0-9]{1,9}", value) else value
        if DOCUMENT_ID.fullmatch(key):
            document.name = value
    return others


def _layer(rows: list[Row], name: str, reading: Reading, openings: list[str]) -> list[list[int | str]]:
    """The spans of one tag column. They may cross the end of a sentence."""
    places = [index for index, row in enumerate(rows) if is_scored(row.token) or not reading.scoring]
    cells = [rows[index].cells[name] for index in places]
    tags = _as_scored(cells, reading) if reading.scoring else [_tag(cell, reading) for cell in cells]
    found = list(chunks(tags))
    openings += [tags[first] for first, _, _ in found]
    if reading.scoring:
        unscored = [row.cells[name] for row in rows if not is_scored(row.token)]
        reading.leave_out("Tags of tokens that begin with #", sum(cell not in (*BLANKS, OUTSIDE) for cell in unscored))
    return [[places[first], places[last], label] for first, last, label in found]


def _tag(cell: str, reading: Reading) -> str:
    return OUTSIDE if cell in BLANKS and cell not in reading.mapping else mapped(cell, reading)


def _as_scored(cells: list[str], reading: Reading) -> list[str]:
    """The tags as HIPE's scorer reads them.

    It ignores case, starts a label at the third character, and lets only B and S begin a span.
    """
    tags = []
    spellings: dict[str, str] = {}
    for cell in cells:
        tag = _tag(cell, reading)
        if tag.upper() == OUTSIDE:
            tags.append(OUTSIDE)
        elif len(tag) < 3 or tag[1].isalnum():
            reading.note("Cells that are not tags, read as O", name=tag)
            tags.append(OUTSIDE)
        else:
            if not TAG.fullmatch(tag):
                reading.note("Ill-formed tags, read as HIPE's scorer reads them", name=tag)
            label = spellings.setdefault(tag[2:].upper(), tag[2:])
            prefix = "B" if tag[0] in "BbSs" else "I"
            tags.append(f"{prefix}-{label}" if TAG.fullmatch(tag) else mapped(f"{prefix}-{label}", reading))
    return tags


def _spans(document: Document) -> list[Span]:
    """The same span in a coarse and a fine column is one span."""
    tokens = document.tokens or []
    layers = {
        name: [Marked(first, last + 1, label) for first, last, label in layer]
        for name, layer in document.meta[LAYERS].items()
    }
    links = links_in(layers, document.columns)
    marked = dict.fromkeys(each for layer in layers.values() for each in layer)
    return [
        Span(tokens[each.start][0], tokens[each.end - 1][1], each.label, link=links.get(each, "")) for each in marked
    ]
