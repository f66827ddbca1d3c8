"""WebAnno TSV 3, as WebAnno and INCEpTION write it. Span layers are read, but for those of grammar."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from formats.annotated.documents import Document
from formats.annotated.offsets import from_utf16, utf16_length
from formats.annotated.reading import Reading
from formats.annotated.webanno_layers import Layer, layers_of, unescaped
from formats.errors import FormatError
from formats.messages import counted
from formats.text import read_text
from formats.tokens import Token

_ROW = re.compile(r"\d+-\d+(\.\d+)?\t(\d+)-(\d+)\t([^\t]*)\t?(.*)")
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
        gap = int(sentence.rows[0][1][2]) - units if sentence.rows else 1
        line_break = "\n" if gap > 0 or text else ""
        words = " " * min(gap - 1, _WIDEST_GAP) + line_break + "\n".join(sentence.lines)
        for line, row, (start, end) in _placed(sentence, words):
            extent = (start + len(text), end + len(text))
            if not row[1]:
                tokens.append(extent)
            _deal_cells(row[5].split("\t"), layers, extent, line)
        text += words
        units += utf16_length(words)
    spans = [span for layer in layers for span in layer.spans(text, reading)]
    yield Document(text, spans, name=path.stem, tokens=tokens)


def _check_header(lines: list[str]) -> None:
    headers = [number for number, line in enumerate(lines, start=1) if line.startswith("#FORMAT=WebAnno TSV 3")]
    if not headers or headers[0] > 5:
        raise FormatError("it does not start with #FORMAT=WebAnno TSV 3; export it as WebAnno TSV v3", line=1)
    if len(headers) > 1:
        raise FormatError("a second document starts here; give each its own file", line=headers[1])


def _deal_cells(cells: list[str], layers: list[Layer], extent: Token, line: int) -> None:
    width = sum(layer.width for layer in layers)
    if len(cells) < width or any(cell.strip() not in ("", "_") for cell in cells[width:]):
        filled = counted(sum(bool(cell.strip()) for cell in cells), "annotation cell")
        raise FormatError(f"the row has {filled}, but the header names {width}", line=line)
    first = 0
    for layer in layers:
        layer.add(cells[first : first + layer.width], *extent, line)
        first += layer.width


def _sentences(lines: list[str]) -> list[_Sentence]:
    sentences: list[_Sentence] = []
    for number, line in enumerate(lines, start=1):
        if line.startswith("#Text="):
            if not sentences or sentences[-1].rows:
                sentences.append(_Sentence())
            sentences[-1].lines.append(unescaped(line[6:].rstrip("\t")))
        elif sentences and (row := _ROW.fullmatch(line)):
            sentences[-1].rows.append((number, row))
        elif line.strip() and not line.startswith("#"):
            raise FormatError(f"{line[:40]!r} is no token row under a #Text line", line=number)
    return sentences


def _placed(sentence: _Sentence, words: str) -> Iterator[tuple[int, re.Match[str], Token]]:
    """Tokens are found in the sentence by their text; a part of a token, by its offsets within it."""
    start = end = token_units = 0
    for line, row in sentence.rows:
        if row[1]:
            first, last = (start + from_utf16(words[start:end], int(row[n]) - token_units) for n in (2, 3))
            yield line, row, (first, last)
            continue
        token = unescaped(row[4])
        start, token_units = words.find(token, end), int(row[2])
        if start < 0:
            raise FormatError(f"the token {token[:40]!r} is not in its #Text line", line=line)
        end = start + len(token)
        yield line, row, (start, end)
