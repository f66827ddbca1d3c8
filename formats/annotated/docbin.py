"""spaCy's DocBin (.spacy), read and written by spaCy itself. It is MessagePack, and holds no pickles."""

import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from formats.annotated.documents import Document
from formats.annotated.reading import Reading
from formats.annotated.records import Record, parse_each
from formats.annotated.spacy import SPACYS_KEYS, document_of, record_of
from formats.annotated.writing import Writing
from formats.errors import FormatError
from formats.limits import MAX_TEXT_BYTES

_DAMAGED = "it is damaged, or is no DocBin; save it again with DocBin.to_disk"


def is_docbin(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(4096)
    try:
        return b"attrs" in zlib.decompressobj().decompress(head, 100)
    except zlib.error:
        return path.suffix.lower() == ".spacy"


def _spacy() -> ModuleType:
    try:
        return import_module("spacy")
    except ImportError as error:
        raise FormatError(
            'DocBin files need spaCy, which is not installed; run pip install "spacy>=3.7,<4" where Scansion is '
            "installed, or use spaCy's JSON, which needs nothing"
        ) from error


def read(path: Path, reading: Reading) -> Iterator[Document]:
    records = _records(_checked_bytes(path), reading)
    return parse_each(enumerate(records, start=1), partial(document_of, reading))


def _checked_bytes(path: Path) -> bytes:
    """Check the unpacked size first, since spaCy unpacks without a limit."""
    too_large = FormatError(f"it is larger than the limit of {MAX_TEXT_BYTES // 2**20} MB; save it in several parts")
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise too_large
    data = path.read_bytes()
    try:
        size = len(zlib.decompressobj().decompress(data, MAX_TEXT_BYTES + 1))
    except zlib.error as error:
        raise FormatError(_DAMAGED) from error
    if size > MAX_TEXT_BYTES:
        raise too_large
    return data


def _records(data: bytes, reading: Reading) -> Iterator[Record]:
    spacy = _spacy()
    try:
        for doc in spacy.tokens.DocBin(store_user_data=True).from_bytes(data).get_docs(spacy.vocab.Vocab()):
            yield _user_data(doc, reading) | _record(doc)
    except (ValueError, KeyError, TypeError, IndexError, AssertionError, AttributeError) as error:
        raise FormatError(_DAMAGED) from error


def _record(doc: Any) -> Record:
    record: Record = doc.to_json()
    for entity, written in zip(doc.ents, record.get("ents", []), strict=False):
        written["kb_id"] = entity.kb_id_  # which to_json omits
    if len(record.get("sents", [])) == 1:  # spaCy takes a text of one word for a sentence, though nobody marked it
        del record["sents"]
    return record


def _user_data(doc: Any, reading: Reading) -> Record:
    """The user data that fits in JSON. spaCy's extensions do not: their keys are tuples, and they may be arrays."""
    kept = {}
    for key, value in doc.user_data.items():
        if isinstance(key, str) and key not in SPACYS_KEYS and _is_json(value):
            kept[key] = value
        else:
            reading.leave_out("User data", name=str(key[1] if isinstance(key, tuple) and key[1:] else key))
    return kept


def _is_json(value: object) -> bool:
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_json(each) for key, each in value.items())
    if isinstance(value, list | tuple):
        return all(map(_is_json, value))
    return isinstance(value, str | int | float | None)


def write(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    spacy = _spacy()
    vocabulary = spacy.vocab.Vocab()
    docs = spacy.tokens.DocBin(store_user_data=True)
    for document in writing.answered(documents):
        record = record_of(document, writing)
        doc = spacy.tokens.Doc(vocabulary).from_json({key: record[key] for key in record.keys() & SPACYS_KEYS})
        doc.user_data = {key: value for key, value in record.items() if key not in SPACYS_KEYS}
        docs.add(doc)
    docs.to_disk(path)
