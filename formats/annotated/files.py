"""Reading and writing annotation files, with each one's format recognised by its content."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from natsort import natsorted

from formats.annotated import FORMATS, READABLE, brat, docbin, inception, tei
from formats.annotated.columns import mostly_tagged
from formats.annotated.conll_2012 import is_conll_2012
from formats.annotated.documents import Attributes, Document, Place, Span
from formats.annotated.hipe_rows import is_hipe
from formats.annotated.json_shapes import format_of_json
from formats.annotated.layers import flatten
from formats.annotated.losses import counting_losses, without_loose_ends
from formats.annotated.parts import cut_to_parts, part_of
from formats.annotated.reading import Reading
from formats.annotated.web_annotation.reader import texts_read_with
from formats.annotated.writing import Writing
from formats.errors import FormatError, errors_naming
from formats.hidden_files import HIDDEN, SYSTEM_FILE
from formats.limits import MAX_TEXT_BYTES, Quota
from formats.notes import Notes
from formats.outputs import Outputs
from formats.text import read_text
from formats.zips import unpack_zip

_READ_ME = re.compile(r"(readme|licen[cs]e)(\.txt|\.md)?", re.IGNORECASE)
_BOOKKEEPING = re.compile(r"NOTES\.txt|ANNOTATORS\.csv|.*\.conf|\.stats_cache")  # ours, and brat's
_NOT_ANNOTATIONS = (SYSTEM_FILE, _BOOKKEEPING, HIDDEN, _READ_ME)
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*(\{\s*"|\]\s*$))')
_JSON_PAIRS = re.compile(r'\s*(\[\s*){1,2}".*?"\s*,\s*\{\s*"')  # as spaCy's training data is often saved
_PAGE_LABEL_HEADER = re.compile(r"^(?=.*\b(book|identifier)\b)(?=.*(leaf|page)).{,600}$", re.IGNORECASE | re.MULTILINE)
_HOLDING_PARTS = ("jsonl", "parquet")  # other tools would show the rest of a text as checked
KEEPING_ORDER = ("jsonl", "parquet")  # their relations name spans by their places in the list
_DOCUMENT_BYTES = 200  # charged for each document, so that empty ones use up the quota too


@contextmanager
def unpacked(source: Path) -> Iterator[Path]:
    """Unpack a ZIP into a temporary folder. Any other path is given as it is.

    The folder has the ZIP's name, since that may be the name of a document.
    """
    if source.suffix.lower() != ".zip" or not source.is_file():
        yield source
        return
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, source.stem.strip(".") or "files")
        folder.mkdir()
        with errors_naming(str(source)):
            unpack_zip(source, folder)
        yield folder


def annotation_files(path: Path, notes: Notes | None = None) -> list[Path]:
    """The file itself, or the annotation files in the folder. A text that one of them refers to is not listed."""
    if not path.is_dir():
        return [brat.partner(path, ".ann") or path] if path.suffix.lower() == ".txt" else [path]
    notes = notes or Notes()
    files = set()
    for found in sorted(path.rglob("*")):
        if any(map(_is_ignored, found.relative_to(path).parent.parts)):
            continue
        if _is_ignored(found.name):
            _note_ignored(found.name, notes)
        elif found.is_file():
            files.update(annotation_files(found))
    return inception.without_other_parts(natsorted(files - _texts_of_web_annotations(files)), notes)


def _texts_of_web_annotations(files: set[Path]) -> set[Path]:
    folders = {path.parent for path in files if path.suffix.lower() == ".txt"}
    texts = set()
    for path in files:
        if path.parent in folders and path.suffix.lower() in (".json", ".jsonld", ".jsonl"):
            with suppress(FormatError):  # it is reported when the file is read
                if recognise(path) == "web-annotation":
                    texts.update(texts_read_with(path))
    return texts


def _is_ignored(name: str) -> bool:
    return any(kind.fullmatch(name) for kind in _NOT_ANNOTATIONS)


def _note_ignored(name: str, notes: Notes) -> None:
    """Files that a system or a tool made for itself are not mentioned."""
    if _READ_ME.fullmatch(name):
        notes.note("Read-me files and licences, which were not read", name=name)
    elif not SYSTEM_FILE.fullmatch(name) and not _BOOKKEEPING.fullmatch(name):
        notes.leave_out("Hidden files and folders", name=name)


def with_brat_texts(paths: Iterable[Path]) -> Iterator[Path]:
    """Every file that reading these annotation files opens."""
    for path in paths:
        yield path
        text_file = brat.partner(path, ".txt") if path.suffix.lower() == ".ann" else None
        if text_file:
            yield text_file


def is_ignored_name(name: str) -> bool:
    """Whether a file or folder of this name, in upper or lower case, would be ignored when a folder is read."""
    return any(re.fullmatch(kind.pattern, name, re.IGNORECASE) for kind in _NOT_ANNOTATIONS)


def recognise(path: Path) -> str:
    inception.check_readable(path)
    with path.open("rb") as file:
        if file.read(4) == b"PAR1":
            return "parquet"
    if docbin.is_docbin(path):
        return "docbin"
    if tei.is_tei(path):
        return "tei"
    text = read_text(path)
    head = text[:5000]
    if path.suffix.lower() == ".ann" or brat.SPAN_LINE.fullmatch(head.split("\n")[0]):
        return "brat"
    if not text.strip():
        raise FormatError("the file is empty")
    if "#FORMAT=WebAnno" in head:
        return "webanno"
    if _JSON_START.match(head):
        return format_of_json(text)
    if is_hipe(head):
        return "hipe"
    if is_conll_2012(text):
        return "conll-2012"
    if mostly_tagged(text):
        return "conll"
    if path.suffix.lower() == ".txt":
        return "text"
    if _JSON_PAIRS.match(text):
        raise FormatError("it lists pairs of a text and its entities; make each an object, with text and entities")
    if _PAGE_LABEL_HEADER.search(head):
        return "page-labels"
    if path.suffix.lower() in (".conll", ".tsv", ".iob", ".bio"):
        return "conll"
    raise FormatError(f"it is in none of these formats: {', '.join(READABLE)}")


def text_quota() -> Quota:
    """The limit on the total size of texts that are held in memory together."""
    return Quota(MAX_TEXT_BYTES, f"the texts come to more than the limit of {MAX_TEXT_BYTES // 2**20} MB")


def read_documents(
    path: Path, reading: Reading, format_name: str | None = None, quota: Quota | None = None
) -> list[Document]:
    format_name = format_name or recognise(path)
    documents = []
    quota = quota or text_quota()
    for document in FORMATS[format_name].read(path, reading):
        quota.spend(len(document.text) + _DOCUMENT_BYTES)
        part_of(document)  # to refuse a malformed one while its file is known
        documents.append(document)
    if not documents:
        raise FormatError("it holds no documents")
    for document in documents:
        document.spans = _without_repeats(document.spans, reading)
        if not (reading.keeps_order and format_name in KEEPING_ORDER):
            sort_spans(document)
    inception.apply_export_details(documents, path, reading)
    return documents


def sort_spans(document: Document) -> None:
    """Into reading order, with a span before those inside it."""
    document.spans.sort(key=lambda span: (span.start, -span.end, span.label))


def _without_repeats(spans: list[Span], reading: Reading) -> list[Span]:
    """A span that is given twice has the details of both. Where they conflict, the first is kept."""
    distinct: dict[Place, Span] = {}
    for span in spans:
        first = distinct.setdefault(span.place, span)
        if span.has_details and first is not span:
            distinct[span.place] = _with_details_of(span, first, reading)
    reading.note("Spans that repeat another exactly, read once", len(spans) - len(distinct))
    return list(distinct.values())


def _with_details_of(repeat: Span, first: Span, reading: Reading) -> Span:
    link = first.link or repeat.link
    if repeat.link not in ("", link):
        reading.leave_out("Further links of one span", name=repeat.link)
    attributes = Attributes.of(repeat.attributes.as_dict() | first.attributes.as_dict())
    for name, _ in sorted(set(repeat.attributes) - set(attributes)):
        reading.leave_out("Further values of one attribute", name=name)
    relations = tuple(sorted({*first.relations, *repeat.relations}))
    return replace(first, link=link, attributes=attributes, relations=relations)


def write_documents(documents: Iterable[Document], path: Path, format_name: str, writing: Writing) -> None:
    if not (write := FORMATS[format_name].write):
        raise FormatError(f"{format_name} can be read but not written")
    if format_name not in _HOLDING_PARTS:
        documents = cut_to_parts(documents, writing)
    if writing.flatten:
        documents = _flattened(documents, writing)
    write(counting_losses(documents, FORMATS[format_name].lacks.split(), writing), path, writing)


def stage_documents(
    outputs: Outputs, documents: Iterable[Document], path: Path, format_name: str, writing: Writing
) -> Path:
    """Write the documents as one of a command's outputs. Returns their path until all the outputs are done."""
    staged = outputs.stage(path, parents=True)
    with errors_naming(str(path)):
        write_documents(documents, staged, format_name, writing)
        if format_name == "brat":
            brat.check_texts(staged, path)
    return staged


def _flattened(documents: Iterable[Document], writing: Writing) -> Iterator[Document]:
    for document in documents:
        kept = flatten(document.spans)
        regions = sum(span.region for span in document.spans)
        writing.leave_out("Overlapping spans", len(document.spans) - regions - len(kept))
        writing.leave_out("Regions", regions)
        yield replace(document, spans=without_loose_ends(kept, document.spans, writing))
