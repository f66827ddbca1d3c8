"""The formats in which annotations are read and written."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from formats.annotated import (
    brat,
    conll,
    conll_2012,
    conll_2012_writing,
    docbin,
    doccano,
    hipe,
    hipe_writing,
    label_studio,
    native,
    page_labels,
    prodigy,
    spacy,
    tei,
    webanno,
    webanno_writing,
)
from formats.annotated.documents import Document
from formats.annotated.reading import Reading
from formats.annotated.web_annotation import reader as web_annotation_reader
from formats.annotated.web_annotation import writer as web_annotation_writer
from formats.annotated.writing import Writing


@dataclass(frozen=True)
class Format:
    read: Callable[[Path, Reading], Iterator[Document]]
    write: Callable[[Iterable[Document], Path, Writing], None] | None = None
    suffix: str = ""  # of the files that it writes
    lacks: str = ""  # with spaces between: the fields of spans and documents that it cannot hold
    file_for_each_text: bool = False  # so it writes a folder, unless it is given a path with its suffix


_OF_TAGGERS = "score token_scores"
_OF_PROJECTS = f"region boxes text_changed {_OF_TAGGERS}"  # what only our own formats hold
_OF_TEXTS = "comment page_label status meta"

FORMATS = {
    "jsonl": Format(native.read_jsonl, native.write_jsonl, ".jsonl"),
    "parquet": Format(native.read_parquet, native.write_parquet, ".parquet"),
    "conll": Format(
        conll.read, conll.write, ".conll", f"note unsure {_OF_PROJECTS} {_OF_TEXTS} link attributes relations entities"
    ),
    "conll-2012": Format(
        conll_2012.read,
        conll_2012_writing.write,
        ".conll",
        f"note unsure boxes text_changed {_OF_TAGGERS} {_OF_TEXTS} attributes relations entities",
    ),
    "hipe": Format(
        hipe.read,
        hipe_writing.write,
        ".tsv",
        f"note unsure {_OF_PROJECTS} comment page_label attributes relations entities",
    ),
    "brat": Format(
        brat.read, brat.write, ".ann", f"{_OF_PROJECTS} {_OF_TEXTS} columns more_than_names", file_for_each_text=True
    ),
    "doccano": Format(
        doccano.read, doccano.write, ".jsonl", f"note unsure {_OF_PROJECTS} columns link attributes entities"
    ),
    "label-studio": Format(label_studio.read, label_studio.write, ".json", f"{_OF_PROJECTS} columns entities"),
    "spacy": Format(
        spacy.read, spacy.write, ".jsonl", f"note unsure {_OF_PROJECTS} columns attributes relations entities"
    ),
    "docbin": Format(
        docbin.read, docbin.write, ".spacy", f"note unsure {_OF_PROJECTS} columns attributes relations entities"
    ),
    "prodigy": Format(prodigy.read),
    "webanno": Format(
        webanno.read,
        webanno_writing.write,
        ".tsv",
        f"{_OF_PROJECTS} {_OF_TEXTS} columns entities",
        file_for_each_text=True,
    ),
    "web-annotation": Format(
        web_annotation_reader.read,
        web_annotation_writer.write,
        ".jsonld",
        f"unsure {_OF_PROJECTS} status meta columns attributes entities",
    ),
    "tei": Format(tei.read, tei.write, ".xml", f"boxes text_changed {_OF_TAGGERS} {_OF_TEXTS} columns"),
    "page-labels": Format(page_labels.read),
    "text": Format(native.read_plain_text),
}
READABLE = list(FORMATS)
WRITABLE = [name for name, known in FORMATS.items() if known.write]
# The format to write for a file's suffix. Where several share a suffix, the first in the table is chosen.
BY_SUFFIX = {known.suffix: name for name, known in reversed(FORMATS.items()) if known.write}
BY_SUFFIX[".tsv"] = "conll"
