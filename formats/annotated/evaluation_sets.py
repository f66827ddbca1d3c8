"""A gold standard or a run, read whole from a file, a folder, a ZIP or a release."""

from collections import Counter
from copy import copy
from dataclasses import replace
from pathlib import Path

from formats.annotated.columns import read_table
from formats.annotated.documents import LABELLED, SKIPPED, Document
from formats.annotated.files import annotation_files, read_documents, recognise, text_quota, unpacked
from formats.annotated.hipe import LAYERS
from formats.annotated.hipe_links import columns_of_links
from formats.annotated.hipe_rows import MISC, TAG_COLUMNS
from formats.annotated.inception import as_answer_file, curated
from formats.annotated.parts import cut_to_parts
from formats.annotated.reading import Reading
from formats.errors import FormatError, errors_naming
from formats.notes import Notes
from formats.text import read_text

TWO_COLUMNS = "Files with two tag columns, both read as layers; if they are gold and predicted, choose a column"
HIPE_COLUMNS = "HIPE files with several tag columns, all read as layers; for HIPE's own scores, choose column 1"
_FROM_HIPE = {"format": "hipe"}


def read_set(source: Path, reading: Reading, format_name: str | None = None, split: str = "") -> list[Document]:
    """The documents, each named by its book or else by its file. `split` chooses among a release's splits."""
    reading = copy(reading)  # a shallow copy, which adds to the same notes
    reading.scoring = True
    with errors_naming(str(source)), unpacked(_lone_zip(source) or source) as root:
        documents = []
        quota = text_quota()
        for path in _files(root, split, reading):
            inside = path.relative_to(root) if root.is_dir() else Path(path.name)
            with errors_naming(str(source / inside if root.is_dir() else path)):
                own_format = format_name or recognise(path)
                found = list(cut_to_parts(read_documents(path, reading, own_format, quota), reading))
                _note_columns(path, own_format, found, reading)
            answer_file = as_answer_file(path)
            stem = answer_file.document if answer_file else inside.with_suffix("").as_posix()
            for number, each in enumerate(found, start=1):
                name_by_file = f"{stem} {each.name or number}" if len(found) > 1 else stem
                name = each.meta.get("book") or name_by_file
                meta = dict(_FROM_HIPE) if own_format == "hipe" else {}
                documents.append(replace(each, name=str(name), meta=meta, columns={}))
        if any(each.page_label for each in documents) and not any(each.spans for each in documents):
            raise FormatError("it has labels for whole pages, and no spans")
    return documents


def is_from_hipe(document: Document) -> bool:
    """Whether `read_set` read this document from a HIPE file."""
    return document.meta == _FROM_HIPE


def _lone_zip(source: Path) -> Path | None:
    """The ZIP, if it is the only file. An uploaded ZIP is stored alone in a folder."""
    paths = annotation_files(source)
    return paths[0] if len(paths) == 1 and paths[0].suffix.lower() == ".zip" else None


def _note_columns(path: Path, format_name: str, documents: list[Document], reading: Reading) -> None:
    read = {MISC, *columns_of_links(documents)}
    for name in dict.fromkeys(name for each in documents for name in each.columns):
        if name not in read:
            reading.leave_out("Columns", name=name)
    if reading.columns:
        return
    if format_name == "conll":
        if tag_columns(path, reading) == 2:
            reading.note(TWO_COLUMNS)
    elif format_name == "hipe":
        with_spans = {name for each in documents for name, spans in each.meta[LAYERS].items() if spans}
        if len(with_spans) > 1:
            reading.note(HIPE_COLUMNS)


def _gold_of_release(root: Path) -> Path | None:
    return next((sums.parent / "gold" for sums in root.rglob("SHA256SUMS") if (sums.parent / "gold").is_dir()), None)


def release_splits(source: Path) -> set[str]:
    """The splits that have gold pages. It is empty if the source is not a release."""
    with unpacked(_lone_zip(source) or source) as root:
        gold = _gold_of_release(root)
        return {path.stem for path in gold.glob("*.jsonl")} if gold else set()


def _files(root: Path, split: str, notes: Notes) -> list[Path]:
    if gold := _gold_of_release(root):
        if not (paths := sorted(gold.glob(f"{split or '*'}.jsonl"))):
            raise FormatError(f"there are no gold pages in the {split} split" if split else "there are no gold pages")
        return paths
    if split:
        raise FormatError("it is not a release, so it has no splits")
    if not (paths := annotation_files(root, notes)):
        raise FormatError("it holds no annotation files")
    return paths


def scorable_documents(documents: list[Document], empty_is_done: bool, notes: Notes) -> list[Document]:
    """Drop the texts that were skipped or never labelled.

    If none is labelled, the unlabelled ones are kept, so that they can still be aligned or tagged.
    """
    documents = curated(documents, notes)
    kept = [each for each in documents if each.status != SKIPPED]
    notes.leave_out("Skipped texts", len(documents) - len(kept))
    labelled = [each for each in kept if each.status == LABELLED]
    if labelled and not empty_is_done:
        notes.note("Texts left out because they have no spans, and may never have been read", len(kept) - len(labelled))
        kept = labelled
    if not kept:
        raise FormatError("every text in it was skipped")
    authors = Counter(text for text, _ in {(each.text, each.annotator) for each in kept})
    if any(count > 1 for count in authors.values()):
        raise FormatError(
            "it has several people's answers to one text; import it into a project, and score against a release"
        )
    return kept


def tag_columns(path: Path, reading: Reading) -> int:
    """The number of tag columns in the file; 0 if its format has no columns."""
    with errors_naming(str(path)):
        format_name = recognise(path)
        if format_name == "conll":
            return len(read_table(read_text(path), Reading(reading.mapping)).tag_columns)
    return len(TAG_COLUMNS) if format_name == "hipe" else 0
