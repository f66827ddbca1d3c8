"""The formats in which annotations are read and written."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from formats.annotated import (
    brat,
    conll,
    docbin,
    doccano,
    hipe,
    hipe_writing,
    label_studio,
    native,
    page_labels,
    prodigy,
    spacy,
    webanno,
)
from formats.annotated.documents import Document
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing


@dataclass(frozen=True)
class Format:
    read: Callable[[Path, Reading], Iterator[Document]]
    write: Callable[[Iterable[Document], Path, Writing], None] | None = None
    suffix: str = ""  # of the files that it writes
    lacks: str = ""  # with spaces between: the fields of spans and documents that it cannot hold


FORMATS = {
    "jsonl": Format(native.read_jsonl, native.write_jsonl, ".jsonl"),
    "parquet": Format(native.read_parquet, native.write_parquet, ".parquet"),
    "conll": Format(
        conll.read, conll.write, ".conll", "note unsure region boxes text_changed comment page_label status meta"
    ),
    "hipe": Format(hipe.read, hipe_writing.write, ".tsv", "note unsure region boxes text_changed comment page_label"),
    "brat": Format(brat.read, brat.write, ".ann", "region boxes text_changed comment page_label status meta columns"),
    "doccano": Format(doccano.read, doccano.write, ".jsonl", "note unsure region boxes text_changed columns"),
    "label-studio": Format(label_studio.read, label_studio.write, ".json", "region boxes text_changed columns"),
    "spacy": Format(spacy.read, spacy.write, ".jsonl", "note unsure region boxes text_changed columns"),
    "docbin": Format(docbin.read, docbin.write, ".spacy", "note unsure region boxes text_changed columns"),
    "prodigy": Format(prodigy.read),
    "webanno": Format(webanno.read),
    "page-labels": Format(page_labels.read),
    "text": Format(native.read_plain_text),
}
# The format to write for a file's suffix. Where several share a suffix, the first in the table is chosen.
BY_SUFFIX = {known.suffix: name for name, known in reversed(FORMATS.items()) if known.write}
BY_SUFFIX[".tsv"] = "conll"
