"""WebAnno TSV 3, as WebAnno and INCEpTION write it. All layers are read, except grammatical ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from formats.annotated.documents import Document
from formats.annotated.inception import as_answer_file
from formats.annotated.offsets import from_utf16, utf16_length
from formats.annotated.reading import Reading
from formats.annotated.webanno_layers import Layer, layers_of, unescaped
from formats.annotated.webanno_spans import spans_of
from formats.errors import FormatError
from formats.messages import counted
from formats.text import read_text
from formats.tokens import Token

_ROW = re.compile(r"(?P<id>\d+-\d+(?P<part>\.\d+)?)\t(?P<start>\d+)-(?P<end>\d+)\t(?P<token>[^\t]*)\t?(?P<cells>.*)")
_WIDEST_GAP = 1000


@dataclass
class _Sentence:
    lines: list[str] = field(default_factory=list)
    rows: list[tuple[int, re.Match[str]]] = field(default_factory=list)


def read(path: Path, reading: Reading) -> Iterator[Document]:
    lines = read_text(path).split("\n")
    _check_header(lines)
    layers = layers_of(lines)
    reading.leave_out("Sentence ids", sum(line.startswith("#Sentence.id=") for line in lines))
    text = ""
    tokens = []
    units = 0
    for sentence in _sentences(lines):
        gap = 1
        if sentence.rows:
            _, first_row = sentence.rows[0]
            gap = int(first_row["start"]) - units
        line_break = "\n" if gap > 0 or text else ""
        words = " " * min(gap - 1, _WIDEST_GAP) + line_break + "\n".join(sentence.lines)
        for line, row, (start, end) in _token_extents(sentence, words):
            extent = (start + len(text), end + len(text))
            if not row["part"]:
                tokens.append(extent)
            _add_to_layers(row, layers, extent, line)
        text += words
        units += utf16_length(words)
    answer = as_answer_file(path)  # in a project export, a file is named after its annotator
    spans = spans_of(layers, answer.document if answer else path.stem, text, reading)
    yield Document(text, spans, name=path.stem, tokens=tokens)


def _check_header(lines: list[str]) -> None:
    headers = [number for number, line in enumerate(lines, start=1) if line.startswith("#FORMAT=WebAnno TSV 3")]
    if not headers or headers[0] > 5:
        raise FormatError("it does not start with #FORMAT=WebAnno TSV 3; export it as WebAnno TSV v3", line=1)
    if len(headers) > 1:
        raise FormatError("a second document starts here; give each its own file", line=headers[1])


def _add_to_layers(row: re.Match[str], layers: list[Layer], extent: Token, line: int) -> None:
    cells = row["cells"].split("\t")
    width = sum(layer.width for layer in layers)
    if len(cells) < width or any(cell.strip() not in ("", "_") for cell in cells[width:]):
        filled = counted(sum(bool(cell.strip()) for cell in cells), "annotation cell")
        raise FormatError(f"the row has {filled}, but the header names {width}", line=line)
    first = 0
    for layer in layers:
        layer.add(cells[first : first + layer.width], row["id"], extent)
        first += layer.width


def _sentences(lines: list[str]) -> list[_Sentence]:
    sentences: list[_Sentence] = []
    for number, line in enumerate(lines, start=1):
        row = _ROW.fullmatch(line)
        if line.startswith("#Text="):
            if not sentences or sentences[-1].rows:
                sentences.append(_Sentence())
            sentences[-1].lines.append(unescaped(line.removeprefix("#Text=").rstrip("\t")))
        elif sentences and row:
            sentences[-1].rows.append((number, row))
        elif line.strip() and not line.startswith("#"):
            raise FormatError(f"{line[:40]!r} is no token row under a #Text line", line=number)
    return sentences


def _token_extents(sentence: _Sentence, words: str) -> Iterator[tuple[int, re.Match[str], Token]]:
    """Where each row lies in the sentence. A token is found by its text, and a part of one by its offsets."""
    start = end = token_units = 0
    for line, row in sentence.rows:
        if row["part"]:
            first = start + from_utf16(words[start:end], int(row["start"]) - token_units)
            last = start + from_utf16(words[start:end], int(row["end"]) - token_units)
            yield line, row, (first, last)
            continue
        token = unescaped(row["token"])
        start = words.find(token, end)
        token_units = int(row["start"])
        if start < 0:
            raise FormatError(f"the token {token[:40]!r} is not in its #Text line", line=line)
        end = start + len(token)
        yield line, row, (start, end)
