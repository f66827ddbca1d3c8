"""WebAnno TSV 3, as WebAnno and INCEpTION write it. Span layers are read, but for those of grammar."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from formats.annotated.documents import Document, Reading, from_utf16, utf16_length
from formats.errors import FormatError
from formats.plurals import counted
from formats.text import read_text
from formats.tokens import Token

_GRAMMAR = re.compile(r"de\.tudarmstadt\..*\.(POS|Lemma|Stem|MorphologicalFeatures|Token|Sentence|Chunk)")
_ROW = re.compile(r"\d+-\d+(\.\d+)?\t(\d+)-(\d+)\t([^\t]*)\t?(.*)")
_STACKED = re.compile(r"(?:\\.|[^|\\])+")
_NUMBERED = re.compile(r"(.*?)(?<!\\)\[(\d+)\]")
_ESCAPE = re.compile(r"\\(->|[][|_;*\\tnrf])")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_WIDEST_GAP = 1000


@dataclass
class _Sentence:
    lines: list[str] = field(default_factory=list)
    rows: list[tuple[int, re.Match[str]]] = field(default_factory=list)


def _unescaped(value: str) -> str:
    return _ESCAPE.sub(lambda found: _CONTROLS.get(found[1], found[1]), value)


def read(path: Path, reading: Reading) -> Iterator[Document]:
    lines = read_text(path).split("\n")
    if not any(line.startswith("#FORMAT=WebAnno TSV 3") for line in lines[:5]):
        raise FormatError("it does not start with #FORMAT=WebAnno TSV 3", line=1)
    layers, width = _layers(lines, reading)
    text, tokens = "", []
    found: dict[tuple[int, str], tuple[int, int, str]] = {}
    units = 0
    for sentence in _sentences(lines):
        gap = int(sentence.rows[0][1][2]) - units if sentence.rows else 1
        words = " " * min(gap - 1, _WIDEST_GAP) + "\n" * (gap > 0 or bool(text)) + "\n".join(sentence.lines)
        for line, row, within in _placed(sentence, words):
            start, end, cells = within[0] + len(text), within[1] + len(text), row[5].split("\t")
            if len(cells) < width:
                filled = counted(len(cells), "annotation cell")
                raise FormatError(f"the row has {filled}, but the header names {width}", line=line)
            if not row[1]:
                tokens.append((start, end))
            for column, layer in layers.items():
                for place, value in enumerate(_STACKED.findall(cells[column].strip())):
                    numbered = _NUMBERED.fullmatch(value)
                    label, key = numbered.groups() if numbered else (value, f"{line}/{place}")
                    if label != "_":
                        first = found.get((column, key), (start,))[0]
                        found[column, key] = first, end, layer if label == "*" else _unescaped(label)
        text, units = text + words, units + utf16_length(words)
    spans = [span for start, end, label in found.values() for span in reading.spans(text, start, end, label)]
    yield Document(text, spans, name=path.stem, tokens=tokens)


def _layers(lines: list[str], reading: Reading) -> tuple[dict[int, str], int]:
    """The column that holds each wanted layer's label, with the layer's name; and the number of columns."""
    layers, width = {}, 0
    for line in lines:
        if line.startswith(("#T_SP=", "#T_CH=", "#T_RL=")):
            layer, *features = line[6:].strip().rstrip("|").split("|")
            name = layer.rpartition(".")[2]
            if line.startswith("#T_SP=") and not _GRAMMAR.fullmatch(layer):
                layers[width + (features.index("value") if "value" in features else 0)] = name
            else:
                reading.note(f"{name} layers left out")
            width += max(1, len(features))
    return layers, width


def _sentences(lines: list[str]) -> list[_Sentence]:
    sentences: list[_Sentence] = []
    for number, line in enumerate(lines, start=1):
        if line.startswith("#Text="):
            if not sentences or sentences[-1].rows:
                sentences.append(_Sentence())
            sentences[-1].lines.append(_unescaped(line[6:].rstrip("\t")))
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
        token = _unescaped(row[4])
        start, token_units = words.find(token, end), int(row[2])
        if start < 0:
            raise FormatError(f"the token {token[:40]!r} is not in its #Text line", line=line)
        end = start + len(token)
        yield line, row, (start, end)
